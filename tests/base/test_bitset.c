/* A bitset must find the next member that a scan finds, at every size where it gains a level. */
#include "base/bitset.h"
#include "base/random/random.h"
#include "tests/support/unit.h"

#include <string.h>

struct bitset_case {
    const char *name;
    uint64_t size;
};

static const struct bitset_case rows[] = {
    {"one number", 1},         {"just under a word", 63}, {"one word", 64},
    {"two full levels", 4096}, {"three levels", 100000},
};

/* Members come and go a few at a time, so that whole words and levels empty. */
static void check_row(void **state)
{
    const struct bitset_case *row = *state;
    struct random random = random_start(1);
    struct bitset set = bitset_make(row->size);
    char *is_in = memory_zeroed(row->size + 1, 1);
    uint64_t members[4] = {0};

    for (int step = 0; step < 2000; step++) {
        uint64_t *member = &members[random_below(&random, COUNT_OF(members))];
        uint64_t from = random_below(&random, row->size + 1);

        bitset_remove(&set, *member);
        is_in[*member] = 0;
        *member = random_below(&random, row->size);
        bitset_add(&set, *member);
        is_in[*member] = 1;

        const char *next = memchr(is_in + from, 1, row->size - from);
        assert_int_equal(bitset_next(&set, from), next ? (uint64_t)(next - is_in) : BITSET_NONE);
    }
    free(is_in);
    bitset_free(&set);
}

int main(void)
{
    return run_rows(rows, check_row);
}
