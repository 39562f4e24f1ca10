#include "tests/support/unit.h"

#include <unistd.h>

#include "base/system/output_set.h"

static const char *const names[] = {"a", "new", "b", "c"};

static int enter_folder(void **state)
{
    char *folder = *state = memory_copy_text("/tmp/quotasim-XXXXXX");
    struct error error;

    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    return !(output_write_text("a", "old", 0, &error) && output_write_text("b", "old", 0, &error) &&
             output_write_text("c", "old", 0, &error));
}

static int leave_folder(void **state)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unlink(names[i]);

    /* This fails if a temporary file was left behind. */
    int status = rmdir(*state);
    free(*state);
    return status;
}

static struct output_set set_of_new_files(void)
{
    struct output_set set = output_set_begin();
    struct error error;

    for (size_t i = 0; i < COUNT_OF(names); i++)
        fputs("fresh", output_set_add(&set, names[i], &error));
    return set;
}

static void assert_nothing_was_replaced(void)
{
    assert_true(output_begins_with("a", "old") && output_begins_with("b", "old") &&
                output_begins_with("c", "old"));
    assert_int_not_equal(access("new", F_OK), 0);
}

static void a_commit_replaces_every_file(void **state)
{
    (void)state;
    struct output_set set = set_of_new_files();
    struct error error;

    assert_nothing_was_replaced();
    assert_true(output_set_commit(&set, &error));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(output_begins_with(names[i], "fresh"));
}

static void a_failed_rename_undoes_those_before_it(void **state)
{
    (void)state;
    for (size_t failing = 0; failing < COUNT_OF(names); failing++) {
        struct output_set set = set_of_new_files();
        struct error error;

        unlink(set.files.items[failing].temporary);
        assert_false(output_set_commit(&set, &error));
        assert_nothing_was_replaced();
    }
}

static volatile sig_atomic_t caught;

static void catch_signal(int number)
{
    caught = number;
}

static void a_signal_waits_until_the_set_is_abandoned(void **state)
{
    (void)state;
    signal(SIGTERM, catch_signal);

    struct output_set set = set_of_new_files();
    struct error error;
    raise(SIGTERM);
    assert_int_equal(caught, 0);
    assert_false(output_set_commit(&set, &error));
    assert_int_equal(caught, SIGTERM);
    assert_nothing_was_replaced();
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_commit_replaces_every_file),
        TEST(a_failed_rename_undoes_those_before_it),
        TEST(a_signal_waits_until_the_set_is_abandoned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
