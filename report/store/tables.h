/* tables.h - the parts of a saved run, each written or read inside its caller's transaction. */
#ifndef REPORT_STORE_TABLES_H
#define REPORT_STORE_TABLES_H

#include "report/analysis/capacity/series.h"
#include "report/results/sweep.h"
#include "report/store/codec/bytes.h"
#include "report/store/sql.h"

/* The columns of run_rows that run_entry_read takes, from the first column of a query on. */
#define ENTRY_COLUMNS "run_id, run_rows.name, version, variant, seed, saved_at, saved_by, has_jobs"
#define ENTRY_COLUMN_COUNT 8
struct run_entry run_entry_read(sqlite3_stmt *query, struct arena *arena);

/* The version that a name has now, or 0. */
int64_t run_latest_version(struct store *store, const char *name);

struct new_run {
    const char *name, *variant;
    uint64_t seed;
    const struct setting *settings;
    size_t setting_count;
    const struct result *result;
    const struct record *record; /* NULL: save the figures alone */
    int64_t sweep_id, sweep_run; /* 0 and 0 for a run that is of no sweep */
};

/* Add a run as the next version of its name, and give its id. */
int64_t run_insert(struct store *store, const struct new_run *run);

void figures_insert(struct store *store, int64_t run_id, const struct result *result);
struct result figures_read(struct store *store, int64_t run_id);
/* From the columns of summary_rows, whose `id` is this column of the query. */
struct summary summary_read(sqlite3_stmt *query, int id_column);

/* Every row of a query that gives a path and a value. It resets the query. */
const struct setting *settings_from_query(struct store *store, sqlite3_stmt *query,
                                          struct arena *arena, size_t *count);

/* The id of the sweep that has a fingerprint, or 0. */
int64_t sweep_find(struct store *store, uint64_t fingerprint);
/* The same, but one that is not there is added. */
int64_t sweep_enter(struct store *store, const struct sweep *sweep);
/* A sweep with no run done; NULL after a failure. */
struct sweep *sweep_read_design(struct store *store, int64_t sweep_id);
void sweep_read_runs(struct store *store, int64_t sweep_id, struct sweep *sweep);
void sweep_insert_provenance(struct store *store, int64_t sweep_id, const struct provenance *from);
void sweep_read_provenance(struct store *store, int64_t sweep_id, struct sweep *sweep);
bool sweep_has_run(struct store *store, int64_t sweep_id, int64_t run);
void sweep_insert_problem(struct store *store, int64_t sweep_id, int64_t run, const char *problem);

/* What the views show of a record. */
void view_rows_insert(struct store *store, int64_t run_id, const struct record *record);
void series_insert(struct store *store, int64_t run_id, const struct run_series *series);

/* What the reports need of it. Reading fills the run's scenario and record, even if it fails. */
void archive_insert(struct store *store, int64_t run_id, const struct byte_writer *packed);
void archive_read(struct store *store, struct saved_run *run);

#endif
