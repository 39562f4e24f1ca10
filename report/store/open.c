/* Opening a database: whose it is, which format it has, and the tables of a new one. */
#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/system/sqlite_file.h"
#include "report/store/schema.h"

/* What a file says of itself. All zeroes is a database that nobody has used yet. */
struct identity {
    int64_t application_id, format, schema_changes;
};

static void fail_as_foreign(struct store *store)
{
    store_fail(store, ERROR_INPUT,
               "this is not a quotasim database, and is left as it is; name another with --db");
}

/* True where the database is still to be set up. */
static bool check_identity(struct store *store, struct identity identity)
{
    if (identity.application_id == 0 && identity.format == 0 && identity.schema_changes == 0)
        return true;
    if (identity.application_id != APPLICATION_ID || identity.format < 1)
        fail_as_foreign(store);
    else if (identity.format > FORMAT)
        store_fail(store, ERROR_INPUT,
                   "this database is of format version %lld, newer than the %d that this quotasim "
                   "knows, and is left as it is; upgrade quotasim, or name another with --db",
                   (long long)identity.format, FORMAT);
    return false;
}

/* SQLite may write to a file merely by opening it, to finish what its owner left undone. So the
 * header is read by hand first.
 */
static void check_header(struct store *store, FILE *file)
{
    static const char magic[] = SQLITE_FILE_MAGIC;
    enum { SCHEMA_CHANGES_WORD = 10, FORMAT_WORD = 15, APPLICATION_WORD = 17, HEADER_WORDS = 25 };
    uint32_t words[HEADER_WORDS];
    size_t size = fread(words, 1, sizeof words, file);

    if (size == sizeof words && memcmp(words, magic, sizeof magic) == 0)
        check_identity(store, (struct identity){be32toh(words[APPLICATION_WORD]),
                                                be32toh(words[FORMAT_WORD]),
                                                be32toh(words[SCHEMA_CHANGES_WORD])});
    else if (size > 0)
        fail_as_foreign(store);
}

static void check_file(struct store *store, enum store_access access)
{
    struct stat status;

    if (stat(store->path, &status) == 0 && !S_ISREG(status.st_mode)) {
        store_fail(store, ERROR_INPUT, "a database must be a plain file; name one with --db");
        return;
    }
    if (sqlite_file_is_of(store->path, "/dev/stdout") ||
        sqlite_file_is_of(store->path, "/dev/stderr")) {
        store_fail(store, ERROR_INPUT,
                   "the command's output is redirected to the database, or to its journal; send it "
                   "to another file");
        return;
    }

    FILE *file = fopen(store->path, "rb");
    if (file) {
        check_header(store, file);
        fclose(file);
    } else if (errno != ENOENT) {
        store_fail(store, ERROR_INPUT, "cannot open the database: %s", strerror(errno));
    } else if (access == STORE_READ) {
        store_fail(store, ERROR_INPUT,
                   "there is no such database; check its name, or first save a run with `quotasim "
                   "run SCENARIO`");
    }
}

/* Even a reader opens the file for writing where it may, to undo a save that was cut off. */
static void connect_to_file(struct store *store, enum store_access access)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (access == STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
    /* With a folder before it, a name such as ":memory:" means nothing special. */
    const char *path =
        arena_printf(&store->arena, "%s%s", store->path[0] == '/' ? "" : "./", store->path);

    if (sqlite3_open_v2(path, &store->database, flags, NULL) != SQLITE_OK)
        store_fail(store, ERROR_INPUT,
                   "cannot open or create the database; check that its folder exists and may be "
                   "written to, or name another with --db");
}

static bool is_unused(struct store *store)
{
    return check_identity(store,
                          (struct identity){
                              sql_integer(store, "PRAGMA application_id", NO_CELLS),
                              sql_integer(store, "PRAGMA user_version", NO_CELLS),
                              sql_integer(store, "PRAGMA schema_version", NO_CELLS),
                          }) &&
           !store->has_failed;
}

static bool set_up(struct store *store, enum store_access access, struct error *error)
{
    check_file(store, access);
    if (!store->has_failed)
        connect_to_file(store, access);
    if (store->has_failed) {
        *error = store->failure;
        return false;
    }
    /* Larger pages make a large save faster. SQLite ignores this once the file has any. */
    sqlite3_exec(store->database, "PRAGMA page_size = 16384", NULL, NULL, NULL);
    store_begin(store, access);
    if (is_unused(store)) {
        if (access == STORE_WRITE)
            schema_update(store);
        else
            store_fail_as_empty(store);
    }
    return store_finish(store, error);
}

struct store *store_open(const char *path, enum store_access access, store_wait_notice *on_wait,
                         struct error *error)
{
    struct store *store = memory_zeroed(1, sizeof *store);

    store->path = arena_string(&store->arena, path);
    store->on_wait = on_wait;
    if (set_up(store, access, error))
        return store;
    store_close(store);
    return NULL;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    for (size_t i = 0; i < store->statements.count; i++)
        sqlite3_finalize(store->statements.items[i]);
    sqlite3_close(store->database);
    free(store->statements.items);
    intern_free(&store->texts);
    arena_free(&store->arena);
    free(store);
}
