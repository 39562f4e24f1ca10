/* Utilization in a table: nvidia-smi's logs, one reading a row, or one column for each series. */
#include <string.h>

#include "input/series/gather/gather.h"
#include "input/series/usage_rows.h"

/* The label that holds the heading, in a table that has a column for each series. */
#define HEADING_LABEL "heading"

/* Every one of these is compared with the names of jobs. The first that is there names the series.
 */
static const char *const work_headings[] = {"series",   "job_id",       "job", "job_name",
                                            "workload", "exported_pod", "pod", "pod_name",
                                            "hpc_job",  "slurm_job_id", NULL};
/* Where there is none of those, the first of these does. */
static const char *const other_headings[] = {"container", "container_ip", "name", "id", NULL};
static const char *const host_headings[] = {"hostname", "host", "node", "instance", NULL};
static const char *const namespace_headings[] = {"exported_namespace", "pod_namespace", "namespace",
                                                 NULL};
static const char *const device_headings[] = {"index",      "gpu_index", "gpu_id",   "gpu",
                                              "device",     "uuid",      "gpu_uuid", "GPU_I_ID",
                                              "pci_bus_id", NULL};

struct table_reader {
    struct gather *gather;
    struct usage_columns usage;
    uint32_t namespace;
    uint32_t metric, slice, engine; /* of DCGM: __name__, GPU_I_ID and GR_ENGINE_ACTIVE */
    struct intern metrics;          /* the names in the first of those */
    VEC(uint32_t) labels;           /* the columns that tell sources apart */
};

static bool wants(const void *named, const char *heading)
{
    const struct yaml *columns = named;

    for (uint32_t i = 0; columns && i < columns->count; i++)
        if (columns->items[i].kind == YAML_SCALAR && heading_is(heading, columns->items[i].text))
            return true;
    return usage_columns_want(heading) || heading_is_any(heading, work_headings) ||
           heading_is_any(heading, other_headings);
}

static bool take_named(const struct gather *gather, const struct table *table, const char *key,
                       uint32_t *column, struct error *error)
{
    const struct yaml *node = yaml_get(gather->columns, key);

    *column = NO_COLUMN;
    return field_is_none(node) || table_require(table, node->text, node->place, column, error);
}

static void add_label(struct table_reader *reader, uint32_t column)
{
    if (column == NO_COLUMN || column == reader->usage.gpu)
        return;
    for (size_t i = 0; i < reader->labels.count; i++)
        if (reader->labels.items[i] == column)
            return;
    vec_push(&reader->labels, column);
}

static void name_by(struct table_reader *reader, const struct table *table, uint32_t column)
{
    if (column == NO_COLUMN)
        return;

    const char *heading = table->columns[column].heading;
    add_label(reader, column);
    gather_name_by(reader->gather, heading, label_kind_of(heading),
                   reader->gather->naming_labels.count == 0);
}

/* The first column that is headed like a job or a pod in some other way, such as "slurm_job". */
static uint32_t find_work_column(const struct table_reader *reader, const struct table *table)
{
    const struct usage_columns *usage = &reader->usage;

    for (uint32_t i = 0; usage->gpu != NO_COLUMN && i < table->column_count; i++)
        if (i != usage->time && i != usage->gpu && i != usage->memory &&
            label_kind_of(table->columns[i].heading) != LABEL_OTHER)
            return i;
    return NO_COLUMN;
}

static bool guess_series(struct table_reader *reader, const struct table *table,
                         struct error *error)
{
    uint32_t first;

    if (!table_pick(table, work_headings, false, &first, error) ||
        (first == NO_COLUMN && !table_pick(table, other_headings, false, &first, error)))
        return false;
    /* To nvidia-smi, the name is the GPU's model. */
    if (first == table_find(table, "name") && reader->usage.is_of_nvidia_smi)
        first = NO_COLUMN;
    if (first == NO_COLUMN)
        first = find_work_column(reader, table);
    if (first == NO_COLUMN && !table_pick(table, host_headings, false, &first, error))
        return false;
    if (first == NO_COLUMN && reader->usage.gpu != NO_COLUMN &&
        !table_pick(table, WORDS(OWNER_LABELS), false, &first, error))
        return false;
    name_by(reader, table, first);
    for (const char *const *heading = work_headings; first != NO_COLUMN && *heading; heading++)
        name_by(reader, table, table_find(table, *heading));
    return true;
}

static bool choose_labels(struct table_reader *reader, const struct table *table,
                          struct error *error)
{
    const struct gather *gather = reader->gather;
    uint32_t series;

    if (!take_named(gather, table, "series", &series, error) ||
        !take_named(gather, table, "namespace", &reader->namespace, error) ||
        (!yaml_get(gather->columns, "series") && !guess_series(reader, table, error)) ||
        (!yaml_get(gather->columns, "namespace") &&
         !table_pick(table, namespace_headings, false, &reader->namespace, error)))
        return false;
    name_by(reader, table, series);
    for (const char *const *heading = device_headings; *heading; heading++)
        add_label(reader, table_find(table, *heading));
    for (const char *const *heading = host_headings; reader->usage.gpu != NO_COLUMN && *heading;
         heading++)
        add_label(reader, table_find(table, *heading));
    return true;
}

static bool choose_usage(struct table_reader *reader, const struct table *table,
                         struct error *error)
{
    struct gather *gather = reader->gather;
    struct usage_columns *usage = &reader->usage;
    const struct yaml *memory = yaml_get(gather->columns, "memory");

    if (!take_named(gather, table, "time", &usage->time, error) ||
        !take_named(gather, table, "gpu", &usage->gpu, error) ||
        !take_named(gather, table, "memory", &usage->memory, error) ||
        !usage_columns_guess(table, usage, error))
        return false;
    /* "gpu" is the reading where no other column is, and otherwise says which GPU it is of. */
    if (usage->gpu == NO_COLUMN) {
        usage->gpu = table_find(table, "gpu");
        gather->may_read_indexes = usage->gpu != NO_COLUMN && table->column_count > 2;
    }
    if (memory && field_is_none(memory))
        usage->memory = usage->memory_total = usage->memory_free = NO_COLUMN;
    usage->gpu_unit_ppm = gather->unit_ppm ? gather->unit_ppm : usage->gpu_unit_ppm;
    reader->metric = table_find(table, "__name__");
    reader->slice = reader->engine = NO_COLUMN;
    if (usage->gpu == table_find(table, "DCGM_FI_DEV_GPU_UTIL") &&
        !yaml_get(gather->columns, "gpu")) {
        reader->slice = table_find(table, "GPU_I_ID");
        reader->engine = table_find(table, "DCGM_FI_PROF_GR_ENGINE_ACTIVE");
    }
    gather->is_unit_known = usage->gpu_unit_ppm != 0;
    return true;
}

/* DCGM's GPU_UTIL means nothing for a MIG slice. There, and where it is blank, the other is read.
 */
static bool choose_metric(const struct table_reader *reader, struct table *table, int32_t *ppm,
                          struct error *error)
{
    bool is_slice = reader->slice != NO_COLUMN && !cell_is_blank(table->cells[reader->slice].text);

    return (*ppm != NO_READING && !is_slice) ||
           usage_read_share(table, reader->engine, PPM, ppm, error);
}

static bool read_long_row(void *context, struct table *table, struct error *error)
{
    struct table_reader *reader = context;
    struct gather *gather = reader->gather;
    struct reading reading;
    int64_t at_s;

    gather_begin(gather, reader->namespace == NO_COLUMN ? "" : table->cells[reader->namespace].text,
                 "");
    for (size_t i = 0; i < reader->labels.count; i++)
        gather_label(gather, table->columns[reader->labels.items[i]].heading,
                     table->cells[reader->labels.items[i]].text);
    if (!gather->is_wanted)
        return true;
    if (!usage_read_time(table, &reader->usage, &gather->time_kind, &at_s, error) ||
        !usage_read(table, &reader->usage, &reading, error) ||
        !choose_metric(reader, table, &reading.gpu_ppm, error))
        return false;
    if (reader->metric != NO_COLUMN)
        intern_add(&reader->metrics, table->cells[reader->metric].text,
                   table->cells[reader->metric].length);

    struct track *tracks = gather_source(gather)->tracks;
    at_s = usage_next_time(table, &reader->usage, &tracks[CHANNEL_GPU], at_s);
    vec_push(&tracks[CHANNEL_GPU], (struct point){at_s, reading.gpu_ppm});
    if (reader->usage.memory != NO_COLUMN)
        vec_push(&tracks[CHANNEL_MEMORY], (struct point){at_s, reading.memory_ppm});
    return true;
}

/* An empty cell only means that this series was not read at the others' time. */
static bool read_wide_row(void *context, struct table *table, struct error *error)
{
    struct table_reader *reader = context;
    struct gather *gather = reader->gather;
    int64_t at_s;
    int32_t ppm;

    if (!usage_read_time(table, &reader->usage, &gather->time_kind, &at_s, error))
        return false;
    for (uint32_t i = 0; i < table->column_count; i++) {
        const char *name = table->columns[i].name;

        if (i == reader->usage.time || !*name || table->cells[i].length == 0)
            continue;
        if (!usage_read_share(table, i, gather->unit_ppm, &ppm, error))
            return false;
        gather_begin(gather, "", "");
        gather_label(gather, HEADING_LABEL, name);

        struct series_source *source = gather_source(gather);
        if (!source)
            continue;

        struct track *track = &source->tracks[CHANNEL_GPU];
        struct point point = {usage_next_time(table, &reader->usage, track, at_s), ppm};
        vec_push(track, point);
    }
    return true;
}

/* Could each column but the time be a series of percentages? */
static bool may_be_wide(const struct table_reader *reader, const struct table *table)
{
    for (uint32_t i = 0; i < table->column_count; i++)
        if (i != reader->usage.time && strchr(table->columns[i].heading, '[') &&
            *table->columns[i].unit != '%')
            return false;
    return table->column_count > 1 && reader->labels.count == 0 &&
           reader->usage.memory == NO_COLUMN &&
           table_find(table, "utilization.memory") == NO_COLUMN;
}

static void continue_past_midnight(struct table_reader *reader)
{
    struct gather *gather = reader->gather;
    VEC(struct track) tracks = {0};

    for (size_t i = 0; i < gather->sources.count; i++)
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            vec_push(&tracks, gather->sources.items[i].tracks[channel]);
    usage_continue_past_midnight(&reader->usage, tracks.items, tracks.count, gather->path,
                                 &gather->notes);
    free(tracks.items);
}

static bool read_rows(struct table_reader *reader, struct table *table, struct error *error)
{
    struct gather *gather = reader->gather;

    if (!choose_usage(reader, table, error) || !choose_labels(reader, table, error))
        return false;

    bool is_wide = reader->usage.gpu == NO_COLUMN;
    if (is_wide && !may_be_wide(reader, table)) {
        (void)error_at(error, table_header_place(table), "no column gives the GPU utilization");
        table_list_headings(table, "utilization", error);
        error_append(error, ". Name one with columns: {gpu: HEADING}");
        return false;
    }
    if (is_wide) {
        gather_name_by(gather, HEADING_LABEL, LABEL_OTHER, true);
        note_list_add(&gather->notes, false,
                      "%s: each column beside the time is read as a series of GPU utilization",
                      basename(gather->path));
    }
    struct row_reader rows = {is_wide ? read_wide_row : read_long_row, reader};
    if (!usage_read_rows(table, &reader->usage, rows, &gather->notes, error))
        return false;
    continue_past_midnight(reader);
    gather->may_mix_series |=
        !is_wide && !reader->usage.is_of_nvidia_smi && !yaml_get(gather->columns, "series");
    if (reader->metrics.keys.count > 1)
        note_list_add(&gather->notes, true,
                      "%s: its rows are of %zu different metrics, and all are read as the GPU "
                      "utilization; keep the rows of one, or give Prometheus's answer as JSON",
                      basename(gather->path), reader->metrics.keys.count);
    return true;
}

bool gather_table(struct gather *gather, struct text_file *file, struct error *error)
{
    struct table_options options = {gather->spelling, wants, .context = gather->columns};
    struct table *table = table_open_text(file, gather->path, &options, error);
    struct table_reader reader = {.gather = gather, .usage.zone = gather->spelling.zone};
    bool is_read = table && read_rows(&reader, table, error);

    free(reader.labels.items);
    intern_free(&reader.metrics);
    table_close(table);
    return is_read;
}
