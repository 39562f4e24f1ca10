/* libFuzzer's way in, to the target that $FUZZ_TARGET names. */
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Half of the changes are libFuzzer's own. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    struct random random = random_start(seed);
    struct fuzz_text text = {(char *)data, size, room};

    if (size > room || random_below(&random, 2) == 0)
        return LLVMFuzzerMutate(data, size, room);
    fuzz_mutate(&text, &random);
    return text.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");

    for (size_t i = 0; name && i < FUZZ_TARGET_COUNT; i++) {
        if (strcmp(fuzz_targets[i].name, name) == 0) {
            char *text = memcpy(memory_zeroed(size + 1, 1), data, size);

            fuzz_targets[i].run(text, size);
            free(text);
            return 0;
        }
    }
    fputs("set FUZZ_TARGET to the name of a folder in tests/fuzz/corpus/\n", stderr);
    _Exit(2);
}
