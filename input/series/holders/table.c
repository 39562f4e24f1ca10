/* Metrics in a table: a row for each holder and time. */
#include "input/series/holders/holders.h"
#include "input/series/usage_rows.h"

static const char *const holder_headings[] = {
    "holder",   "org_name", "project",   "project_name", "quota",     "team",    "tenant",
    "account",  "vc",       "namespace", "department",   "org",       "group",   "user",
    "workload", "job",      "name",      "pool",         "node_pool", "cluster", NULL};

static const char *const held_headings[] = {
    "gpu_allocation", "allocation", "allocated_gpu", "allocated_gpus", "gpus_allocated",
    "gpu_allocated",  "allocated",  "alloc",         "gpu_alloc",      "held_gpus",
    "held",           "gpus",       "num_gpus",      "gpu_count",      NULL};

struct metric_columns {
    struct holders *holders; /* which the rows are added to */
    struct usage_columns usage;
    uint32_t holder, held, total;
};

static bool wants(const void *context, const char *heading)
{
    (void)context;
    return usage_columns_want(heading) || heading_is_any(heading, holder_headings) ||
           heading_is_any(heading, held_headings);
}

static bool require(const struct table *table, uint32_t column, const char *heading,
                    struct error *error)
{
    return column != NO_COLUMN ||
           error_at(error, table_header_place(table),
                    "no column is headed \"%s\", and metrics need time, holder, allocation and "
                    "utilization",
                    heading) ||
           table_list_headings(table, heading, error);
}

static bool choose_columns(const struct table *table, struct metric_columns *columns,
                           struct error *error)
{
    columns->usage = (struct usage_columns){.time = NO_COLUMN,
                                            .gpu = NO_COLUMN,
                                            .memory = NO_COLUMN,
                                            .zone = columns->holders->spelling.zone};
    if (!usage_columns_guess(table, &columns->usage, error) ||
        !table_pick(table, holder_headings, false, &columns->holder, error) ||
        !table_pick(table, held_headings, false, &columns->held, error) ||
        !table_pick(table, WORDS("total_gpu", "total_gpus"), false, &columns->total, error))
        return false;
    if (columns->usage.gpu == NO_COLUMN)
        columns->usage.gpu = table_find(table, "gpu");
    /* A team's utilization is already over its own GPUs, so the cluster's total is not needed to
     * convert it. */
    if (columns->holder != NO_COLUMN && columns->held != table_find(table, "allocated_gpu"))
        columns->total = NO_COLUMN;
    return require(table, columns->held, "allocation", error) &&
           require(table, columns->usage.gpu, "utilization", error);
}

static bool add_gpus(struct table *table, uint32_t column, int64_t at_s, struct track *track,
                     struct error *error)
{
    const char *text = table_number(table, column, error);
    int64_t mgpus;

    if (!text)
        return false;
    if (!holders_parse_gpus(text, &mgpus, error))
        return table_error(error, table, column);
    vec_push(track, (struct point){at_s, mgpus});
    return true;
}

static bool read_row(void *context, struct table *table, struct error *error)
{
    struct metric_columns *columns = context;
    struct holders *holders = columns->holders;
    const char *name =
        columns->holder == NO_COLUMN ? WHOLE_CLUSTER : table->cells[columns->holder].text;
    struct reading reading;
    int64_t at_s;

    if (!*name)
        return error_input(error, "it is empty; name who holds these GPUs") ||
               table_error(error, table, columns->holder);
    if (!usage_read_time(table, &columns->usage, &holders->time_kind, &at_s, error) ||
        !usage_read(table, &columns->usage, &reading, error))
        return false;

    struct track *tracks = holders_find(holders, name)->of;
    at_s = usage_next_time(table, &columns->usage, &tracks[QUANTITY_GPU], at_s);
    vec_push(&tracks[QUANTITY_GPU], (struct point){at_s, reading.gpu_ppm});
    if (columns->usage.memory != NO_COLUMN)
        vec_push(&tracks[QUANTITY_MEMORY], (struct point){at_s, reading.memory_ppm});
    return add_gpus(table, columns->held, at_s, &tracks[QUANTITY_HELD], error) &&
           (columns->total == NO_COLUMN ||
            add_gpus(table, columns->total, at_s, &tracks[QUANTITY_TOTAL], error));
}

static void continue_past_midnight(struct holders *holders, const struct usage_columns *columns)
{
    VEC(struct track) tracks = {0};

    for (size_t i = 0; i < holders->tracks.count; i++)
        for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
            vec_push(&tracks, holders->tracks.items[i].of[quantity]);
    usage_continue_past_midnight(columns, tracks.items, tracks.count, holders->path,
                                 &holders->notes);
    free(tracks.items);
}

bool holders_read_table(struct holders *holders, struct text_file *file, struct error *error)
{
    struct table_options options = {holders->spelling, .wants = wants};
    struct table *table = table_open_text(file, holders->path, &options, error);
    struct metric_columns columns = {.holders = holders};
    bool is_read = table && choose_columns(table, &columns, error) &&
                   usage_read_rows(table, &columns.usage, (struct row_reader){read_row, &columns},
                                   &holders->notes, error);

    if (is_read)
        continue_past_midnight(holders, &columns.usage);
    table_close(table);
    return is_read;
}
