/* libFuzzer's way in, to the target that $FUZZ_TARGET names. */
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* The inputs that the parser accepted while the corpus was loaded. libFuzzer's own corpus soon
 * holds mostly refused ones, and changes to those seldom reach the later checks.
 */
struct accepted_inputs {
    VEC(struct fuzz_text) all;
    bool is_complete;
};

/* libFuzzer passes no context to its callbacks. */
static struct accepted_inputs *accepted_inputs(void)
{
    static struct accepted_inputs inputs;

    return &inputs;
}

/* Of two random ones it takes the longer, which has more to change. */
static void take_accepted(struct fuzz_text *text, struct random *random)
{
    const struct accepted_inputs *inputs = accepted_inputs();
    struct fuzz_text a = inputs->all.items[random_below(random, inputs->all.count)];
    struct fuzz_text b = inputs->all.items[random_below(random, inputs->all.count)];
    struct fuzz_text longer = a.size > b.size ? a : b;

    if (longer.size <= text->room)
        memcpy(text->bytes, longer.bytes, text->size = longer.size);
}

/* Half of the changes begin again from an accepted input. A third are libFuzzer's own. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    struct random random = random_start(seed);
    struct fuzz_text text = {(char *)data, size, room};

    accepted_inputs()->is_complete = true;
    if (accepted_inputs()->all.count > 0 && random_below(&random, 2) == 0)
        take_accepted(&text, &random);
    if (text.size > room || random_below(&random, 3) == 0)
        return LLVMFuzzerMutate(data, text.size, room);
    fuzz_mutate(&text, &random);
    return text.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");

    for (size_t i = 0; name && i < FUZZ_TARGET_COUNT; i++) {
        if (strcmp(fuzz_targets[i].name, name) == 0) {
            char *text = memcpy(memory_zeroed(size + 1, 1), data, size);

            if (fuzz_targets[i].run(text, size) && !accepted_inputs()->is_complete)
                vec_push(&accepted_inputs()->all, (struct fuzz_text){text, size, size});
            else
                free(text);
            return 0;
        }
    }
    fputs("set FUZZ_TARGET to the name of a folder in tests/fuzz/corpus/\n", stderr);
    _Exit(2);
}
