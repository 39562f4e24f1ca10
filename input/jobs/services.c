/* A job that has `replicas` stands for a whole service. It is made like any other job, so `count`,
 * `arrivals`, traces, draws and module defaults all work for it. When an entry's jobs are complete,
 * each such job is replaced here by one ordinary job for each of its replicas.
 *
 * The value of JOB_REPLICAS is a fixed number, or FIRST_SCALER less a place in `scalers`.
 */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/zone.h"
#include "input/jobs/builder.h"
#include "input/replicas/load_file.h"
#include "input/run_size.h"

#define FIRST_SCALER (-1)

/* The current service, and working space that is kept from one service to the next. */
struct service_expansion {
    struct builder *builder;
    const struct entry *entry;
    struct job whole;            /* the job that stands for the service */
    const struct scaler *scaler; /* NULL for a fixed number */
    struct scaling_rule rule;
    int64_t length_s; /* of the part of its life that lies within the scenario */
    point_list points;
    struct scaling_history history;
    VEC(size_t) alive; /* the places of its replicas in the table, the newest last */
    bool has_warned_of_file, has_warned_of_overload;
};

bool services_read_replicas(struct builder *builder, const struct yaml *node, int64_t *value,
                            struct error *error)
{
    struct scaler scaler;

    if (node->kind == YAML_SCALAR)
        return field_whole(node, 0, MAX_REPLICAS, value, error);
    if (!scaler_read(builder->load, node, &builder->scratch, &scaler, error))
        return false;
    *value = FIRST_SCALER - (int64_t)builder->scalers.count;
    vec_push(&builder->scalers, scaler);
    return true;
}

static const struct scaler *scaler_of(const struct builder *builder, int64_t value)
{
    return value <= FIRST_SCALER ? &builder->scalers.items[FIRST_SCALER - value] : NULL;
}

int64_t services_first_date(const struct builder *builder, const struct entry *entry)
{
    const struct scaler *scaler =
        scaler_of(builder, entry_distribution(entry, JOB_REPLICAS, 0).center);

    if (!scaler || !scaler->curve.is_dated || entry->values.given & KEY_BIT(JOB_SUBMIT))
        return NEVER_S;
    return job_time(scaler->curve.points[0].at_s, true);
}

/* Make a job the current service. It returns false if the job is not a service. */
static bool take(struct service_expansion *expansion, struct job job)
{
    struct builder *builder = expansion->builder;
    int64_t end_s = min64(builder->load->scenario->duration_s, MAX_TIME_S);
    struct job_values values;

    requests_get(&builder->store->requests, job.spec, &values);
    if (!job_values_have(&values, JOB_REPLICAS))
        return false;
    expansion->whole = job;
    expansion->length_s = max64(min64(job.duration_s, end_s - job.submit_s), 1);
    expansion->scaler = scaler_of(builder, values.of[JOB_REPLICAS]);
    expansion->rule = expansion->scaler ? expansion->scaler->rule : (struct scaling_rule){0};
    expansion->points.count = 0;
    if (!expansion->scaler)
        vec_push(&expansion->points, (struct curve_point){0, values.of[JOB_REPLICAS] * PPM});
    return true;
}

static struct interval unix_span(const struct service_expansion *expansion)
{
    int64_t from_s = expansion->builder->load->scenario->start_unix_s + expansion->whole.submit_s;

    return (struct interval){from_s, from_s + expansion->length_s};
}

/* Work out the history of the current service. */
static bool scale(struct service_expansion *expansion, int64_t *steps, struct error *error)
{
    const struct entry *entry = expansion->entry;

    if (expansion->scaler &&
        !curve_sample(&expansion->scaler->curve, unix_span(expansion), steps, &expansion->points))
        return error_input(error, "the services' loads and schedules have more than 5 million "
                                  "steps in all, which is the limit; use longer steps, or shorten "
                                  "the services or the run");
    scaler_apply(&expansion->rule, &expansion->points,
                 entry_scales_replicas(entry) ? entry->scale_ppm : PPM, expansion->length_s,
                 &expansion->history);
    return expansion->rule.max > 0 || expansion->history.most_needed <= MAX_REPLICAS ||
           error_input(error,
                       "the service would have %" PRId64 " replicas, and the limit is 1 million; "
                       "lower its load or its scale, or give it a `max`",
                       expansion->history.most_needed);
}

static int64_t count_replicas(const struct scaling_history *history)
{
    int64_t count = 0, before = 0;

    for (size_t i = 0; i < history->steps.count; i++) {
        count += max64(history->steps.items[i].replicas - before, 0);
        before = history->steps.items[i].replicas;
    }
    return count;
}

/* A file that covers only a part of the service's life gets a warning, and one that covers none of
 * it is an error.
 */
static bool check_file(struct service_expansion *expansion, struct error *error)
{
    const struct scaler *scaler = expansion->scaler;
    struct load *load = expansion->builder->load;

    if (!scaler || !scaler->path || scaler->curve.period_s > 0)
        return true;

    struct interval life =
        scaler->curve.is_dated ? unix_span(expansion) : (struct interval){0, expansion->length_s};
    int64_t covered_s = interval_overlap_s(life, load_file_span(&scaler->curve));
    if (covered_s == 0 && scaler->curve.is_dated)
        return error_input(
            error,
            "the service lives from %s, and %s has no row for that time, as it begins at %s; "
            "change the scenario's `start` or the service's `submit`, or set `repeat: true`",
            date_rfc3339(load->scenario->zone, life.from_s).text, scaler->path,
            date_rfc3339(load->scenario->zone, scaler->curve.points[0].at_s).text);
    if (covered_s < expansion->length_s && !expansion->has_warned_of_file) {
        expansion->has_warned_of_file = true;
        load_note(load, true,
                  "%s covers only %g%% of the service's life; the load of its first row holds "
                  "before that, and the load of its last row after it. `repeat: true` repeats it",
                  scaler->path, floor(1000 * (double)covered_s / (double)expansion->length_s) / 10);
    }
    return true;
}

/* Check the limits for all of an entry's services before any replica is made. */
static bool check_services(struct service_expansion *expansion, const job_list *wholes,
                           struct error *error)
{
    struct builder *builder = expansion->builder;
    int64_t steps = builder->scaling_steps, job_count = (int64_t)builder->job_count;

    for (size_t i = 0; i < wholes->count; i++) {
        if (!take(expansion, wholes->items[i]))
            continue;
        if (!scale(expansion, &steps, error) || !check_file(expansion, error))
            return false;
        job_count += count_replicas(&expansion->history) - 1;
        if (!builder_check_count((double)job_count, error))
            return false;
    }
    builder->job_count = (size_t)job_count;
    return run_size_check_memory((struct run_size){.jobs = (double)job_count}, error);
}

/* The load is shared equally among the replicas. A steady memory reading of the entry is kept. */
static uint32_t add_load_profile(struct service_expansion *expansion)
{
    struct job_store *store = expansion->builder->store;
    const struct profile *own = &store->profiles.items[expansion->whole.profile];
    struct reading reading = {0, own->count == 1 ? own->steps->reading.memory_ppm : NO_READING};
    struct profile_step *steps =
        arena_alloc(&store->arena, expansion->history.steps.count, sizeof *steps);
    size_t count = 0;

    if (expansion->entry->values.given & KEY_BIT(JOB_UTILIZATION) &&
        own->steps->reading.gpu_ppm != NO_READING)
        load_note(expansion->builder->load, true,
                  "the `utilization` of a service that has a `load` is not used, as the load "
                  "decides how busy its replicas are");
    for (size_t i = 0; i < expansion->history.steps.count; i++) {
        struct scaling_step step = expansion->history.steps.items[i];
        int64_t replicas = max64(step.replicas, 1);

        reading.gpu_ppm = (int32_t)min64((step.load_ppm + replicas / 2) / replicas, PPM);
        if (count == 0 || steps[count - 1].reading.gpu_ppm != reading.gpu_ppm)
            steps[count++] = (struct profile_step){.from_s = step.at_s, .reading = reading};
    }
    vec_push(&store->profiles, profile_make(steps, count, 0));
    return (uint32_t)store->profiles.count - 1;
}

/* A new replica lives to the service's end, unless a later step removes it. The newest replicas are
 * removed first.
 */
static bool add_replicas(struct service_expansion *expansion, const char *name,
                         struct service *service)
{
    struct job_store *store = expansion->builder->store;
    struct job replica = expansion->whole;
    size_t name_length = strlen(name);

    if (expansion->rule.kind == SCALING_LOAD)
        replica.profile = add_load_profile(expansion);
    expansion->alive.count = 0;
    for (size_t i = 0; i < expansion->history.steps.count; i++) {
        struct scaling_step step = expansion->history.steps.items[i];

        replica.submit_s = service->submit_s + step.at_s;
        replica.duration_s = (uint32_t)(service->duration_s - step.at_s);
        while (expansion->alive.count > (size_t)step.replicas)
            store->jobs.items[expansion->alive.items[--expansion->alive.count]].duration_s -=
                replica.duration_s;
        while (expansion->alive.count < (size_t)step.replicas) {
            replica.name = job_store_add_name(store, name, name_length, ++service->job_count);
            if (replica.name == NO_ID)
                return false;
            vec_push(&expansion->alive, store->jobs.count);
            vec_push(&store->jobs, replica);
        }
        replica.input_order = NO_ID; /* a trace's recorded start is that of the first replicas */
    }
    return true;
}

static void warn_of_overload(struct service_expansion *expansion, const char *name)
{
    const struct scaling_history *history = &expansion->history;

    if (history->overloaded_s == 0 || expansion->has_warned_of_overload)
        return;
    expansion->has_warned_of_overload = true;
    load_note(expansion->builder->load, true,
              "service \"%s\" needs up to %" PRId64 " replicas, and its `max` is %" PRId64
              "; for %.3g%% of its life it cannot meet its %s",
              name, history->most_needed, expansion->rule.max,
              100 * (double)history->overloaded_s / (double)expansion->length_s,
              scaling_names[expansion->rule.kind]);
}

static bool add_service(struct service_expansion *expansion, struct error *error)
{
    struct job_store *store = expansion->builder->store;
    struct service service = {.name = expansion->whole.name,
                              .spec = expansion->whole.spec,
                              .first_order = (uint32_t)store->jobs.count,
                              .submit_s = expansion->whole.submit_s,
                              .duration_s = expansion->whole.duration_s,
                              .rule = expansion->rule};

    if (!scale(expansion, &expansion->builder->scaling_steps, error))
        return false;
    service.capped_s = expansion->history.capped_s;
    if (service.name == NO_ID)
        service.name = job_store_add_name(store, "service", strlen("service"),
                                          (uint32_t)store->services.count + 1);
    if (service.name == NO_ID)
        return builder_refuse_names(error);

    char *name = memory_copy_text(store->names.items + service.name);
    bool ok = add_replicas(expansion, name, &service) || builder_refuse_names(error);

    warn_of_overload(expansion, name);
    vec_push(&store->services, service);
    free(name);
    return ok;
}

bool services_expand(struct builder *builder, const struct entry *entry, size_t first_job,
                     struct error *error)
{
    job_list *jobs = &builder->store->jobs, wholes = {0};
    struct service_expansion expansion = {.builder = builder, .entry = entry};

    if (!entry->has_replicas)
        return true;
    for (size_t i = first_job; i < jobs->count; i++)
        vec_push(&wholes, jobs->items[i]);
    jobs->count -= wholes.count;

    bool ok = check_services(&expansion, &wholes, error);
    for (size_t i = 0; ok && i < wholes.count; i++)
        if (take(&expansion, wholes.items[i]))
            ok = add_service(&expansion, error);
        else
            vec_push(jobs, wholes.items[i]);
    free(wholes.items);
    free(expansion.points.items);
    free(expansion.history.steps.items);
    free(expansion.alive.items);
    return ok;
}
