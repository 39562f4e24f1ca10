#include "study/compare.h"

#include <math.h>
#include <string.h>

#include "base/random/random.h"
#include "policy/preempt.h"
#include "study/base_error.h"
#include "study/unjudged.h"

/* Figures that no summary has. */
enum extra {
    LATE_HANDBACKS,
    WAIT_WITHOUT_EVICTION,
    WAIT_BY_EVICTION,
    CUT_SHORT_BUSY,
    CUT_SHORT_UNMEASURED,
    EXTRA_COUNT,
};

/* One case under one seed. */
struct seed_run {
    struct result result;
    struct unserved unserved;
    uint64_t jobs_hash;
    double extras[EXTRA_COUNT];
    struct error *error; /* NULL unless it failed */
};

struct comparison_runs {
    const struct compare_request *request;
    bool *has_other_same_level; /* by case; for the base, whether any has */
    struct seed_run *runs;      /* by seed, then case */
};

static struct seed_run *run_of(const struct comparison_runs *all, size_t own_case, size_t seed)
{
    return &all->runs[seed * all->request->case_count + own_case];
}

/* What arrives, when, and how much it asks for: all that is not a matter of policy. */
static uint64_t hash_jobs(const struct record *record)
{
    const struct scenario *scenario = record->scenario;
    uint64_t hash = 0;

    for (uint32_t id = 0; id < record->job_count; id++) {
        const struct job *job = scenario_job(scenario, id);
        const struct demand *demand = &scenario->demands[scenario->specs[job->spec].first_demand];

        /* A sum, since two files may list the same jobs in different orders. */
        hash +=
            seed_with_number(seed_with_number((uint64_t)job->submit_s << 32 | job->duration_s, 0),
                             (uint64_t)demand->mgpus);
    }
    return hash;
}

/* Returns 0 if there is no same_level rule. */
static uint64_t hash_same_level(const struct scenario *scenario)
{
    uint64_t hash = 0;

    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        const struct quota *quota = &scenario->quotas[id];
        uint16_t priorities = quota->exempt_priorities;

        if (priorities)
            hash += seed_with_name(priorities, quota->name);
    }
    return hash;
}

static struct policy_list without_exempting_rules(struct policy_list rules, struct arena *arena)
{
    struct policy *kept = arena_alloc(arena, rules.count, sizeof *kept);
    uint32_t count = 0;

    for (uint32_t i = 0; i < rules.count; i++)
        if (!rule_ops(&rules.items[i])->exempts_preemptors)
            kept[count++] = rules.items[i];
    return (struct policy_list){kept, count};
}

/* A same_level rule that has no victims still lets its jobs run on a sibling's free GPUs. */
static double wait_without_eviction_s(const struct simulation *simulation)
{
    if (hash_same_level(simulation->scenario) == 0)
        return simulation->analysis->summary.figures[FIGURE_MEAN_WAIT];

    struct scenario without_eviction = *simulation->scenario;
    struct arena arena = {0};
    struct quota *quotas =
        arena_copy(&arena, without_eviction.quotas, without_eviction.quota_count, sizeof *quotas);
    struct simulation control = {0};
    struct error error;
    double wait_s = NAN;

    for (uint32_t id = 0; id < without_eviction.quota_count; id++)
        quotas[id].rules = without_exempting_rules(quotas[id].rules, &arena);
    without_eviction.quotas = quotas;
    if (simulation_run_scenario(&control, &without_eviction, &error))
        wait_s = control.analysis->summary.figures[FIGURE_MEAN_WAIT];
    simulation_end(&control);
    arena_free(&arena);
    return wait_s;
}

static double count_late_handbacks(const struct lending *lending)
{
    double count = 0;

    for (size_t i = 0; lending && i < lending->loan_count; i++)
        count += lending->loans[i].late_s > 0;
    return count;
}

static void split_cut_short(const struct analysis *analysis, double *extras)
{
    const struct stop_effect *stops[] = {&analysis->idle_timeouts, &analysis->runtime_limits,
                                         &analysis->forced_stops};

    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        extras[CUT_SHORT_BUSY] += gpu_time_hours(stops[i]->forgone);
        extras[CUT_SHORT_UNMEASURED] += gpu_time_hours(stop_effect_unmeasured(stops[i]));
    }
}

static bool run_case(void *context, size_t item)
{
    const struct comparison_runs *all = context;
    const struct compare_request *request = all->request;
    size_t place = item % request->case_count;
    struct subject subject = subject_under_seed(&request->cases[place].subject,
                                                request->first_seed + item / request->case_count);
    struct seed_run *run = &all->runs[item];
    struct simulation simulation;
    struct error error;

    if (simulation_run(&simulation, &subject, &error)) {
        run->result = result_of(simulation.analysis, request->grouping);
        result_judge(&run->result, simulation.analysis, request->goals);
        run->unserved = unserved_of(simulation.record);
        split_cut_short(simulation.analysis, run->extras);
        run->jobs_hash = hash_jobs(simulation.record);
        run->extras[LATE_HANDBACKS] = count_late_handbacks(simulation.analysis->lending);
        run->extras[WAIT_WITHOUT_EVICTION] =
            all->has_other_same_level[place] ? wait_without_eviction_s(&simulation) : NAN;
        run->extras[WAIT_BY_EVICTION] =
            run->result.summary.figures[FIGURE_MEAN_WAIT] - run->extras[WAIT_WITHOUT_EVICTION];
    } else {
        run->error = memory_zeroed(1, sizeof error);
        *run->error = error;
    }
    simulation_end(&simulation);
    return !run->error;
}

static void describe_base(struct comparison_report *report, const struct scenario *base)
{
    struct provenance provenance = provenance_of_study(base, base->setting_count);

    report->name = arena_string(&report->arena, base->name);
    report->provenance = provenance_copy(&provenance, &report->arena);
    if (report->grouping != BY_QUOTA)
        return;

    uint32_t *depths = arena_alloc(&report->arena, base->quota_count + 1, sizeof *depths);
    for (uint32_t quota = 0; quota < base->quota_count; quota++)
        depths[quota] = base->quotas[quota].depth;
    report->depths = depths;
}

/* Load each case first, so that an error in any of them is reported before any run starts. */
static bool inspect_cases(struct comparison_runs *all, struct comparison_report *report,
                          struct error *error)
{
    const struct compare_request *request = all->request;
    uint64_t base_hash = 0;

    for (size_t i = 0; i < request->case_count; i++) {
        struct subject subject =
            subject_under_seed(&request->cases[i].subject, request->first_seed);
        struct simulation simulation;

        if (!simulation_load(&simulation, &subject, error))
            return false;
        if (i == 0) {
            base_hash = hash_same_level(simulation.scenario);
            describe_base(report, simulation.scenario);
            report->provenance.base_error = base_error_measure(&subject, simulation.scenario);
            note_unjudged_goals(&report->provenance, request->goals, simulation.scenario,
                                &report->arena);
        } else if (hash_same_level(simulation.scenario) != base_hash) {
            all->has_other_same_level[0] = all->has_other_same_level[i] = true;
        }
        provenance_add_warnings(&report->provenance, simulation.scenario, &report->arena);
        simulation_end(&simulation);
    }
    return true;
}

static bool check_runs(const struct comparison_runs *all, struct error *error)
{
    const struct compare_request *request = all->request;

    for (size_t i = 0; i < request->case_count * request->seed_count; i++) {
        const struct error *failed = all->runs[i].error;

        if (failed) {
            *error = *failed;
            error_append(error, "\nThat is in %s, so nothing is compared.",
                         request->cases[i % request->case_count].name);
            return false;
        }
    }
    return true;
}

static struct result_candidate candidate_of(const struct comparison_runs *all, size_t place)
{
    const struct compare_case *own_case = &all->request->cases[place];
    uint32_t seed_count = all->request->seed_count;
    struct result *results = memory_zeroed(seed_count, sizeof *results);

    for (uint32_t seed = 0; seed < seed_count; seed++)
        results[seed] = run_of(all, place, seed)->result;

    struct result_candidate candidate = {own_case->name, own_case->settings,
                                         own_case->setting_count, estimate_of(results, seed_count)};
    free(results);
    return candidate;
}

static struct unserved mean_unserved(const struct comparison_runs *all, size_t place)
{
    uint32_t seed_count = all->request->seed_count;
    struct unserved *seeds = memory_zeroed(seed_count, sizeof *seeds);

    for (uint32_t seed = 0; seed < seed_count; seed++)
        seeds[seed] = run_of(all, place, seed)->unserved;

    struct unserved mean = unserved_mean(seeds, seed_count);
    free(seeds);
    return mean;
}

/* The mean over seeds of how far a case's extra figure is from the base's. */
static struct mean paired_change(const struct comparison_runs *all, size_t place, enum extra extra)
{
    uint32_t seed_count = all->request->seed_count;
    double *changes = memory_zeroed(seed_count, sizeof *changes);

    for (uint32_t seed = 0; seed < seed_count; seed++)
        changes[seed] =
            run_of(all, place, seed)->extras[extra] - run_of(all, 0, seed)->extras[extra];

    struct mean mean = mean_of(changes, seed_count);
    free(changes);
    return mean;
}

static void set_against_base(const struct comparison_runs *all, size_t place,
                             struct compared *compared, const struct compared *base)
{
    uint32_t seed_count = all->request->seed_count;
    struct result *changes = memory_zeroed(seed_count, sizeof *changes);

    for (uint32_t seed = 0; seed < seed_count; seed++) {
        const struct seed_run *own = run_of(all, place, seed), *other = run_of(all, 0, seed);

        changes[seed] = result_change(&own->result, &other->result);
        compared->has_same_jobs &= own->jobs_hash == other->jobs_hash;
    }
    compared->change = estimate_of(changes, seed_count);
    for (uint32_t seed = 0; seed < seed_count; seed++)
        result_free(&changes[seed]);
    free(changes);

    compared->cut_short_busy_change = paired_change(all, place, CUT_SHORT_BUSY);
    compared->cut_short_unmeasured_change = paired_change(all, place, CUT_SHORT_UNMEASURED);
    compared->late_handbacks_change = paired_change(all, place, LATE_HANDBACKS);
    compared->wait_change_without_eviction_s = paired_change(all, place, WAIT_WITHOUT_EVICTION);
    compared->wait_change_by_eviction_s = paired_change(all, place, WAIT_BY_EVICTION);
    compared->base_groups =
        result_match_groups(&compared->change.mean, &base->candidate.figures.mean);
    compared->own_groups =
        result_match_groups(&compared->change.mean, &compared->candidate.figures.mean);
}

static bool run_and_compare(struct comparison_runs *all, const struct thread_pool *thread_pool,
                            struct comparison_report *report, struct error *error)
{
    const struct compare_request *request = all->request;

    if (!inspect_cases(all, report, error))
        return false;
    thread_pool_run(thread_pool, request->case_count * request->seed_count, run_case, all);
    if (!check_runs(all, error))
        return false;

    report->case_count = request->case_count;
    report->cases = arena_alloc(&report->arena, report->case_count, sizeof *report->cases);
    for (size_t i = 0; i < report->case_count; i++) {
        report->cases[i] = (struct compared){.candidate = candidate_of(all, i),
                                             .base = &report->cases[0].candidate,
                                             .unserved = mean_unserved(all, i),
                                             .has_same_jobs = true};
        if (i > 0)
            set_against_base(all, i, &report->cases[i], &report->cases[0]);
    }
    comparison_rank(report);
    return true;
}

struct comparison_report *compare_perform(const struct compare_request *request,
                                          const struct thread_pool *thread_pool,
                                          struct error *error)
{
    size_t run_count = request->case_count * request->seed_count;
    struct comparison_runs all = {request, memory_zeroed(request->case_count, sizeof(bool)),
                                  memory_zeroed(run_count, sizeof *all.runs)};
    struct comparison_report *report = memory_zeroed(1, sizeof *report);

    *report = (struct comparison_report){.grouping = request->grouping,
                                         .seed_count = request->seed_count};
    if (!run_and_compare(&all, thread_pool, report, error)) {
        comparison_destroy(report);
        report = NULL;
    }
    for (size_t i = 0; i < run_count; i++) {
        result_free(&all.runs[i].result);
        free(all.runs[i].error);
    }
    free(all.runs);
    free(all.has_other_same_level);
    return report;
}
