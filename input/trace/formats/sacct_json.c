/* The output of sacct --json, turned into the table that sacct -P would have given.
 *
 * Slurm 22.05 writes a number as it is, or null. Later releases wrap many numbers as
 * {"set", "infinite", "number"}, and write a state as a list of flags.
 */
#include <inttypes.h>
#include <string.h>

#include "base/parse/scan.h"
#include "base/system/path.h"
#include "input/records/records.h"
#include "input/trace/formats/formats.h"

enum sacct_column {
    COLUMN_ID,
    COLUMN_RAW_ID,
    COLUMN_NAME,
    COLUMN_CLUSTER,
    COLUMN_USER,
    COLUMN_GROUP,
    COLUMN_ACCOUNT,
    COLUMN_PARTITION,
    COLUMN_QOS,
    COLUMN_PRIORITY,
    COLUMN_STATE,
    COLUMN_SUBMIT,
    COLUMN_ELIGIBLE,
    COLUMN_START,
    COLUMN_END,
    COLUMN_LIMIT,
    COLUMN_NODE_COUNT,
    COLUMN_NODES,
    COLUMN_REQUESTED,
    COLUMN_ALLOCATED,
    COLUMN_USAGE,
    COLUMN_COUNT,
};

static const char *const headings[COLUMN_COUNT + 1] = {
    "JobID",     "JobIDRaw",  "JobName",  "Cluster",  "User",    "Group",     "Account",
    "Partition", "QOS",       "Priority", "State",    "Submit",  "Eligible",  "Start",
    "End",       "Timelimit", "NNodes",   "NodeList", "ReqTRES", "AllocTRES", "TRESUsageInTot"};

/* Slurm's NO_VAL and INFINITE, in 32 bits, begin here. */
#define FIRST_SPECIAL_VALUE INT64_C(0xfffffffe)

struct conversion {
    const struct trace_reader *reader;
    struct memory_table *rows;
    struct arena scratch; /* for one job */
    bool is_sacct;
};

static const struct yaml *member(const struct yaml *node, const char *outer, const char *inner)
{
    return yaml_get(yaml_get(node, outer), inner);
}

/* A text, or the first of a list of texts; "" if there is none. */
static const char *text_of(const struct yaml *node)
{
    if (node && node->kind == YAML_LIST)
        node = node->count > 0 ? node->items : NULL;
    return node && node->kind == YAML_SCALAR && !yaml_is_null(node) ? node->text : "";
}

/* A whole number of 0 or more, or -1 if none is set. */
static int64_t number_of(const struct yaml *node)
{
    int64_t number;

    if (node && node->kind == YAML_MAP) {
        if (strcmp(text_of(yaml_get(node, "set")), "false") == 0 ||
            strcmp(text_of(yaml_get(node, "infinite")), "true") == 0)
            return -1;
        node = yaml_get(node, "number");
    }

    const char *text = text_of(node);
    return take_digits(&text, 1, 18, &number) && !*text ? number : -1;
}

static int64_t number32_of(const struct yaml *node)
{
    int64_t number = number_of(node);

    return number < FIRST_SPECIAL_VALUE ? number : -1;
}

/* A number above 0 with `unit` after it; else "". A time of 0 is one that has not come. */
static const char *spell_positive(struct arena *arena, const struct yaml *node, const char *unit)
{
    int64_t number = number32_of(node);

    return number > 0 ? arena_printf(arena, "%" PRId64 "%s", number, unit) : "";
}

static const char *spell_resources(struct arena *arena, const struct yaml *list)
{
    struct yaml_items items = yaml_as_list(list);
    struct error words = {0};

    for (const struct yaml *item = items.items; item < items.items + items.count; item++) {
        const char *type = text_of(yaml_get(item, "type")), *name = text_of(yaml_get(item, "name"));
        int64_t count = number_of(yaml_get(item, "count"));

        if (count >= 0)
            error_append(&words, "%s%.60s%s%.60s=%" PRId64 "%s", *words.text ? "," : "", type,
                         *name ? "/" : "", name, count, strcmp(type, "mem") == 0 ? "M" : "");
    }
    return arena_string(arena, words.text);
}

static const char *spell_id(struct arena *arena, const struct yaml *job)
{
    int64_t array = number32_of(member(job, "array", "job_id"));
    int64_t task = number32_of(member(job, "array", "task_id"));
    int64_t leader = number32_of(member(job, "het", "job_id"));
    int64_t offset = number32_of(member(job, "het", "job_offset"));

    if (array > 0 && task >= 0)
        return arena_printf(arena, "%" PRId64 "_%" PRId64, array, task);
    if (leader > 0 && offset >= 0)
        return arena_printf(arena, "%" PRId64 "+%" PRId64, leader, offset);
    return text_of(yaml_get(job, "job_id"));
}

/* The flags for a requeue or a resize come after the base state, and sacct -P shows them instead.
 */
static const char *state_of(const struct yaml *job)
{
    struct yaml_items flags = yaml_as_list(member(job, "state", "current"));

    for (uint32_t i = 1; i < flags.count; i++)
        if (value_after_word(text_of(&flags.items[i]), "REQUEUE") ||
            value_is_word(text_of(&flags.items[i]), "RESIZING"))
            return text_of(&flags.items[i]);
    return text_of(flags.count > 0 ? flags.items : NULL);
}

/* Only a step that has a reading of its GPUs needs a row. */
static void add_steps(struct conversion *conversion, const struct yaml *job, const char **job_cells)
{
    struct yaml_items steps = yaml_as_list(yaml_get(job, "steps"));
    struct arena *arena = &conversion->scratch;
    int64_t busy_mgpus;

    for (uint32_t i = 0; i < steps.count; i++) {
        const struct yaml *step = &steps.items[i];
        const char *cells[COLUMN_COUNT] = {
            [COLUMN_CLUSTER] = job_cells[COLUMN_CLUSTER],
            [COLUMN_USAGE] =
                spell_resources(arena, yaml_get(member(step, "tres", "requested"), "total"))};

        if (!tres_busy_gpus(cells[COLUMN_USAGE], &busy_mgpus))
            continue;
        cells[COLUMN_ID] = arena_printf(arena, "%s.%" PRIu32, job_cells[COLUMN_ID], i);
        cells[COLUMN_START] = spell_positive(arena, member(step, "time", "start"), "");
        cells[COLUMN_END] = spell_positive(arena, member(step, "time", "end"), "");
        memory_table_add(conversion->rows, step->place, cells);
    }
}

static void add_job(struct conversion *conversion, const struct yaml *job)
{
    struct arena *arena = &conversion->scratch;
    const char *limit = spell_positive(arena, member(job, "time", "limit"), "m");
    const char *user = text_of(yaml_get(job, "user"));
    const char *cells[COLUMN_COUNT] = {
        [COLUMN_ID] = spell_id(arena, job),
        [COLUMN_RAW_ID] = text_of(yaml_get(job, "job_id")),
        [COLUMN_NAME] = text_of(yaml_get(job, "name")),
        [COLUMN_CLUSTER] = text_of(yaml_get(job, "cluster")),
        [COLUMN_USER] = *user ? user : text_of(member(job, "association", "user")),
        [COLUMN_GROUP] = text_of(yaml_get(job, "group")),
        [COLUMN_ACCOUNT] = text_of(yaml_get(job, "account")),
        [COLUMN_PARTITION] = text_of(yaml_get(job, "partition")),
        [COLUMN_QOS] = text_of(yaml_get(job, "qos")),
        [COLUMN_PRIORITY] = spell_positive(arena, yaml_get(job, "priority"), ""),
        [COLUMN_STATE] = state_of(job),
        [COLUMN_SUBMIT] = spell_positive(arena, member(job, "time", "submission"), ""),
        [COLUMN_ELIGIBLE] = spell_positive(arena, member(job, "time", "eligible"), ""),
        [COLUMN_START] = spell_positive(arena, member(job, "time", "start"), ""),
        [COLUMN_END] = spell_positive(arena, member(job, "time", "end"), ""),
        [COLUMN_LIMIT] = *limit ? limit : "UNLIMITED",
        [COLUMN_NODE_COUNT] = spell_positive(arena, yaml_get(job, "allocation_nodes"), ""),
        [COLUMN_NODES] = text_of(yaml_get(job, "nodes")),
        [COLUMN_REQUESTED] = spell_resources(arena, member(job, "tres", "requested")),
        [COLUMN_ALLOCATED] = spell_resources(arena, member(job, "tres", "allocated")),
    };

    memory_table_add(conversion->rows, job->place, cells);
    add_steps(conversion, job, cells);
    arena_free(arena);
}

static void warn_of_faults(const struct conversion *conversion, const struct yaml *document)
{
    uint32_t errors = yaml_as_list(yaml_get(document, "errors")).count;

    if (errors > 0)
        reader_note(conversion->reader, true,
                    "sacct reported %" PRIu32 " error%s under \"errors\", so jobs may be missing",
                    errors, errors == 1 ? "" : "s");
}

static bool take_record(void *context, const struct file_record *record, struct error *error)
{
    struct conversion *conversion = context;
    const struct yaml *node = record->node;

    if (yaml_get(node, "job_id") && member(node, "time", "submission") && yaml_get(node, "tres")) {
        conversion->is_sacct = true;
        add_job(conversion, node);
    } else if (!record->list && (conversion->is_sacct || member(node, "meta", "plugin"))) {
        warn_of_faults(conversion, node);
    } else {
        return error_at(
            error, node->place,
            "a trace is a table or the output of sacct --json, and this is JSON of "
            "another kind; export it as CSV, one job a row, or give a site's own export "
            "to `quotasim init --from`");
    }
    return true;
}

bool sacct_json_read(const struct trace_reader *reader, const char *path, struct memory_table *rows,
                     struct error *error)
{
    struct conversion conversion = {.reader = reader, .rows = rows};

    memory_table_add_columns(rows, headings);

    bool is_read = records_read(path, WORDS("jobs"), take_record, &conversion, error);
    if (!conversion.is_sacct && path_is_pipe(path))
        return error_at(error, (struct place){.file = path},
                        "this JSON lists no jobs of sacct, and only those can be read from a pipe. "
                        "A site's export is read more than once, so save it as a file");
    if (!is_read)
        return false;
    return conversion.is_sacct ||
           error_at(error, (struct place){.file = path},
                    "this is JSON that lists no jobs; export them with sacct -a -D --json, and a "
                    "start such as -S 2026-03-01");
}
