#include "tests/support/unit.h"

#include <dirent.h>
#include <ftw.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system/output.h"
#include "base/system/path.h"

static int enter_new_folder(void **state)
{
    *state = memory_copy_text("/tmp/quotasim-output-XXXXXX");
    return mkdtemp(*state) ? chdir(*state) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_folder(void **state)
{
    int status = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);

    free(*state);
    return status;
}

static void assert_holds(const char *path, const char *want)
{
    char text[64] = "";
    FILE *file = fopen(path, "r");

    assert_non_null(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(want));
    assert_string_equal(text, want);
    fclose(file);
}

static void assert_entries(int want)
{
    DIR *folder = opendir(".");
    int count = -2; /* for . and .. */

    while (readdir(folder))
        count++;
    closedir(folder);
    assert_int_equal(count, want);
}

static void put(const char *path, const char *text)
{
    struct error error;

    assert_true(output_write_text(path, text, OUTPUT_REPLACE, &error));
}

static void the_old_file_stands_until_the_commit(void **state)
{
    (void)state;
    struct output output;
    struct error error;
    struct stat status;

    put("page", "old");
    chmod("page", 0640);
    assert_true(output_open(&output, "page", OUTPUT_REPLACE, &error));
    fputs("new", output.stream);
    fflush(output.stream);
    assert_holds("page", "old");
    assert_true(output_commit(&output, &error));
    assert_holds("page", "new");
    assert_int_equal(stat("page", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_entries(1);
}

static void a_write_that_fails_at_any_byte_leaves_the_old_file(void **state)
{
    (void)state;
    struct rlimit usual;
    struct error error;

    put("page", "old");
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    for (rlim_t room = 0; room < strlen("longer"); room++) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});

        bool ok = output_write_text("page", "longer", OUTPUT_REPLACE, &error);

        setrlimit(RLIMIT_FSIZE, &usual);
        assert_false(ok);
        assert_int_equal(error.kind, ERROR_FAILED);
        assert_holds("page", "old");
        assert_entries(1);
    }
}

static void a_new_file_never_replaces_one_made_meanwhile(void **state)
{
    (void)state;
    struct output output;
    struct error error;

    assert_true(output_open(&output, "page", OUTPUT_NEW, &error));
    put("page", "theirs");
    assert_false(output_commit(&output, &error));
    assert_false(output_write_text("page", "ours", OUTPUT_NEW, &error));
    assert_string_equal(error.text, "cannot write page: a file of that name exists");
    assert_holds("page", "theirs");
    assert_entries(1);
}

static void a_link_is_followed_even_to_a_missing_file(void **state)
{
    (void)state;
    struct error error;
    struct stat status;

    assert_true(output_make_folder("a/b/", &error));
    assert_int_equal(symlink("b/real", "a/link"), 0);
    put("a/link", "first");
    put("a/link", "second");
    assert_holds("a/b/real", "second");
    assert_int_equal(lstat("a/link", &status), 0);
    assert_true(S_ISLNK(status.st_mode));
    assert_true(path_is_same_file("a/link", "a/b/real"));
}

static void a_path_that_cannot_work_is_bad_input(void **state)
{
    (void)state;
    static const char *const paths[] = {"", ".", "missing/page", "file/page"};
    struct error error;

    put("file", "");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_false(output_write_text(paths[i], "text", OUTPUT_REPLACE, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
    }
    assert_false(output_make_folder("file", &error));
    assert_entries(1);
}

#define in_new_folder(test) cmocka_unit_test_setup_teardown(test, enter_new_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_new_folder(the_old_file_stands_until_the_commit),
        in_new_folder(a_write_that_fails_at_any_byte_leaves_the_old_file),
        in_new_folder(a_new_file_never_replaces_one_made_meanwhile),
        in_new_folder(a_link_is_followed_even_to_a_missing_file),
        in_new_folder(a_path_that_cannot_work_is_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
