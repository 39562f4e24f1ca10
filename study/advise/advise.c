#include "study/advise/advise.h"

#include <inttypes.h>

#include "base/zone.h"
#include "study/advise/proof.h"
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

struct consultation {
    const struct advise_task *task;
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

/* Does another seed give other jobs, or other failures? Other readings alone are no new test. */
static bool depends_on_seed(const struct advise_task *task)
{
    const struct scenario *base = task->base;
    struct subject other = subject_under_seed(&task->subject, base->seed + 1);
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

static void choose_held_out(struct consultation *consultation)
{
    const struct scenario *base = consultation->task->base;
    struct advice *advice = consultation->advice;
    uint32_t middle = sample_find_middle(base, LEAST_JOBS_IN_A_HALF, NULL);

    advice->first_seed = base->seed;
    if ((middle == NO_ID || !base->has_trace) && depends_on_seed(consultation->task)) {
        advice->held_out = HELD_OUT_SEEDS;
    } else if (middle == NO_ID) {
        advice->held_out = HELD_OUT_NOTHING;
    } else {
        int64_t middle_unix_s = base->start_unix_s + scenario_job(base, middle)->submit_s;

        advice->held_out = HELD_OUT_TIME;
        advice->middle =
            arena_string(&advice->arena, date_format(base->zone, middle_unix_s, DATE_SECOND).text);
        consultation->middle_job = middle;
    }
}

static struct sample search_sample(const struct consultation *consultation, uint32_t number)
{
    const struct advice *advice = consultation->advice;

    if (advice->held_out == HELD_OUT_SEEDS)
        return (struct sample){.seed = advice->first_seed + SEARCH_SEED_OFFSET + number};
    return (struct sample){advice->first_seed,
                           advice->held_out == HELD_OUT_TIME ? PART_FIRST : PART_WHOLE,
                           consultation->middle_job};
}

/* One run of the base, for what hurts in it and for what a run costs. */
static bool examine_base(struct consultation *consultation, struct error *error)
{
    const struct advise_task *task = consultation->task;
    struct advice *advice = consultation->advice;
    struct sample_run run;
    bool ok = sample_run(&run, &task->subject, (struct sample){.seed = advice->first_seed},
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
    return ok && tuner_default_budget(&task->subject, search_sample(consultation, 0),
                                      &consultation->default_budget, error);
}

static void measure(void *context, const struct sample_run *run, double *figures)
{
    standard_measure(&((const struct consultation *)context)->task->standard, run, figures);
}

static bool admits(void *context, const struct subject *subject, const struct scenario *scenario)
{
    const struct advise_task *task = ((const struct consultation *)context)->task;

    return restrictions_can_export(task->restrictions, subject, scenario, NULL);
}

static struct tuning_task tuning_of(struct consultation *consultation, struct sample *samples,
                                    uint32_t count)
{
    return (struct tuning_task){.subject = consultation->task->subject,
                                .samples = samples,
                                .sample_count = count,
                                .width = standard_width(&consultation->task->standard),
                                .measure = measure,
                                .admits = admits,
                                .context = consultation,
                                .thread_pool = consultation->thread_pool};
}

/* A larger budget buys both more settings and more seeds for each. */
static bool search(struct consultation *consultation, struct error *error)
{
    const struct advise_task *task = consultation->task;
    size_t budget = task->budget ? task->budget : consultation->default_budget;
    bool has_seeds = consultation->advice->held_out == HELD_OUT_SEEDS;
    uint32_t depth =
        has_seeds ? (uint32_t)fmin(fmax(sqrt((double)budget) / 5, 1), MOST_CLIMB_SEEDS) : 1;
    uint32_t count = has_seeds ? 3 * depth : 1;
    struct sample *samples = arena_alloc(&consultation->advice->arena, count, sizeof *samples);
    struct tuning_task tuning = tuning_of(consultation, samples, count);

    for (uint32_t i = 0; i < count; i++)
        samples[i] = search_sample(consultation, i);
    tuning.budget = budget;
    tuning.heeds_signals = true;
    consultation->search = (struct policy_search){.standard = &task->standard,
                                                  .restrictions = task->restrictions,
                                                  .base = task->base,
                                                  .climb_depth = depth};
    if (!tuner_begin(&consultation->search.tuner, &tuning, error))
        return false;
    finalists_find(&consultation->search);
    tuner_release_signals(&consultation->search.tuner);
    consultation->advice->effort = tuner_effort(&consultation->search.tuner);
    return true;
}

static uint32_t count_reported(const struct consultation *consultation)
{
    if (consultation->advice->held_out != HELD_OUT_SEEDS)
        return 1;
    if (consultation->task->seed_count > 0)
        return consultation->task->seed_count;
    return (uint32_t)min64(max64((int64_t)consultation->default_budget / 100, LEAST_HELD_OUT_SEEDS),
                           MOST_HELD_OUT_SEEDS);
}

static bool prove(struct consultation *consultation, struct error *error)
{
    struct advice *advice = consultation->advice;
    bool is_by_time = advice->held_out == HELD_OUT_TIME;
    uint32_t reported_count = count_reported(consultation), count = reported_count + is_by_time;
    struct sample *samples = arena_alloc(&advice->arena, count, sizeof *samples);
    struct tuning_task tuning = tuning_of(consultation, samples, count);
    struct thread_pool unwatched = {.threads = consultation->thread_pool->threads};

    for (uint32_t i = 0; i < count; i++)
        samples[i].seed = advice->first_seed + (is_by_time ? 0 : i);
    if (is_by_time)
        samples[0] = (struct sample){advice->first_seed, PART_SECOND, consultation->middle_job};
    tuning.budget = SIZE_MAX;
    tuning.thread_pool = &unwatched;
    consultation->proof =
        (struct proof){.standard = &consultation->task->standard, .reported_count = reported_count};
    if (!tuner_begin(&consultation->proof.tuner, &tuning, error))
        return false;
    proof_hold(&consultation->proof, &consultation->search, advice);
    return true;
}

static struct compare_case contender_of(struct consultation *consultation,
                                        const struct subject *base, size_t place)
{
    struct arena *arena = &consultation->advice->arena;
    struct setting_list own = adjustments_settings(
        (struct setting_list){0}, consultation->proof.winners[place]->changes, arena);
    const struct setting *settings = settings_copy(arena, own.items, own.count);

    return (struct compare_case){
        role_names[__builtin_ctz(consultation->advice->proposals[place].roles)],
        subject_with(base, settings, own.count, arena), settings, own.count};
}

/* The report is that of `compare` on the held-out runs, so that anybody can repeat it. */
static bool compare_proposals(struct consultation *consultation, struct error *error)
{
    const struct advise_task *task = consultation->task;
    struct advice *advice = consultation->advice;
    bool is_by_time = advice->held_out == HELD_OUT_TIME;
    struct setting half = {"measure.from", NULL};

    if (is_by_time)
        half.value = arena_printf(&advice->arena, "%" PRId64 "s",
                                  scenario_job(task->base, consultation->middle_job)->submit_s);

    struct compare_case cases[1 + ROLE_COUNT] = {
        {"base", .subject = subject_with(&task->subject, &half, is_by_time, &advice->arena)}};
    for (size_t i = 0; i < advice->proposal_count; i++)
        cases[1 + i] = contender_of(consultation, &cases->subject, i);

    struct compare_request comparison = {
        cases, 1 + advice->proposal_count, .first_seed = advice->first_seed,
        .seed_count = consultation->proof.reported_count, .grouping = task->grouping};
    if (!is_by_time) /* goals are about the whole run */
        comparison.goals = task->standard.goals;
    advice->comparison = compare_perform(&comparison, consultation->thread_pool, error);
    if (!advice->comparison)
        return false;
    advice->comparison->provenance.setting_count -= is_by_time;
    for (size_t i = 0; i < advice->proposal_count; i++)
        advice->proposals[i].compared = &advice->comparison->cases[1 + i];
    return true;
}

struct advice *advise_perform(const struct advise_task *task, const struct thread_pool *thread_pool,
                              struct error *error)
{
    const struct export_target *target = task->restrictions->target;
    struct advice *advice = memory_zeroed(1, sizeof *advice);
    struct consultation consultation = {task, thread_pool, .advice = advice};

    *advice = (struct advice){.figure = task->standard.figure,
                              .lifted_guards = task->standard.lifted_guards,
                              .target_name = target ? target->name : NULL,
                              .target_title = target ? target->title : NULL,
                              .goal_count = task->standard.goals.count};
    choose_held_out(&consultation);

    bool ok = examine_base(&consultation, error) && search(&consultation, error) &&
              prove(&consultation, error) && compare_proposals(&consultation, error);
    for (enum role role = 0; role < ROLE_COUNT; role++)
        free(consultation.search.finalists[role].items);
    tuner_end(&consultation.proof.tuner);
    tuner_end(&consultation.search.tuner);
    if (ok)
        return advice;
    advice_destroy(advice);
    return NULL;
}
