#include "tests/support/unit.h"

#include "base/random/random.h"
#include "report/analysis/common/percentile.h"

static const struct row {
    const char *name;
    size_t count;
    uint64_t bound;
} rows[] = {
    {"one value", 1, 1000},
    {"all zeroes", 50, 1},
    {"a few wide values", 5, UINT64_C(1) << 32},
    {"many ties", 3000, 7},
    {"more than one pass", 3000, 1000000},
    {"all 32 bits", 3000, UINT64_C(1) << 32},
};

static void check_row(void **state)
{
    const struct row *row = *state;
    struct random random = random_start(row->bound);
    uint32_t *values = memory_zeroed(row->count, sizeof *values);

    for (size_t i = 0; i < row->count; i++)
        values[i] = (uint32_t)random_below(&random, row->bound);
    for (unsigned percent = 1; percent <= 100; percent++) {
        size_t rank = percentile_rank(row->count, percent);
        uint32_t chosen = select_rank(values, row->count, rank, (uint32_t)(row->bound - 1));
        size_t below = 0, equal = 0;

        for (size_t i = 0; i < row->count; i++) {
            below += values[i] < chosen;
            equal += values[i] == chosen;
        }
        assert_true(below < rank && rank <= below + equal);
    }
    free(values);
}

int main(void)
{
    return run_rows(rows, check_row);
}
