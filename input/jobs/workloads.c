/* There are three passes over the entries. The first reads them and their traces, which settles the
 * start. The second estimates the number of jobs, so that too many are refused before any is made.
 * The third makes the jobs, in input order.
 */
#include "input/jobs/workloads.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "input/jobs/builder.h"
#include "input/run_size.h"

static bool read_table_defaults(struct builder *builder, struct error *error)
{
    const struct modules *modules = builder->modules;

    builder->table_defaults = arena_alloc(&builder->scratch, modules->table_defaults.count,
                                          sizeof *builder->table_defaults);
    for (size_t i = 0; i < modules->table_defaults.count; i++)
        if (!entry_read_key(builder, modules->table_defaults.items[i].key,
                            modules->table_defaults.items[i].node, &builder->table_defaults[i],
                            error))
            return false;
    return true;
}

static void note_earliest(struct builder *builder, const struct entry *entry)
{
    struct distribution submit = entry_distribution(entry, JOB_SUBMIT, 0);

    builder->earliest = min64(builder->earliest, services_first_date(builder, entry));
    if (job_time_is_dated(submit.min))
        builder->earliest = min64(builder->earliest, submit.min);
    for (size_t i = 0; i < submit.choice_count; i++)
        if (job_time_is_dated(submit.choices[i].value))
            builder->earliest = min64(builder->earliest, submit.choices[i].value);
}

static bool read_trace(struct builder *builder, struct entry *entry, struct error *error)
{
    struct job_feed feed;

    builder->store->has_trace = true;
    job_feed_start(&feed, builder, entry, &entry->replayed);
    return replayed_read(builder->load, entry->map, &feed, error);
}

static bool read_entries(struct builder *builder, struct yaml_items list, struct entry *entries,
                         struct error *error)
{
    struct load *load = builder->load;

    for (uint32_t i = 0; i < list.count; i++)
        if (!entry_read(builder, &list.items[i], &entries[i], error))
            return false;
    for (struct entry *entry = entries; entry < entries + list.count; entry++)
        if (entry->kind != ENTRY_REPLAYED)
            note_earliest(builder, entry);
        else if (!read_trace(builder, entry, error))
            return false;
    if (!load->has_start && builder->earliest != NEVER_S)
        load->scenario->start_unix_s = builder->earliest - DATED_S;
    load->has_start = true;
    builder->store->start_unix_s = load->scenario->start_unix_s;
    return true;
}

static struct place place_of_key(const struct entry *entry, const char *key)
{
    const struct yaml *node = yaml_get(entry->map, key);

    return (node ? node : entry->map)->place;
}

static bool entry_failed(const struct entry *entry, const char *key, struct error *error)
{
    return error_at(error, place_of_key(entry, key), "%s", error->text);
}

static bool read_arrivals(struct builder *builder, struct entry *entry, struct error *error)
{
    struct job_feed feed;

    job_feed_start(&feed, builder, entry, NULL);
    int64_t begin = job_feed_draw(&feed, JOB_SUBMIT, 0);

    if (!builder_settle_submit(builder, &begin, error))
        return entry_failed(entry, "submit", error);
    entry->arrivals = arena_alloc(&builder->scratch, 1, sizeof *entry->arrivals);
    if (!arrivals_read(builder->load, yaml_get(entry->map, "arrivals"), begin,
                       (double)entry->scale_ppm / PPM, seed_with_name(entry->seed, "arrivals"),
                       entry->arrivals, error))
        return false;
    builder->store->uses_seed |= arrivals_have_rate(entry->arrivals);
    return true;
}

/* The expected number of jobs of a listed entry, or of one arrival. */
static double expected_each(const struct entry *entry)
{
    struct distribution count = entry_distribution(entry, JOB_COUNT, 1);

    return distribution_mean(&count) *
           (entry_scales_count(entry) ? (double)entry->scale_ppm / PPM : 1);
}

static double expected_jobs(const struct entry *entry)
{
    double each = expected_each(entry);

    if (entry->kind == ENTRY_REPLAYED)
        return (double)entry->replayed.count * (double)entry->scale_ppm / PPM;
    if (entry->kind == ENTRY_LISTED || each == 0)
        return each;

    /* An arrival that brings no job takes as long as one that does. */
    double enough = fmin((double)entry->arrivals->limit / each, (MAX_JOBS + 1) / fmax(each, 1));
    return fmin(arrivals_expected(entry->arrivals, enough), enough) * fmax(each, 1);
}

/* Add an entry's jobs, of which expected_jobs gave `expected`, to the size of the run. */
static void add_to_size(const struct entry *entry, double expected, struct run_size *size)
{
    const struct yaml *name = yaml_get(entry->map, "name");
    double jobs = expected * (entry->arrivals ? fmin(expected_each(entry), 1) : 1);

    size->jobs += jobs;
    if (entry->kind != ENTRY_REPLAYED && name && name->kind == YAML_SCALAR)
        size->name_bytes += jobs * (double)strlen(name->text);
    if (entry->kind == ENTRY_LISTED && !(entry->drawn & KEY_BIT(JOB_SUBMIT)))
        size->queued = fmax(size->queued, jobs);
}

static bool estimate_jobs(struct builder *builder, struct entry *entries, uint32_t count,
                          struct error *error)
{
    double total = 0, hours = 0;
    struct run_size size = {0};

    for (struct entry *entry = entries; entry < entries + count; entry++) {
        if (entry->kind == ENTRY_GENERATED && !read_arrivals(builder, entry, error))
            return false;
        if (entry->arrivals &&
            !arrivals_check_size(entry->arrivals, expected_each(entry), &hours, error))
            return entry_failed(entry, "arrivals", error);
    }
    for (struct entry *entry = entries; entry < entries + count; entry++) {
        double expected = expected_jobs(entry);

        add_to_size(entry, expected, &size);
        if (!builder_check_count(total += expected, error) || !run_size_check_memory(size, error))
            return entry_failed(entry, entry->arrivals ? "arrivals" : "count", error);
    }
    return true;
}

static bool add_replayed(struct builder *builder, struct entry *entry, struct error *error)
{
    job_list *all = &builder->store->jobs, *own = &entry->replayed;

    for (size_t i = 0; i < own->count; i++)
        if (!builder_settle_submit(builder, &own->items[i].submit_s, error))
            return entry_failed(entry, "trace", error);
    if (!scale_replayed(builder, entry, error))
        return entry_failed(entry, "scale", error);
    if (all->count == 0 && own->count > 0) {
        job_list empty = *all;

        *all = *own;
        *own = empty;
    }
    for (size_t i = 0; i < own->count; i++)
        vec_push(all, own->items[i]);
    free(own->items);
    *own = (job_list){0};
    return true;
}

static bool add_row(struct job_feed *feed, struct job_row *row, struct error *error)
{
    return job_feed_add(feed, row, error) ||
           entry_failed(feed->entry, job_key_names[row->faulty_key], error);
}

static bool add_generated(struct job_feed *feed, struct job_row *row, struct error *error)
{
    struct arrivals *arrivals = feed->entry->arrivals;
    int64_t at_s;

    feed->limit = expected_each(feed->entry) > 0 ? arrivals->limit : 0;
    while (feed->limit > 0 && (at_s = arrivals_next_s(arrivals)) != NEVER_S) {
        job_values_set(&row->values, JOB_SUBMIT, at_s);
        if (!add_row(feed, row, error))
            return false;
    }
    if (feed->limit > 0 && arrivals->span.to_s > MAX_TIME_S)
        return field_error(error, yaml_get(feed->entry->map, "arrivals"),
                           "only %" PRId64 " of its %" PRId64
                           " jobs arrive within 100 years, which "
                           "is the longest run; lower the `limit`, or add an `until`",
                           arrivals->limit - feed->limit, arrivals->limit);
    return true;
}

static bool check_submit(struct builder *builder, const struct entry *entry, struct error *error)
{
    struct distribution submit = entry_distribution(entry, JOB_SUBMIT, 0);

    return (builder_settle_submit(builder, &submit.min, error) &&
            builder_settle_submit(builder, &submit.max, error)) ||
           entry_failed(entry, "submit", error);
}

static bool add_entry(struct builder *builder, struct entry *entry, struct error *error)
{
    struct job_row row = {
        .recorded_start = NO_TIME_S,
        .recorded_end = NO_TIME_S,
        .place = place_of_key(entry, job_key_names[job_size_key(entry->values.given)])};
    struct job_feed feed;

    if (entry->kind == ENTRY_REPLAYED)
        return add_replayed(builder, entry, error);
    job_feed_start(&feed, builder, entry, &builder->store->jobs);
    if (entry->arrivals)
        return add_generated(&feed, &row, error);
    return check_submit(builder, entry, error) && add_row(&feed, &row, error);
}

static bool build(struct builder *builder, struct yaml_items list, struct entry *entries,
                  struct error *error)
{
    if (!read_table_defaults(builder, error) || !read_entries(builder, list, entries, error) ||
        !estimate_jobs(builder, entries, list.count, error))
        return false;
    for (struct entry *entry = entries; entry < entries + list.count; entry++) {
        size_t first_job = builder->store->jobs.count;

        if (!add_entry(builder, entry, error))
            return false;
        if (!services_expand(builder, entry, first_job, error))
            return entry_failed(entry, "replicas", error);
    }
    utilization_finish(builder->utilization);
    return job_store_seal(builder->store) || builder_refuse_names(error);
}

/* Notes on the jobs go with the table, to every scenario that shares it. */
static void move_notes(struct load *load, size_t first, struct job_store *store)
{
    for (size_t i = first; i < load->notes.count; i++) {
        struct note note = load->notes.items[i];

        note.text = arena_string(&store->arena, note.text);
        vec_push(&store->notes, note);
    }
    load->notes.count = first;
}

struct job_store *workloads_read(struct load *load, const struct modules *modules,
                                 struct series_cache *series, const struct yaml *workloads,
                                 struct error *error)
{
    struct job_store *store = job_store_create();
    struct builder builder = {.load = load,
                              .modules = modules,
                              .store = store,
                              .utilization = utilization_create(load, series, store),
                              .earliest = NEVER_S};
    struct yaml_items list = yaml_as_list(workloads);
    struct entry *entries = memory_zeroed(list.count, sizeof *entries);
    size_t first_note = load->notes.count;
    bool ok = build(&builder, list, entries, error);

    move_notes(load, first_note, store);
    for (uint32_t i = 0; i < list.count; i++)
        free(entries[i].replayed.items);
    free(entries);
    utilization_destroy(builder.utilization);
    intern_free(&builder.labels);
    free(builder.label_uses.items);
    free(builder.scalers.items);
    arena_free(&builder.scratch);
    if (ok)
        return store;
    job_store_destroy(store);
    return NULL;
}
