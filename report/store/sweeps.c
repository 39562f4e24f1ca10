#include "report/store/sweeps.h"

#include "base/parse/value.h"
#include "report/store/rows.h"
#include "report/store/schema.h"
#include "report/store/tables.h"

int64_t sweep_find(struct store *store, uint64_t fingerprint)
{
    return sql_integer(store, "SELECT sweep_id FROM sweep_rows WHERE fingerprint = ?",
                       CELLS(cell_integer((int64_t)fingerprint)));
}

static int64_t insert_design(struct store *store, const struct sweep_design *design)
{
    struct rows rows = {.store = store, .table = "axis_rows (sweep_id, axis, place, path, value)"};

    sql_run(store,
            "INSERT INTO sweep_rows (fingerprint, name, first_seed, seed_count, shard_count, "
            "grouping) VALUES (?, ?, ?, ?, 1, ?)",
            CELLS(cell_integer((int64_t)design->fingerprint), cell_text(design->name),
                  cell_seed(store, design->first_seed), cell_integer(design->seed_count),
                  cell_text(grouping_names[design->grouping])));

    int64_t sweep_id = sweep_find(store, design->fingerprint);
    for (size_t i = 0; i < design->axis_count; i++)
        for (size_t place = 0; place < design->axes[i].value_count; place++)
            rows_add(&rows, CELLS(cell_integer(sweep_id), cell_integer((int64_t)i),
                                  cell_integer((int64_t)place), cell_text(design->axes[i].path),
                                  cell_text(design->axes[i].values[place])));
    rows_end(&rows);
    return sweep_id;
}

int64_t sweep_enter(struct store *store, const struct sweep *sweep)
{
    const struct sweep_design *design = &sweep->design;
    int64_t sweep_id = sweep_find(store, design->fingerprint);

    if (sweep_id == 0) {
        schema_update(store);
        sweep_id = insert_design(store, design);
        sweep_insert_provenance(store, sweep_id, &sweep->provenance);
    }
    if (design->shard_count > 1)
        sql_run(store, "UPDATE sweep_rows SET shard_count = ? WHERE sweep_id = ?",
                CELLS(cell_integer(design->shard_count), cell_integer(sweep_id)));
    return sweep_id;
}

/* False where there is no such axis. */
static bool read_axis(struct store *store, int64_t sweep_id, size_t place, struct axis *axis)
{
    sqlite3_stmt *query = sql_query(
        store, "SELECT path, value FROM axis_rows WHERE sweep_id = ? AND axis = ? ORDER BY place",
        CELLS(cell_integer(sweep_id), cell_integer((int64_t)place)));
    VEC(const char *) values = {0};

    while (sql_next(store, query)) {
        if (values.count == 0)
            axis->path = sql_required_text(query, 0, &store->arena);
        vec_push(&values, sql_required_text(query, 1, &store->arena));
    }
    sqlite3_reset(query);
    axis->values = arena_copy(&store->arena, values.items, values.count, sizeof *values.items);
    axis->value_count = values.count;
    free(values.items);
    return values.count > 0;
}

static struct sweep_design read_design(struct store *store, int64_t sweep_id)
{
    sqlite3_stmt *query =
        sql_query(store,
                  "SELECT fingerprint, name, first_seed, seed_count, shard_count, "
                  "grouping FROM sweep_rows WHERE sweep_id = ?",
                  CELLS(cell_integer(sweep_id)));
    struct sweep_design design = {0};

    if (sql_next(store, query)) {
        int grouping = value_find_word(sql_required_text(query, 5, &store->arena), grouping_names,
                                       GROUPING_COUNT);

        design = (struct sweep_design){.fingerprint = (uint64_t)sqlite3_column_int64(query, 0),
                                       .name = sql_required_text(query, 1, &store->arena),
                                       .first_seed = sql_seed(query, 2),
                                       .seed_count = (uint32_t)sqlite3_column_int(query, 3),
                                       .shard_count = (uint32_t)sqlite3_column_int(query, 4),
                                       .grouping = (enum grouping)max64(grouping, 0)};
    }
    sqlite3_reset(query);
    return design;
}

struct sweep *sweep_read_design(struct store *store, int64_t sweep_id)
{
    struct sweep_design design = read_design(store, sweep_id);
    double run_count = design.seed_count;
    VEC(struct axis) axes = {0};

    for (struct axis axis; read_axis(store, sweep_id, axes.count, &axis);) {
        vec_push(&axes, axis);
        run_count *= (double)axis.value_count;
    }
    design.axes = axes.items;
    design.axis_count = axes.count;
    if (run_count < 1 || run_count > MAX_SWEEP_RUNS || design.shard_count < 1)
        store_fail_as_damaged(store);

    struct sweep *sweep = store->has_failed ? NULL : sweep_create(&design);
    if (sweep)
        sweep_read_provenance(store, sweep_id, sweep);
    free(axes.items);
    return sweep;
}

void sweep_read_runs(struct store *store, int64_t sweep_id, struct sweep *sweep)
{
    sqlite3_stmt *query =
        sql_query(store,
                  "SELECT sweep_run, run_id, NULL FROM run_rows WHERE sweep_id = ?1 UNION ALL "
                  "SELECT sweep_run, NULL, problem FROM problem_rows WHERE sweep_id = ?1",
                  CELLS(cell_integer(sweep_id)));

    while (sql_next(store, query)) {
        size_t place = (size_t)sqlite3_column_int64(query, 0);
        const char *problem = (const char *)sqlite3_column_text(query, 2);

        if (place >= sweep->run_count || sweep->runs[place].is_done)
            store_fail_as_damaged(store);
        else if (problem)
            sweep->runs[place] = (struct sweep_run){true, .problem = memory_copy_text(problem)};
        else
            sweep->runs[place] = (struct sweep_run){
                true, .result = figures_read(store, sqlite3_column_int64(query, 1))};
    }
    sqlite3_reset(query);
}

bool store_resume_sweep(struct store *store, struct sweep *sweep, struct error *error)
{
    store_begin(store, STORE_WRITE);
    sweep_read_runs(store, sweep_enter(store, sweep), sweep);
    return store_finish(store, error);
}

bool sweep_has_run(struct store *store, int64_t sweep_id, int64_t run)
{
    return sql_integer(store,
                       "SELECT 1 FROM run_rows WHERE sweep_id = ?1 AND sweep_run = ?2 UNION ALL "
                       "SELECT 1 FROM problem_rows WHERE sweep_id = ?1 AND sweep_run = ?2",
                       CELLS(cell_integer(sweep_id), cell_integer(run)));
}

void sweep_insert_problem(struct store *store, int64_t sweep_id, int64_t run, const char *problem)
{
    sql_run(store, "INSERT INTO problem_rows (sweep_id, sweep_run, problem) VALUES (?, ?, ?)",
            CELLS(cell_integer(sweep_id), cell_integer(run), cell_text(problem)));
}

/* Each run of a sweep has a name of its own, so no version depends on which run ended first.
 */
static void insert_run(struct store *store, int64_t sweep_id, const struct sweep *sweep,
                       const struct finished_run *finished)
{
    const struct sweep_design *design = &sweep->design;
    struct setting *settings = memory_zeroed(design->axis_count, sizeof *settings);
    struct arena arena = {0};

    sweep_settings(design, finished->run / design->seed_count, settings);

    const char *name =
        arena_printf(&arena, "%s %s", design->name,
                     sweep_point_name(design, finished->run / design->seed_count, &arena));
    if (design->seed_count > 1)
        name = arena_printf(&arena, "%s seed=%llu", name, (unsigned long long)finished->seed);
    run_insert(store, &(struct new_run){.name = name,
                                        .variant = finished->variant,
                                        .seed = finished->seed,
                                        .settings = settings,
                                        .setting_count = design->axis_count,
                                        .result = &sweep->runs[finished->run].result,
                                        .record = finished->record,
                                        .sweep_id = sweep_id,
                                        .sweep_run = (int64_t)finished->run});
    arena_free(&arena);
    free(settings);
}

bool store_save_sweep(struct store *store, const struct sweep *sweep,
                      const struct finished_run *runs, size_t count, struct error *error)
{
    store_begin(store, STORE_WRITE);

    int64_t sweep_id = sweep_find(store, sweep->design.fingerprint);
    for (size_t i = 0; i < count; i++) {
        const char *problem = sweep->runs[runs[i].run].problem;

        if (sweep_has_run(store, sweep_id, (int64_t)runs[i].run))
            continue;
        if (problem)
            sweep_insert_problem(store, sweep_id, (int64_t)runs[i].run, problem);
        else
            insert_run(store, sweep_id, sweep, &runs[i]);
    }
    return store_finish(store, error);
}
