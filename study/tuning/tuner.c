#include "study/tuning/tuner.h"

#include <string.h>

#include "base/random/random.h"
#include "base/system/stop_signals.h"
#include "model/observer.h"

/* The default budget, in the units of `cost_of`, and its bounds in runs. */
enum { DEFAULT_COST = 60000000, LEAST_DEFAULT_RUNS = 60, MOST_DEFAULT_RUNS = 20000 };

/* A run is stopped once it is this many times as long as the base's, in job time or in steps. */
enum { HOPELESS_JOB_TIMES = 2, HOPELESS_STEP_TIMES = 8, SPARE_STEPS = 100000 };

/* It is also stopped once it has this many times the base's evictions, and the spare ones too. An
 * eviction loop takes few steps for the work that it causes, so the limits above come too late.
 */
enum { HOPELESS_EVICTION_TIMES = 8, SPARE_EVICTIONS_PER_JOB = 10, SPARE_EVICTIONS = 5000 };

enum run_state { RUN_NOT_MADE, RUN_MADE, RUN_FAILED };

struct planned_run {
    struct tuner *tuner;
    struct tuned *tuned;
    uint32_t sample;
    enum run_state state;
    enum run_stop stop;
    uint64_t evictions;  /* so far */
    struct error *error; /* why it failed, for the base alone */
};

struct batch {
    struct tuner *tuner;
    VEC(struct planned_run) runs;
};

static bool is_told_to_stop(const struct tuner *tuner)
{
    return tuner->request.heeds_signals && stop_signals_are_pending(&tuner->stops);
}

struct subject tuner_subject(const struct tuner *tuner, const struct tuned *tuned,
                             struct arena *arena)
{
    struct setting_list own = adjustments_settings((struct setting_list){0}, tuned->changes, arena);

    return subject_with(&tuner->request.subject, own.items, own.count, arena);
}

/* The order of the changes plays no part in the key. */
struct tuned *tuner_find(struct tuner *tuner, struct adjustments changes)
{
    uint64_t key = 0;

    for (const struct adjustment *change = changes.items;
         changes.count > 0 && change < changes.items + changes.count; change++)
        for (size_t i = 0; i < change->setting_count; i++)
            key += seed_with_name(seed_with_name(0, change->settings[i].path),
                                  change->settings[i].value);

    uint32_t id = intern_add(&tuner->keys, &key, sizeof key);
    if (id == tuner->all.count) {
        struct tuned made = {.changes = changes, .number = id};

        vec_push(&tuner->all, arena_copy(&tuner->arena, &made, 1, sizeof made));
    }
    return tuner->all.items[id];
}

static void count_eviction(void *context, const struct event *event)
{
    ((struct planned_run *)context)->evictions += event->kind == EVENT_EVICTED;
}

static bool may_go_on(void *context, struct sim_effort effort)
{
    enum { STEPS_BETWEEN_LOOKS = 4096 };
    struct planned_run *run = context;
    struct run_limit limit = run->tuner->limits[run->sample];

    if (run->evictions > limit.evictions)
        run->stop = STOP_KEPT_EVICTING;
    else if (effort.job_s > limit.effort.job_s || effort.steps > limit.effort.steps)
        run->stop = STOP_TOO_LONG;
    return run->stop == STOP_NONE &&
           (effort.steps % STEPS_BETWEEN_LOOKS != 0 || !is_told_to_stop(run->tuner));
}

/* The base may reject jobs, or wait far less than its trace recorded. So the limit also leaves room
 * for every job to run after its recorded wait.
 */
static struct run_limit limit_of(const struct scenario *scenario, struct sim_effort base,
                                 uint64_t base_evictions)
{
    const int64_t *starts_s = scenario->table.recorded_start_s;
    int64_t asked_s = 0;

    for (uint32_t id = 0; id < scenario->table.count; id++) {
        const struct job *job = scenario_job(scenario, id);

        asked_s += job->duration_s;
        if (starts_s && starts_s[id] > job->submit_s)
            asked_s += 2 * min64(starts_s[id] - job->submit_s, MAX_TIME_S);
    }
    return (struct run_limit){{HOPELESS_STEP_TIMES * base.steps + SPARE_STEPS,
                               HOPELESS_JOB_TIMES * (uint64_t)max64((int64_t)base.job_s, asked_s)},
                              HOPELESS_EVICTION_TIMES * base_evictions +
                                  SPARE_EVICTIONS_PER_JOB * (uint64_t)scenario->table.count +
                                  SPARE_EVICTIONS};
}

static bool make_run(void *context, size_t item)
{
    struct planned_run *planned = &((struct batch *)context)->runs.items[item];
    struct tuner *tuner = planned->tuner;
    const struct tuning_request *request = &tuner->request;
    bool is_base = planned->tuned->number == 0;

    if (!is_base && is_told_to_stop(tuner))
        return false;

    struct arena arena = {0};
    struct subject subject = tuner_subject(tuner, planned->tuned, &arena);
    struct sim_effort effort;
    struct observer observer = {planned, count_eviction, .job = NO_ID};
    struct sim_options options = {.may_go_on = is_base ? NULL : may_go_on,
                                  .context = planned,
                                  .effort = &effort,
                                  .observer = &observer};
    struct sample_run run;
    struct error error;

    if (sample_run(&run, &subject, request->samples[planned->sample], &options, &error)) {
        request->measure(request->context, &run,
                         planned->tuned->figures + planned->sample * request->width);
        planned->state = RUN_MADE;
        if (is_base)
            tuner->limits[planned->sample] = limit_of(&run.part, effort, planned->evictions);
    } else if (is_base) {
        planned->error = memory_zeroed(1, sizeof error);
        *planned->error = error;
    } else if (!is_told_to_stop(tuner)) {
        planned->state = RUN_FAILED;
    }
    simulation_end(&run.simulation);
    arena_free(&arena);
    return true;
}

/* The caller sees one count for all the batches. */
static void watch_batch(void *context, size_t done, size_t total)
{
    const struct tuner *tuner = context;
    const struct thread_pool *outer = tuner->request.thread_pool;

    (void)total;
    if (outer->watch)
        outer->watch(outer->context, tuner->runs + done, tuner->request.budget);
}

static void plan_runs(struct batch *batch, struct tuned *tuned, uint32_t depth)
{
    tuned->figures =
        memory_resize(tuned->figures, depth * batch->tuner->request.width, sizeof *tuned->figures);
    for (uint32_t sample = tuned->depth; sample < depth; sample++)
        vec_push(&batch->runs, (struct planned_run){batch->tuner, tuned, .sample = sample});
}

static void run_batch(struct batch *batch)
{
    struct tuner *tuner = batch->tuner;
    struct thread_pool pool = {tuner->request.thread_pool->threads, watch_batch, tuner};

    if (batch->runs.count > 0)
        thread_pool_run(&pool, batch->runs.count, make_run, batch);
    for (size_t i = 0; i < batch->runs.count; i++) {
        const struct planned_run *run = &batch->runs.items[i];

        tuner->runs += run->state != RUN_NOT_MADE;
        run->tuned->is_void |= run->state == RUN_FAILED;
        if (run->tuned->stop == STOP_NONE)
            run->tuned->stop = run->stop;
        run->tuned->depth += run->state == RUN_MADE && run->sample == run->tuned->depth;
    }
    tuner->is_interrupted |= is_told_to_stop(tuner);
}

bool tuner_begin(struct tuner *tuner, const struct tuning_request *request, struct error *error)
{
    struct batch batch = {.tuner = tuner};
    bool ok = true;

    *tuner = (struct tuner){.request = *request};
    if (request->heeds_signals)
        tuner->stops = stop_signals_defer();
    tuner->limits = arena_alloc(&tuner->arena, request->sample_count, sizeof *tuner->limits);

    struct tuned *base = tuner_find(tuner, (struct adjustments){0});
    base->is_checked = true;
    plan_runs(&batch, base, request->sample_count);
    run_batch(&batch);
    for (size_t i = 0; i < batch.runs.count; i++) {
        if (ok && batch.runs.items[i].error) {
            *error = *batch.runs.items[i].error;
            ok = false;
        }
        free(batch.runs.items[i].error);
    }
    free(batch.runs.items);
    return ok;
}

void tuner_release_signals(struct tuner *tuner)
{
    sigset_t interrupt;

    if (!tuner->request.heeds_signals)
        return;
    tuner->request.heeds_signals = false;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigtimedwait(&interrupt, NULL, &(struct timespec){0});
    stop_signals_resume(&tuner->stops);
}

void tuner_end(struct tuner *tuner)
{
    tuner_release_signals(tuner);
    for (size_t i = 0; i < tuner->all.count; i++)
        free(tuner->all.items[i]->figures);
    free(tuner->all.items);
    intern_free(&tuner->keys);
    arena_free(&tuner->arena);
}

static bool check_one(void *context, size_t item)
{
    const struct batch *batch = context;
    const struct tuning_request *request = &batch->tuner->request;
    struct tuned *tuned = batch->runs.items[item].tuned;
    struct arena arena = {0};
    struct subject changed = tuner_subject(batch->tuner, tuned, &arena);
    struct subject seeded = subject_under_seed(&changed, request->samples[0].seed);
    struct simulation simulation;
    struct error error;

    tuned->is_void =
        !simulation_load(&simulation, &seeded, &error) ||
        (request->admits && !request->admits(request->context, &seeded, simulation.scenario));
    simulation_end(&simulation);
    arena_free(&arena);
    return !is_told_to_stop(batch->tuner);
}

void tuner_check(struct tuner *tuner, struct tuned *const *list, size_t count)
{
    struct batch batch = {.tuner = tuner};

    for (size_t i = 0; i < count; i++) {
        if (!list[i]->is_checked)
            vec_push(&batch.runs, (struct planned_run){.tuned = list[i]});
        list[i]->is_checked = true;
    }
    if (batch.runs.count > 0)
        thread_pool_run(&(struct thread_pool){.threads = tuner->request.thread_pool->threads},
                        batch.runs.count, check_one, &batch);
    tuner->is_interrupted |= is_told_to_stop(tuner);
    free(batch.runs.items);
}

void tuner_run(struct tuner *tuner, struct tuned *const *list, size_t count, uint32_t depth,
               size_t limit)
{
    struct batch batch = {.tuner = tuner};
    struct intern planned = {0};

    limit = limit < tuner->request.budget ? limit : tuner->request.budget;
    tuner_check(tuner, list, count);
    for (size_t i = 0; i < count && !tuner->is_interrupted; i++) {
        struct tuned *tuned = list[i];
        size_t known = planned.keys.count;

        if (!tuned->is_void && tuned->depth < depth &&
            tuner->runs + batch.runs.count + (depth - tuned->depth) <= limit &&
            intern_add(&planned, &tuned->number, sizeof tuned->number) == known)
            plan_runs(&batch, tuned, depth);
    }
    run_batch(&batch);
    intern_free(&planned);
    free(batch.runs.items);
}

struct search_effort tuner_effort(const struct tuner *tuner)
{
    struct search_effort effort = {tuner->runs, tuner->request.budget,
                                   .is_interrupted = tuner->is_interrupted};

    for (size_t i = 1; i < tuner->all.count; i++) {
        const struct tuned *tuned = tuner->all.items[i];

        effort.tried += tuned->figures != NULL;
        effort.kept_evicting += tuned->stop == STOP_KEPT_EVICTING;
        effort.too_long += tuned->stop == STOP_TOO_LONG;
    }
    return effort;
}

struct setting_list tuner_variant(const struct tuner *tuner, struct adjustments changes,
                                  struct arena *arena)
{
    struct setting_list given;

    given.items = subject_settings(&tuner->request.subject, arena, &given.count);
    return adjustments_settings(given, changes, arena);
}

/* One unit is about half a microsecond. Loading counts for as much as some hundreds of events. */
static uint64_t cost_of(const struct scenario *scenario, struct sim_effort effort)
{
    enum { LOAD_COST = 300, QUOTA_COST = 20 };

    return LOAD_COST + QUOTA_COST * (uint64_t)scenario->quota_count + effort.steps +
           scenario->table.count;
}

bool tuner_default_budget(const struct subject *subject, struct sample sample, size_t *budget,
                          struct error *error)
{
    struct sample_run run;
    struct sim_effort effort;
    bool ok = sample_run(&run, subject, sample, &(struct sim_options){.effort = &effort}, error);

    if (ok)
        *budget = (size_t)min64(
            max64((int64_t)(DEFAULT_COST / cost_of(&run.part, effort)), LEAST_DEFAULT_RUNS),
            MOST_DEFAULT_RUNS);
    simulation_end(&run.simulation);
    return ok;
}
