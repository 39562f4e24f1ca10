#include "input/trace/replay.h"

#include "base/table/table.h"
#include "input/field.h"
#include "input/site_format.h"
#include "input/trace/formats/formats.h"
#include "input/trace/reader/columns.h"
#include "input/trace/reader/filter.h"
#include "input/trace/reader/lookup.h"
#include "input/trace/reader/window.h"
#include "input/trace/steps.h"

const char *const trace_keys[TRACE_KEY_COUNT] = {
    "trace",        "format",        "columns",          "map",        "where",
    "from",         "until",         "carry_over",       "runs",       "per_gpu",
    "gpu_resource", "skip_bad_rows", "replay_cancelled", SPELLING_KEYS};

static const struct trace_format csv_format = {.name = "csv", .is_generic = true};

/* In the order in which they are tried. */
static const struct trace_format *const formats[] = {&swf_format, &sacct_format, &openb_format,
                                                     &csv_format};

static bool choose_format(struct trace_reader *reader, struct error *error)
{
    enum { MOST_SITE_FORMATS = 16 };
    const char *names[COUNT_OF(formats) + MOST_SITE_FORMATS];
    size_t count = COUNT_OF(formats);
    int index = 0;

    for (size_t i = 0; i < COUNT_OF(formats); i++)
        names[i] = formats[i]->name;
    while (count < COUNT_OF(names) && (names[count] = site_format_name(count - COUNT_OF(formats))))
        count++;
    while (formats[index]->recognizes && !formats[index]->recognizes(reader->table))
        index++;
    if (!field_keyword(yaml_get(reader->request->entry, "format"), names, count, &index, error))
        return false;
    reader->format = (size_t)index < COUNT_OF(formats) ? formats[index] : &csv_format;
    reader->facts->has_requeues = reader->format->has_requeues;
    reader->format_state = memory_zeroed(reader->format->state_size, 1);
    return !reader->format->prepare || reader->format->prepare(reader, error);
}

static bool read_options(struct trace_reader *reader, struct error *error)
{
    static const char *const runs[] = {"last", "all"};
    const struct yaml *entry = reader->request->entry;
    int index = 0;

    if (!field_keyword(yaml_get(entry, "runs"), runs, COUNT_OF(runs), &index, error))
        return false;
    reader->counts_all_runs = index == 1;
    return field_bool(yaml_get(entry, "skip_bad_rows"), &reader->skips_bad_rows, error) &&
           gpu_shares_read(yaml_get(entry, "per_gpu"), &reader->shares, error);
}

static bool prepare_cancelled(struct trace_reader *reader, struct error *error)
{
    const struct yaml *node = yaml_get(reader->request->entry, "replay_cancelled");
    const char *heading = reader->format->request_heading;

    if (!field_bool(node, &reader->replays_cancelled, error))
        return false;
    if (!reader->replays_cancelled)
        return true;
    if (!reader->format->was_cancelled)
        return field_error(error, node,
                           "only sacct and SWF logs record the jobs that were cancelled; in "
                           "another table, name a column with columns: {cancel_after: HEADING}");
    reader->request_column = table_find(reader->table, heading);
    return (reader->request_column != NO_COLUMN &&
            (reader_has(reader, FIELD_END) || reader->table->is_implied)) ||
           field_error(error, node,
                       "%s does not say what a cancelled job asked for, or when it ended; export "
                       "it again with the fields %s and End",
                       reader->table->path, heading);
}

static bool open_trace(struct trace_reader *reader, struct error *error)
{
    const struct yaml *entry = reader->request->entry;
    struct table_options options = {
        .wants = columns_want, .context = entry, .implied_header = swf_header};

    if (!field_spelling(entry, reader->request->zone, &options.spelling, error) ||
        !read_options(reader, error))
        return false;
    if (!join_is_needed(reader->request))
        reader->table = trace_open_table(reader, reader->request->path, &options, error);
    else if (!join_open(reader, &options, error))
        return false;
    return reader->table && choose_format(reader, error) && columns_choose(reader, error) &&
           lookups_prepare(reader, error) && window_prepare(reader, error) &&
           filter_prepare(reader, error) && prepare_cancelled(reader, error);
}

bool trace_replay(const struct replay_request *request, struct trace_facts *facts,
                  struct error *error)
{
    struct trace_reader reader = {.request = request, .facts = facts};

    *facts = (struct trace_facts){.origin_unix_s = NO_TIME_S};
    bool is_read =
        open_trace(&reader, error) && rows_replay(&reader, error) && notes_give(&reader, error);
    if (is_read)
        filter_warn(&reader);

    free(reader.format_state);
    filter_release(&reader);
    lookups_release(&reader);
    intern_free(&reader.counts.unknown_quotas);
    table_close(reader.table);
    join_release(&reader);
    trace_close_files(&reader);
    return is_read;
}
