#include "study/advise/advise.h"

#include <inttypes.h>

#include "base/zone.h"
#include "study/advise/passed_over.h"
#include "study/advise/symptoms.h"
#include "study/compare.h"

enum {
    LEAST_JOBS_IN_A_HALF = 100,
    MOST_CLIMB_SEEDS = 16,
    LEAST_HELD_OUT_SEEDS = 5,
    MOST_HELD_OUT_SEEDS = 20,
    /* The search's seeds begin this far after the first that is held out, so none is in both. */
    SEARCH_SEED_OFFSET = 100 * MAX_SEEDS,
};

struct advisor {
    const struct advise_request *request;
    const struct thread_pool *thread_pool;
    struct advice *advice;
    uint32_t middle_job;
    size_t default_budget;
    struct policy_search search;
    struct proof proof;
};

static bool are_alike(const struct scenario *one, const struct scenario *other, uint32_t id)
{
    const struct job *a = scenario_job(one, id), *b = scenario_job(other, id);
    const struct job_spec *a_spec = scenario_spec(one, id), *b_spec = scenario_spec(other, id);

    return a->submit_s == b->submit_s && a->duration_s == b->duration_s &&
           a_spec->quota == b_spec->quota && a_spec->priority == b_spec->priority &&
           (a_spec->demand_count == 0 || b_spec->demand_count == 0 ||
            one->demands[a_spec->first_demand].mgpus == other->demands[b_spec->first_demand].mgpus);
}

/* Does another seed give other jobs, or other failures? A seed that changes only the GPU readings
 * does not count. */
static bool depends_on_seed(const struct advise_request *request)
{
    const struct scenario *base = request->base;
    struct subject other = subject_under_seed(&request->subject, base->seed + 1);
    struct simulation simulation;
    struct error error;
    bool depends = !simulation_load(&simulation, &other, &error) ||
                   simulation.scenario->table.count != base->table.count ||
                   base->changes.failure_count > 0;

    for (uint32_t job = 0; !depends && job < base->table.count; job++)
        depends = !are_alike(base, simulation.scenario, job);
    simulation_end(&simulation);
    return depends;
}

static void choose_held_out(struct advisor *advisor)
{
    const struct scenario *base = advisor->request->base;
    struct advice *advice = advisor->advice;
    uint32_t middle = sample_find_middle(base, LEAST_JOBS_IN_A_HALF, NULL);

    advice->first_seed = base->seed;
    if ((middle == NO_ID || !base->has_trace) && depends_on_seed(advisor->request)) {
        advice->held_out = HELD_OUT_SEEDS;
    } else if (middle == NO_ID) {
        advice->held_out = HELD_OUT_NOTHING;
    } else {
        int64_t middle_unix_s = base->start_unix_s + scenario_job(base, middle)->submit_s;

        advice->held_out = HELD_OUT_TIME;
        advice->middle =
            arena_string(&advice->arena, date_format(base->zone, middle_unix_s, DATE_SECOND).text);
        advisor->middle_job = middle;
    }
}

static struct sample search_sample(const struct advisor *advisor, uint32_t number)
{
    const struct advice *advice = advisor->advice;

    if (advice->held_out == HELD_OUT_SEEDS)
        return (struct sample){.seed = advice->first_seed + SEARCH_SEED_OFFSET + number};
    return (struct sample){advice->first_seed,
                           advice->held_out == HELD_OUT_TIME ? PART_FIRST : PART_WHOLE,
                           advisor->middle_job};
}

/* One run of the base, to find its symptoms and the cost of a run. */
static bool examine_base(struct advisor *advisor, struct error *error)
{
    const struct advise_request *request = advisor->request;
    struct advice *advice = advisor->advice;
    struct sample_run run;
    bool ok = sample_run(&run, &request->subject, (struct sample){.seed = advice->first_seed},
                         &(struct sim_options){0}, error);
    const struct analysis *analysis = run.simulation.analysis;

    if (ok && isnan(bounds_value(summary_bounds(&analysis->summary, advice->figure))))
        ok = error_input(error, "the scenario has no %s to minimise; %s",
                         figure_names[advice->figure],
                         figure_unit(advice->figure) == UNIT_MONEY &&
                                 isnan(analysis->summary.figures[FIGURE_COST])
                             ? "give its pools a `price`"
                         : figure_has(advice->figure, NEEDS_READINGS)
                             ? "give its jobs a `utilization`"
                             : "give it jobs that run within the measured time");
    if (ok)
        symptoms_read(analysis, advice->symptoms);
    for (size_t i = 0; i < SYMPTOM_COUNT; i++)
        advice->symptoms[i].name = arena_string(&advice->arena, advice->symptoms[i].name);
    simulation_end(&run.simulation);
    return ok && tuner_default_budget(&request->subject, search_sample(advisor, 0),
                                      &advisor->default_budget, error);
}

static void measure(void *context, const struct sample_run *run, double *figures)
{
    standard_measure(&((const struct advisor *)context)->request->standard, run, figures);
}

static bool admits(void *context, const struct subject *subject, const struct scenario *scenario)
{
    const struct advise_request *request = ((const struct advisor *)context)->request;

    return restrictions_can_export(request->restrictions, subject, scenario, NULL);
}

static struct tuning_request tuning_of(struct advisor *advisor, struct sample *samples,
                                       uint32_t count)
{
    return (struct tuning_request){.subject = advisor->request->subject,
                                   .samples = samples,
                                   .sample_count = count,
                                   .width = standard_width(&advisor->request->standard),
                                   .measure = measure,
                                   .admits = admits,
                                   .context = advisor,
                                   .thread_pool = advisor->thread_pool};
}

/* A larger budget allows both more settings and more seeds for each. */
static bool search(struct advisor *advisor, struct error *error)
{
    const struct advise_request *request = advisor->request;
    size_t budget = request->budget ? request->budget : advisor->default_budget;
    bool has_seeds = advisor->advice->held_out == HELD_OUT_SEEDS;
    uint32_t depth =
        has_seeds ? (uint32_t)fmin(fmax(sqrt((double)budget) / 5, 1), MOST_CLIMB_SEEDS) : 1;
    uint32_t count = has_seeds ? 3 * depth : 1;
    struct sample *samples = arena_alloc(&advisor->advice->arena, count, sizeof *samples);
    struct tuning_request tuning = tuning_of(advisor, samples, count);

    for (uint32_t i = 0; i < count; i++)
        samples[i] = search_sample(advisor, i);
    tuning.budget = budget;
    tuning.heeds_signals = true;
    advisor->search = (struct policy_search){.standard = &request->standard,
                                             .restrictions = request->restrictions,
                                             .base = request->base,
                                             .climb_depth = depth};
    if (!tuner_begin(&advisor->search.tuner, &tuning, error))
        return false;
    finalists_find(&advisor->search);
    tuner_release_signals(&advisor->search.tuner);
    advisor->advice->effort = tuner_effort(&advisor->search.tuner);
    return true;
}

static uint32_t count_reported(const struct advisor *advisor)
{
    if (advisor->advice->held_out != HELD_OUT_SEEDS)
        return 1;
    if (advisor->request->seed_count > 0)
        return advisor->request->seed_count;
    return (uint32_t)min64(max64((int64_t)advisor->default_budget / 100, LEAST_HELD_OUT_SEEDS),
                           MOST_HELD_OUT_SEEDS);
}

static bool prove(struct advisor *advisor, struct error *error)
{
    struct advice *advice = advisor->advice;
    bool is_by_time = advice->held_out == HELD_OUT_TIME;
    uint32_t reported_count = count_reported(advisor), count = reported_count + is_by_time;
    struct sample *samples = arena_alloc(&advice->arena, count, sizeof *samples);
    struct tuning_request tuning = tuning_of(advisor, samples, count);
    struct thread_pool unwatched = {.threads = advisor->thread_pool->threads};

    for (uint32_t i = 0; i < count; i++)
        samples[i].seed = advice->first_seed + (is_by_time ? 0 : i);
    if (is_by_time)
        samples[0] = (struct sample){advice->first_seed, PART_SECOND, advisor->middle_job};
    tuning.budget = SIZE_MAX;
    tuning.thread_pool = &unwatched;
    advisor->proof =
        (struct proof){.standard = &advisor->request->standard, .reported_count = reported_count};
    if (!tuner_begin(&advisor->proof.tuner, &tuning, error))
        return false;
    proof_check_finalists(&advisor->proof, &advisor->search, advice);
    passed_over_list(&advisor->proof, &advisor->search, advice);
    return true;
}

static struct compare_case case_of_proposal(struct advisor *advisor, const struct subject *base,
                                            size_t place)
{
    struct arena *arena = &advisor->advice->arena;
    struct setting_list own = adjustments_settings((struct setting_list){0},
                                                   advisor->proof.winners[place]->changes, arena);
    const struct setting *settings = settings_copy(arena, own.items, own.count);

    return (struct compare_case){role_names[__builtin_ctz(advisor->advice->proposals[place].roles)],
                                 subject_with(base, settings, own.count, arena), settings,
                                 own.count};
}

/* The report is that of `compare` on the held-out runs, so that anybody can repeat it. */
static bool compare_proposals(struct advisor *advisor, struct error *error)
{
    const struct advise_request *request = advisor->request;
    struct advice *advice = advisor->advice;
    bool is_by_time = advice->held_out == HELD_OUT_TIME;
    struct setting half = {"measure.from", NULL};

    if (is_by_time)
        half.value = arena_printf(&advice->arena, "%" PRId64 "s",
                                  scenario_job(request->base, advisor->middle_job)->submit_s);

    struct compare_case cases[1 + ROLE_COUNT] = {
        {"base", .subject = subject_with(&request->subject, &half, is_by_time, &advice->arena)}};
    for (size_t i = 0; i < advice->proposal_count; i++)
        cases[1 + i] = case_of_proposal(advisor, &cases->subject, i);

    struct compare_request comparison = {
        cases, 1 + advice->proposal_count, .first_seed = advice->first_seed,
        .seed_count = advisor->proof.reported_count, .grouping = request->grouping};
    if (!is_by_time) /* goals are about the whole run */
        comparison.goals = request->standard.goals;
    advice->comparison = compare_perform(&comparison, advisor->thread_pool, error);
    if (!advice->comparison)
        return false;
    advice->comparison->provenance.setting_count -= is_by_time;
    for (size_t i = 0; i < advice->proposal_count; i++)
        advice->proposals[i].compared = &advice->comparison->cases[1 + i];
    return true;
}

struct advice *advise_perform(const struct advise_request *request,
                              const struct thread_pool *thread_pool, struct error *error)
{
    const struct export_target *target = request->restrictions->target;
    struct advice *advice = memory_zeroed(1, sizeof *advice);
    struct advisor advisor = {request, thread_pool, .advice = advice};

    *advice = (struct advice){.figure = request->standard.figure,
                              .lifted_guards = request->standard.lifted_guards,
                              .target_name = target ? target->name : NULL,
                              .target_title = target ? target->title : NULL,
                              .goal_count = request->standard.goals.count};
    choose_held_out(&advisor);

    bool ok = examine_base(&advisor, error) && search(&advisor, error) && prove(&advisor, error) &&
              compare_proposals(&advisor, error);
    for (enum role role = 0; role < ROLE_COUNT; role++)
        free(advisor.search.finalists[role].items);
    tuner_end(&advisor.proof.tuner);
    tuner_end(&advisor.search.tuner);
    if (ok)
        return advice;
    advice_destroy(advice);
    return NULL;
}
