/* Every fuzz target on its corpus, which holds what fuzzing has found, and on seeded changes to it.
 */
#include "tests/support/unit.h"

#include <glob.h>

#include "tests/fuzz/mutate.h"
#include "tests/fuzz/targets.h"

enum { MOST_BYTES = 16384, MOST_CHANGES = 40, CHANGED_BYTES_PER_FILE = 12000 };

static void read_sample(const char *path, struct fuzz_text *sample)
{
    FILE *file = fopen(path, "rbe");

    assert_non_null(file);
    sample->size = fread(sample->bytes, 1, sample->room, file);
    assert_true(feof(file));
    fclose(file);
}

/* Overwrite a byte, cut off the end, or change a word or a line. */
static void damage(struct fuzz_text *sample, struct random *random)
{
    static const char awkward[] = "09-.,;|\"\n\r #:[{e\xff";
    size_t at = random_below(random, sample->size + 1);
    uint64_t kind = random_below(random, 8);

    if (kind == 0)
        sample->size = at;
    else if (kind > 3)
        sample->bytes[at] = awkward[random_below(random, sizeof awkward)];
    else
        fuzz_mutate(sample, random);
}

static void check_target(void **state)
{
    const struct fuzz_target *target = *state;
    struct random random = random_start(seed_with_name(1, target->name));
    char pattern[64], bytes[MOST_BYTES + 1];
    struct fuzz_text sample = {bytes, .room = MOST_BYTES};
    size_t accepted = 0, refused = 0;
    glob_t found;

    snprintf(pattern, sizeof pattern, "tests/fuzz/corpus/%s/*", target->name);
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        /* A long file takes longer to read, so it is changed fewer times. */
        for (size_t changes = 0, total = 0;
             changes <= MOST_CHANGES && total < CHANGED_BYTES_PER_FILE; changes++) {
            read_sample(found.gl_pathv[i], &sample);
            total += sample.size;
            for (size_t left = changes ? 1 + changes % 3 : 0; left > 0; left--)
                damage(&sample, &random);
            bytes[sample.size] = '\0';
            *(target->run(bytes, sample.size) ? &accepted : &refused) += 1;
        }
    }
    globfree(&found);
    assert_true(accepted > 0 && refused > 0);
}

int main(void)
{
    return run_rows(fuzz_targets, check_target);
}
