/* Saving a run: its name and version, who saved it and when. */
#include <pthread.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/zone.h"
#include "report/store/archive.h"
#include "report/store/rows.h"
#include "report/store/schema.h"
#include "report/store/tables.h"

static const char *user_at_host(struct arena *arena)
{
    char host[256] = "", room[4096];
    struct passwd entry, *user = NULL;

    gethostname(host, sizeof host - 1);
    getpwuid_r(getuid(), &entry, room, sizeof room, &user);
    if (!user)
        return arena_printf(arena, "%u@%s", getuid(), host);
    return arena_printf(arena, "%s@%s", user->pw_name, host);
}

int64_t run_latest_version(struct store *store, const char *name)
{
    return sql_integer(store, "SELECT max(version) FROM run_rows WHERE name = ?",
                       CELLS(cell_text(name)));
}

/* What is saved of a record besides the rows of its views. Making it needs no database. */
struct prepared_record {
    const struct record *record;
    struct byte_writer packed;
    struct run_series *series;
};

static void *prepare_record(void *context)
{
    struct prepared_record *prepared = context;

    prepared->packed = bytes_memory_writer();
    run_pack(&prepared->packed, prepared->record);
    prepared->series = series_create(prepared->record);
    return NULL;
}

/* Most of a large save is SQLite inserting the jobs, so a second thread prepares the rest. */
static void insert_record(struct store *store, int64_t run_id, const struct record *record)
{
    enum { LEAST_JOBS_FOR_THREAD = 10000 };
    struct prepared_record prepared = {.record = record};
    pthread_t thread;
    bool has_thread = record->job_count >= LEAST_JOBS_FOR_THREAD &&
                      pthread_create(&thread, NULL, prepare_record, &prepared) == 0;

    view_rows_insert(store, run_id, record);
    if (has_thread)
        pthread_join(thread, NULL);
    else
        prepare_record(&prepared);
    archive_insert(store, run_id, &prepared.packed);
    series_insert(store, run_id, prepared.series);
    free(prepared.packed.start);
    series_destroy(prepared.series);
}

int64_t run_insert(struct store *store, const struct new_run *run)
{
    schema_update(store);
    if (!store->user)
        store->user = user_at_host(&store->arena);
    sql_run(
        store,
        "INSERT INTO run_rows (name, version, token, variant, seed, saved_at, saved_by, "
        "has_jobs, sweep_id, sweep_run) VALUES (?, ?, random(), ?, ?, ?, ?, ?, nullif(?, 0), ?)",
        CELLS(cell_text(run->name), cell_integer(run_latest_version(store, run->name) + 1),
              cell_text(run->variant), cell_seed(store, run->seed),
              cell_text(date_rfc3339(NULL, time(NULL)).text), cell_text(store->user),
              cell_integer(run->record != NULL), cell_integer(run->sweep_id),
              cell_integer(run->sweep_run)));

    int64_t run_id = store->has_failed ? 0 : sqlite3_last_insert_rowid(store->database);
    for (size_t i = 0; i < run->setting_count; i++)
        sql_run(store, "INSERT INTO setting_rows (id, path, value) VALUES (?, ?, ?)",
                CELLS(cell_key(run_id, i), cell_text(run->settings[i].path),
                      cell_text(run->settings[i].value)));
    figures_insert(store, run_id, run->result);
    if (run->record && !store->has_failed)
        insert_record(store, run_id, run->record);
    return run_id;
}

/* Its version is 0 where the name has none. */
static struct run_entry latest_entry(struct store *store, const char *name)
{
    sqlite3_stmt *query = sql_query(
        store, "SELECT " ENTRY_COLUMNS " FROM run_rows WHERE name = ? ORDER BY version DESC",
        CELLS(cell_text(name)));
    struct run_entry entry = {0};

    if (sql_next(store, query))
        entry = run_entry_read(query, &store->arena);
    sqlite3_reset(query);
    return entry;
}

static void refuse_if_stale(struct store *store, const char *name, long long expected)
{
    struct run_entry latest = latest_entry(store, name);

    if (latest.version == expected)
        return;
    if (latest.version == 0)
        store_fail(store, ERROR_FAILED,
                   "not saved: --if-version is %lld, but no run is named \"%s\"; the first save "
                   "takes --if-version 0",
                   expected, name);
    else
        store_fail(store, ERROR_FAILED,
                   "not saved: --if-version is %lld, but %s saved version %lld of \"%s\" at %s; "
                   "look at it with `quotasim waste --run %lld`, then give --if-version %lld",
                   expected, latest.saved_by, (long long)latest.version, name, latest.saved_at,
                   (long long)latest.run_id, (long long)latest.version);
}

bool store_save(struct store *store, const struct analysis *analysis,
                const struct save_options *options, struct run_entry *saved, struct error *error)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct result result = result_of(analysis, BY_QUOTA);
    const struct new_run run = {
        .name = scenario->name,
        .variant = scenario->variant,
        .seed = scenario->seed,
        .settings = scenario->settings,
        .setting_count = scenario->setting_count,
        .result = &result,
        .record = analysis->record,
    };

    store_begin(store, STORE_WRITE);
    if (options->has_if_version)
        refuse_if_stale(store, run.name, options->if_version);
    run_insert(store, &run);
    *saved = latest_entry(store, run.name);
    result_free(&result);
    if (store_finish(store, error))
        return true;
    *saved = (struct run_entry){0};
    return false;
}
