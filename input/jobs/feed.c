/* The way into the job table for the rows of one `workloads` entry. A row gives some keys. The feed
 * takes the rest from its entry, drawing those that are drawn, and deals with `count`, `scale`,
 * names, utilization and order.
 */
#include "base/zone.h"
#include "input/jobs/builder.h"
#include "input/jobs/specs.h"

void job_feed_start(struct job_feed *feed, struct builder *builder, const struct entry *entry,
                    job_list *jobs)
{
    *feed = (struct job_feed){.builder = builder, .entry = entry, .jobs = jobs, .limit = INT64_MAX};
    feed->defaults = job_values_unpack(entry->values);
    feed->may_repeat = job_values_have(&feed->defaults, JOB_COUNT) ||
                       (entry->scale_ppm != PPM && entry_scales_count(entry));
}

bool job_feed_parse(struct job_feed *feed, enum job_field key, const char *text, int64_t *value,
                    struct error *error)
{
    return job_value_parse(&feed->builder->store->terms, feed->builder->load, key, text, value,
                           error);
}

bool job_feed_has_default(const struct job_feed *feed, enum job_field key)
{
    job_keys by_module = feed->builder->modules->given & (TABLE_DEFAULT_KEYS | HOST_KEYS);

    return job_keys_have(by_module | feed->defaults.given, key);
}

OUT_OF_LINE static struct random *stream(struct job_feed *feed, enum job_field key)
{
    if (!(feed->started & KEY_BIT(key))) {
        feed->streams[key] = random_start(seed_with_name(feed->entry->seed, job_key_names[key]));
        feed->started |= KEY_BIT(key);
        feed->builder->store->uses_seed = true;
    }
    return &feed->streams[key];
}

static int64_t draw(struct job_feed *feed, enum job_field key, const struct distribution *from)
{
    if (from->kind == DISTRIBUTION_CONSTANT)
        return from->center;

    int64_t value = distribution_draw(from, stream(feed, key));
    /* Above one GPU there are no fractions. */
    if (key == JOB_GPUS && from->kind != DISTRIBUTION_CHOICE && value > GPU_MGPUS)
        value = min64(value + GPU_MGPUS / 2, from->max) / GPU_MGPUS * GPU_MGPUS;
    return value;
}

int64_t job_feed_draw(struct job_feed *feed, enum job_field key, int64_t otherwise)
{
    const struct entry *entry = feed->entry;

    if (entry->drawn & KEY_BIT(key))
        return draw(feed, key, &entry->draws[feed->defaults.of[key]]);
    return job_values_or(&feed->defaults, key, otherwise);
}

/* To the row's own values add the entry's, then those of its module that belong in the table. */
static void gather(struct job_feed *feed, struct job_values *values)
{
    const struct builder *builder = feed->builder;
    const struct entry *entry = feed->entry;
    job_keys taken = job_keys_inherited(values->given, feed->defaults.given & ~KEY_BIT(JOB_COUNT));
    job_keys left;

    values->given |= taken;
    for (left = taken & ~entry->drawn; left; left &= left - 1)
        values->of[job_keys_first(left)] = feed->defaults.of[job_keys_first(left)];
    for (left = taken & entry->drawn; left; left &= left - 1)
        values->of[job_keys_first(left)] = job_feed_draw(feed, job_keys_first(left), 0);
    if (builder->modules->table_defaults.count == 0)
        return;

    const struct job_values *defaults = modules_defaults(builder->modules, values);
    for (left = defaults->given & TABLE_DEFAULT_KEYS & ~values->given; left; left &= left - 1) {
        enum job_field key = job_keys_first(left);

        job_values_set(values, key, draw(feed, key, &builder->table_defaults[defaults->of[key]]));
    }
}

/* NO_ID on failure. */
OUT_OF_LINE static uint32_t add_request(struct builder *builder, struct job_row *row,
                                        struct error *error)
{
    struct job_store *store = builder->store;

    if (specs_check(builder->load, builder->modules, store, &row->values, error))
        return requests_add(&store->requests, &row->values, row->place);
    store->has_refused_request = true;
    row->faulty_key = job_size_key(row->values.given);
    return NO_ID;
}

OUT_OF_LINE static bool refuse_submit(const struct scenario *scenario, int64_t at_s,
                                      struct error *error)
{
    return error_input(error, "submit: %s is %s the scenario's start, %s; %s",
                       date_rfc3339(scenario->zone, scenario->start_unix_s + at_s).text,
                       at_s < 0 ? "before" : "over 100 years after",
                       date_rfc3339(scenario->zone, scenario->start_unix_s).text,
                       at_s < 0 ? "move `start` earlier, or pick a trace's rows with `from`"
                                : "correct whichever is wrong");
}

bool builder_settle_submit(const struct builder *builder, int64_t *submit, struct error *error)
{
    const struct scenario *scenario = builder->load->scenario;
    int64_t at_s = job_time_from_start_s(*submit, scenario->start_unix_s);

    if (at_s < 0 || at_s > MAX_TIME_S)
        return refuse_submit(scenario, at_s, error);
    *submit = at_s;
    return true;
}

bool builder_check_count(double job_count, struct error *error)
{
    return job_count <= MAX_JOBS ||
           error_input(error, "that makes more than 100 million jobs, which is the limit; lower "
                              "the count, rate or scale, or shorten the run");
}

bool builder_refuse_names(struct error *error)
{
    return error_input(error, "the jobs' names take more than 4 GiB; shorten them");
}

/* `own` is the keys that the row itself gave. `turn` counts a row's jobs from 1, and is 0 for one
 * that stands alone.
 */
static bool name_job(struct job_feed *feed, const struct job_row *row, job_keys own, uint32_t turn,
                     struct job *job, struct error *error)
{
    struct job_store *store = feed->builder->store;
    struct intern_key stem = {row->name, row->name_length, 0};

    if (!row->name) {
        if (!job_values_have(&row->values, JOB_NAME))
            return true;
        stem = store->terms.names.keys.items[row->values.of[JOB_NAME]];
        if (!job_keys_have(own, JOB_NAME) && feed->entry->kind != ENTRY_LISTED)
            turn = ++feed->numbered;
    }
    job->name = job_store_add_name(store, stem.bytes, stem.length, turn);
    return job->name != NO_ID || builder_refuse_names(error);
}

static uint32_t find_profile(struct job_feed *feed, const struct job_row *row,
                             const struct job *job)
{
    struct builder *builder = feed->builder;
    int64_t value = job_values_or(&row->values, JOB_UTILIZATION, NO_READING);

    if (!utilization_varies(builder->utilization, value))
        return utilization_shared_profile(builder->utilization, value);

    int64_t quota = job_values_or(&row->values, JOB_QUOTA, NO_ID);
    struct job_identity identity =
        job_row_identity(row, job->name == NO_ID ? NULL : builder->store->names.items + job->name,
                         quota == NO_ID ? "" : builder->load->quota_names.keys.items[quota].bytes);
    return utilization_own_profile(builder->utilization, value, &identity,
                                   stream(feed, JOB_UTILIZATION));
}

static void keep_job(struct job_feed *feed, const struct job_row *row, struct job *job)
{
    struct builder *builder = feed->builder;

    if (row->recorded_start != NO_TIME_S) {
        job->input_order = (uint32_t)builder->store->recorded_starts.count;
        vec_push(&builder->store->recorded_starts, row->recorded_start - row->lost_time_s);
    }
    if (job_time_is_dated(job->submit_s))
        builder->earliest = min64(builder->earliest, job->submit_s);
    vec_push(feed->jobs, *job);
}

/* A job that was running when the replay began has used a part of its time limit. */
OUT_OF_LINE static void shorten_limit(const struct job_feed *feed, struct job_row *row)
{
    const struct job_values *defaults = modules_defaults(feed->builder->modules, &row->values);
    int64_t limit_s =
        job_values_or(&row->values, JOB_MAX_RUNTIME, job_values_or(defaults, JOB_MAX_RUNTIME, 0));

    if (limit_s > 0)
        job_values_set(&row->values, JOB_MAX_RUNTIME, max64(limit_s - row->held_s, 1));
}

static bool add_job(struct job_feed *feed, struct job_row *row, uint32_t turn, struct error *error)
{
    struct builder *builder = feed->builder;
    struct job_values *values = &row->values;
    job_keys own = values->given;
    int64_t own_limit_s = job_values_or(values, JOB_MAX_RUNTIME, 0);

    gather(feed, values);
    if (row->held_s > 0)
        shorten_limit(feed, row);
    if (!job_values_have(values, JOB_DURATION))
        return job_row_lacks_duration(row, error);

    struct job job = {.submit_s = job_values_or(values, JOB_SUBMIT, 0),
                      .duration_s = (uint32_t)values->of[JOB_DURATION],
                      .spec = requests_find(&builder->store->requests, values),
                      .name = NO_ID,
                      .user = (uint32_t)job_values_or(values, JOB_USER, NO_ID),
                      .input_order = NO_ID};
    if (builder->load->has_start && !builder_settle_submit(builder, &job.submit_s, error)) {
        row->faulty_key = JOB_SUBMIT;
        return false;
    }
    if ((job.spec == NO_ID && (job.spec = add_request(builder, row, error)) == NO_ID) ||
        !name_job(feed, row, own, turn, &job, error))
        return false;
    job.profile = find_profile(feed, row, &job);
    keep_job(feed, row, &job);
    values->given = own;
    values->of[JOB_MAX_RUNTIME] = own_limit_s;
    builder->job_count++;
    feed->limit--;
    return true;
}

/* A fractional part is the probability of one more job. */
static int64_t scale_count(struct job_feed *feed, int64_t count)
{
    if (feed->entry->scale_ppm == PPM || !entry_scales_count(feed->entry))
        return count;

    int128 scaled_ppm = (int128)count * feed->entry->scale_ppm;
    int64_t fraction_ppm = (int64_t)(scaled_ppm % PPM);
    return (int64_t)(scaled_ppm / PPM) +
           (fraction_ppm > 0 && (int64_t)random_below(stream(feed, JOB_COUNT), PPM) < fraction_ppm);
}

/* Add all of a row's jobs. After a failure, none of them is left in the table. */
OUT_OF_LINE static bool add_several(struct job_feed *feed, struct job_row *row, struct error *error)
{
    struct builder *builder = feed->builder;
    int64_t written = job_values_have(&row->values, JOB_COUNT) ? row->values.of[JOB_COUNT]
                                                               : job_feed_draw(feed, JOB_COUNT, 1);
    int64_t count = min64(scale_count(feed, written), feed->limit);

    if (!builder_check_count((double)((int64_t)builder->job_count + count), error))
        return false;
    for (uint32_t added = 0; added < count; added++) {
        if (!add_job(feed, row, written > 1 || count > 1 ? added + 1 : 0, error)) {
            feed->jobs->count -= added;
            builder->job_count -= added;
            return false;
        }
    }
    return true;
}

bool job_feed_add(struct job_feed *feed, struct job_row *row, struct error *error)
{
    bool is_one = !feed->may_repeat && !job_values_have(&row->values, JOB_COUNT) &&
                  feed->builder->job_count < MAX_JOBS;

    row->faulty_key = JOB_COUNT;
    return is_one ? add_job(feed, row, 0, error) : add_several(feed, row, error);
}
