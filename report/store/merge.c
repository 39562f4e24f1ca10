/* Bringing the runs of other databases into one. */
#include <sys/stat.h>

#include "base/system/path.h"
#include "report/store/copy_rows.h"
#include "report/store/sweeps.h"
#include "report/store/tables.h"

struct merger {
    struct merge *merge;
    store_wait_notice *on_wait;
    const char *sweep_source; /* the file that settled which sweep it is */
    struct store *into, *from;
    int64_t into_sweep, from_sweep; /* the sweep's id in each; 0 where it is not there */
};

/* The same row as the query's, but for the first so many columns, which the caller has bound. */
static void insert_copy(struct store *into, sqlite3_stmt *insert, sqlite3_stmt *query, int first)
{
    for (int column = first; insert && column < sqlite3_column_count(query); column++)
        store_check(into,
                    sqlite3_bind_value(insert, column + 1, sqlite3_column_value(query, column)));
    sql_next(into, insert);
    sqlite3_reset(insert);
}

/* The query's first two columns are replaced by the run's sweep and version in the target database.
 */
#define COPIED_COLUMNS "sweep_run, token, name, has_jobs, variant, seed, saved_at, saved_by"
enum { OLD_SWEEP, OLD_ID, SWEEP_RUN, TOKEN, NAME };

static void copy_run(const struct merger *merger, const struct row_copier *copier,
                     sqlite3_stmt *run)
{
    struct store *into = merger->into;
    int64_t version = run_latest_version(into, (const char *)sqlite3_column_text(run, NAME)) + 1;
    bool is_of_sweep = sqlite3_column_type(run, OLD_SWEEP) != SQLITE_NULL;

    insert_copy(into,
                sql_query(into,
                          "INSERT INTO run_rows (sweep_id, version, " COPIED_COLUMNS
                          ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                          CELLS(is_of_sweep ? cell_integer(merger->into_sweep) : NULL_CELL,
                                cell_integer(version))),
                run, SWEEP_RUN);
    if (!into->has_failed)
        row_copier_copy_run(copier, sqlite3_column_int64(run, OLD_ID),
                            sqlite3_last_insert_rowid(into->database));
}

static bool is_present(const struct merger *merger, sqlite3_stmt *run)
{
    if (sqlite3_column_type(run, OLD_SWEEP) != SQLITE_NULL)
        return sweep_has_run(merger->into, merger->into_sweep,
                             sqlite3_column_int64(run, SWEEP_RUN));
    return sql_integer(merger->into, "SELECT 1 FROM run_rows WHERE token = ?",
                       CELLS(cell_integer(sqlite3_column_int64(run, TOKEN))));
}

static void copy_runs(const struct merger *merger)
{
    sqlite3_stmt *run = sql_query(merger->from,
                                  "SELECT sweep_id, run_id, " COPIED_COLUMNS " FROM run_rows "
                                  "WHERE sweep_id IS NULL OR sweep_id = ? ORDER BY run_id",
                                  CELLS(cell_integer(merger->from_sweep)));
    const struct row_copier *copier = NULL;

    while (sql_next(merger->from, run) && !merger->into->has_failed) {
        if (is_present(merger, run)) {
            merger->merge->present_count++;
        } else {
            /* Making a copier changes the database, so a merge that adds nothing makes none. */
            if (!copier)
                copier = row_copier_create(merger->into, merger->from);
            copy_run(merger, copier, run);
            merger->merge->added_count++;
        }
    }
    sqlite3_reset(run);
}

static void copy_problems(const struct merger *merger)
{
    sqlite3_stmt *query =
        sql_query(merger->from, "SELECT sweep_run, problem FROM problem_rows WHERE sweep_id = ?",
                  CELLS(cell_integer(merger->from_sweep)));

    while (sql_next(merger->from, query))
        if (!sweep_has_run(merger->into, merger->into_sweep, sqlite3_column_int64(query, 0)))
            sweep_insert_problem(merger->into, merger->into_sweep, sqlite3_column_int64(query, 0),
                                 (const char *)sqlite3_column_text(query, 1));
    sqlite3_reset(query);
}

static int64_t latest_sweep(struct store *store)
{
    return sql_integer(store, "SELECT max(sweep_id) FROM sweep_rows", NO_CELLS);
}

/* The id of the sweep that is being merged, or 0 in a file that has no sweep at all. */
static int64_t find_own_sweep(const struct merger *merger, struct store *store, const char *mend)
{
    const struct sweep *sweep = merger->merge->sweep;
    int64_t sweep_id = sweep ? sweep_find(store, sweep->design.fingerprint) : 0;

    if (sweep && sweep_id == 0 && latest_sweep(store) != 0)
        store_fail(store, ERROR_INPUT,
                   "this holds a different study from %s: another scenario, trace, --vary, --seeds "
                   "or other option. Nothing was merged; %s",
                   merger->sweep_source, mend);
    return sweep_id;
}

/* A shard that was stopped before it saved anything. Opening it has rolled back its first
 * transaction. */
static bool is_empty_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
}

/* Look at one source, or once there is a database to merge into, copy it. */
static bool visit(struct merger *merger, const char *path, struct error *error)
{
    struct store *from = merger->from = store_open(path, STORE_READ, merger->on_wait, error);

    if (!from)
        return is_empty_file(path);
    store_begin(from, STORE_READ);
    if (!merger->merge->sweep && latest_sweep(from) != 0) {
        merger->merge->sweep = sweep_read_design(from, latest_sweep(from));
        merger->sweep_source = path;
    }
    merger->from_sweep = find_own_sweep(merger, from, "merge the shards of one study at a time");
    if (merger->into) {
        copy_runs(merger);
        copy_problems(merger);
    }

    bool is_read = store_finish(from, error);
    store_close(from);
    return is_read;
}

static bool copy_all(struct merger *merger, const char *const *sources, size_t source_count,
                     struct error *error)
{
    struct store *into = merger->into;
    struct sweep *sweep = merger->merge->sweep;

    store_begin(into, STORE_WRITE);
    find_own_sweep(merger, into, "merge into a new database with --db FILE");
    if (sweep)
        merger->into_sweep = sweep_enter(into, sweep);
    for (size_t i = 0; i < source_count && !into->has_failed; i++)
        if (!path_is_same_file(sources[i], into->path) &&
            !visit(merger, sources[i], &into->failure))
            into->has_failed = true;
    if (sweep)
        sweep_read_runs(into, merger->into_sweep, sweep);
    return store_finish(into, error);
}

bool store_merge(const char *path, const char *const *sources, size_t source_count,
                 store_wait_notice *on_wait, struct merge *merge, struct error *error)
{
    struct merger merger = {.merge = merge, .on_wait = on_wait};
    bool is_merged = true;

    *merge = (struct merge){0};
    for (size_t i = 0; i < source_count && is_merged; i++)
        is_merged = visit(&merger, sources[i], error);
    merger.into = is_merged ? store_open(path, STORE_WRITE, on_wait, error) : NULL;
    is_merged = merger.into && copy_all(&merger, sources, source_count, error);
    store_close(merger.into);
    if (!is_merged) {
        sweep_destroy(merge->sweep);
        merge->sweep = NULL;
    }
    return is_merged;
}
