#include "tests/support/unit.h"

#include "base/heap.h"
#include "base/random/random.h"

enum { ITEMS = 1000 };

static void assert_drains_in_order(struct heap *heap)
{
    struct heap_item last = heap_pop(heap);

    for (int i = 1; i < ITEMS; i++) {
        struct heap_item item = heap_pop(heap);

        assert_true(item.key > last.key || (item.key == last.key && item.value > last.value));
        last = item;
    }
    assert_int_equal(heap->count, 0);
    free(heap->items);
}

static void pushed_items_come_out_by_key_then_value(void **state)
{
    (void)state;
    struct random random = random_start(1);
    struct heap heap = {0};

    for (uint64_t i = ITEMS; i > 0; i--)
        heap_push(&heap, (int64_t)random_below(&random, 50) - 25, i);
    assert_drains_in_order(&heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pushed_items_come_out_by_key_then_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
