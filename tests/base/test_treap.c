/* A treap must answer as a scan of a plain array does, through any run of additions and removals.
 */
#include "base/random/random.h"
#include "base/treap.h"
#include "tests/support/unit.h"

#include <stdbool.h>

#define KEY_COUNT 200

struct treap_row {
    const char *name;
    uint64_t value_count;
};

static const struct treap_row rows[] = {
    {"all values alike", 1},
    {"two values", 2},
    {"many values", 1000},
};

struct model {
    struct treap set;
    struct treap_node nodes[KEY_COUNT];
    bool is_in[KEY_COUNT];
};

static const struct treap_node *scan(const struct model *model, uint64_t from, int64_t limit)
{
    for (uint64_t key = from; key < KEY_COUNT; key++)
        if (model->is_in[key] && model->nodes[key].value <= limit)
            return &model->nodes[key];
    return NULL;
}

static void check_order(const struct model *model)
{
    const struct treap_node *last = NULL;

    assert_ptr_equal(model->set.first, scan(model, 0, INT64_MAX));
    for (const struct treap_node *node = model->set.first; node; node = treap_next(node)) {
        assert_ptr_equal(treap_previous(node), last);
        assert_ptr_equal(treap_next(node), scan(model, node->key + 1, INT64_MAX));
        last = node;
    }
    assert_ptr_equal(model->set.last, last);
}

static void check_row(void **state)
{
    const struct treap_row *row = *state;
    struct random random = random_start(1);
    struct model model = {0};

    for (int step = 0; step < 5000; step++) {
        uint64_t key = random_below(&random, KEY_COUNT), from = random_below(&random, KEY_COUNT);
        int64_t value = (int64_t)random_below(&random, row->value_count);

        if (model.is_in[key])
            treap_remove(&model.set, &model.nodes[key]);
        else
            treap_add(&model.set, &model.nodes[key], key, value);
        model.is_in[key] = !model.is_in[key];
        check_order(&model);
        assert_ptr_equal(treap_from(&model.set, from), scan(&model, from, INT64_MAX));
        assert_ptr_equal(treap_first_within(treap_from(&model.set, from), value / 8),
                         scan(&model, from, value / 8));
    }
}

int main(void)
{
    return run_rows(rows, check_row);
}
