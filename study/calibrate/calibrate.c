#include "study/calibrate/calibrate.h"

#include <string.h>

#include "base/heap.h"
#include "base/zone.h"
#include "study/calibrate/guesses.h"
#include "study/calibrate/misfit.h"
#include "study/moves/families.h"
#include "study/tuning/climb.h"

/* Each change must cut the misfit by this part. Below PERFECT, a gain no longer counts. */
#define CHANGE_COST 0.03
#define PERFECT 0.002

enum { MISFIT, REJECTED, FIT_WIDTH };
enum { LEAST_JOBS_IN_A_HALF = 2, LEAST_OUTAGE_S = 30 * MINUTE_S };

struct fitting {
    const struct calibrate_request *request;
    struct sample first_half;
    struct clues clues;
    gap_list gaps;
    const struct yaml *written;
    struct tuner tuner;
    struct calibration *result;
};

static void measure(void *context, const struct sample_run *run, double *figures)
{
    (void)context;
    figures[MISFIT] = misfit_of(run->simulation.record);
    figures[REJECTED] = misfit_count_rejected(run->simulation.record);
}

/* The waits can be compared only while the jobs and the quotas are the same ones. */
static bool admits(void *context, const struct subject *subject, const struct scenario *scenario)
{
    const struct scenario *base = ((const struct fitting *)context)->request->base;

    (void)subject;
    if (scenario->table.count != base->table.count || !scenario->table.recorded_start_s ||
        scenario->quota_count != base->quota_count || scenario->pool_count != base->pool_count)
        return false;
    for (uint32_t id = 0; id < base->quota_count; id++)
        if (strcmp(scenario->quotas[id].name, base->quotas[id].name) != 0)
            return false;
    return true;
}

static struct score judge(void *context, const struct tuned *tuned, uint32_t depth)
{
    const struct tuned *base = ((const struct fitting *)context)->tuner.all.items[0];

    (void)depth;
    return (struct score){log(tuned->figures[MISFIT] + PERFECT),
                          .excess =
                              log1p(fmax(0, tuned->figures[REJECTED] - base->figures[REJECTED]))};
}

static void suggest(void *context, const struct subject *subject, const struct analysis *analysis,
                    struct arena *arena, move_list *moves)
{
    const struct fitting *fitting = context;
    const struct calibrate_request *request = fitting->request;
    struct move_maker maker = {subject,        analysis,      NULL, .varies_facts = true,
                               .arena = arena, .moves = moves};
    double *concerns = misfit_by_quota(analysis->record);

    maker_open(&maker, concerns);
    if (request->axis_count > 0) {
        guess_given(&maker, request->axes, request->axis_count, fitting->tuner.request.budget / 2);
    } else {
        guess_variants(&maker);
        guess_sizes(&maker, request->base, &fitting->clues);
        guess_interval(&maker, &fitting->clues);
        guess_outages(&maker, fitting->written, &fitting->gaps);
        moves_of_queues(&maker, 1.5);
        moves_of_scheduler(&maker, 0.6);
        moves_of_present_limits(&maker, 0.6);
    }
    maker_close(&maker);
    free(concerns);
}

static bool has_outages(struct adjustments changes)
{
    for (size_t i = 0; i < changes.count; i++)
        if (strcmp(changes.items[i].key, OUTAGES_KEY) == 0)
            return true;
    return false;
}

static size_t count_gaps(const struct fitting *fitting, bool is_later)
{
    int64_t middle_s =
        scenario_job(fitting->request->base, fitting->first_half.middle_job)->submit_s;
    size_t count = 0;

    for (size_t i = 0; i < fitting->gaps.count; i++)
        count += (fitting->gaps.items[i].end_s > middle_s) == is_later;
    return count;
}

/* The fit cannot weigh outages if the first half has none. The gaps of the second are then taken as
 * they are, unless the scenario already has outages of its own.
 */
static struct adjustments with_later_outages(struct fitting *fitting, struct tuned *fitted)
{
    const struct scenario *base = fitting->request->base;
    struct tuner *tuner = &fitting->tuner;

    if (fitting->request->axis_count > 0 || has_outages(fitted->changes) || base->pools->calendar ||
        base->changes.outage_count + base->changes.resize_count > 0 ||
        count_gaps(fitting, false) > 0 || count_gaps(fitting, true) == 0)
        return fitted->changes;

    struct subject subject = tuner_subject(tuner, fitted, &tuner->arena);
    struct adjustments changes = fitted->changes;
    struct sample_run run;
    move_list moves = {0};
    if (sample_run(&run, &subject, fitting->first_half, &(struct sim_options){0},
                   &(struct error){0})) {
        struct move_maker maker = {&subject, run.simulation.analysis, NULL, .arena = &tuner->arena,
                                   .moves = &moves};

        maker_open(&maker, NULL);
        guess_outages(&maker, fitting->written, &fitting->gaps);
        maker_close(&maker);
    }
    if (moves.count > 0)
        changes = adjustments_with(changes, moves.items->adds, &tuner->arena);
    simulation_end(&run.simulation);
    free(moves.items);
    return changes;
}

static struct tuned *best_fit(struct fitting *fitting, const struct aim *aim, size_t limit)
{
    tuned_list ranking = aim_ranking(&fitting->tuner, aim);
    struct tuned *best = aim_simplify(&fitting->tuner, aim, ranking.items[0], limit);

    free(ranking.items);
    return best;
}

/* The first climb is for the closest fit, whatever the number of changes, since one right change
 * can be hidden until another is made. The second keeps only the changes that gain enough.
 */
static struct tuned *climb_to_fit(struct fitting *fitting)
{
    struct aim aim = {judge, suggest, NULL, fitting, CHANGE_COST / 6, SIZE_MAX, 1};
    size_t budget = fitting->tuner.request.budget;

    climb(&fitting->tuner, &aim, budget * 6 / 10);

    struct tuned *closest = best_fit(fitting, &aim, budget * 7 / 10);
    aim.change_cost = CHANGE_COST;
    aim_simplify(&fitting->tuner, &aim, closest, budget * 8 / 10);
    climb(&fitting->tuner, &aim, budget * 9 / 10);
    return best_fit(fitting, &aim, budget);
}

/* The later jobs run too, since they may have overtaken those of the first half. Without them, even
 * the right scenario can give waits that are too short.
 */
static bool base_is_within_noise(const struct fitting *fitting)
{
    struct sample sample = {fitting->first_half.seed, PART_FIRST_OF_ALL,
                            fitting->first_half.middle_job};
    struct sample_run run;
    bool is_noise = sample_run(&run, &fitting->request->subject, sample, &(struct sim_options){0},
                               &(struct error){0}) &&
                    misfit_is_noise(run.simulation.record, fitting->clues.resolution_s);

    simulation_end(&run.simulation);
    return is_noise;
}

/* Among thousands of settings, some match noise better by chance, so noise is never fitted. The
 * values of --vary are run even then, since that is how wrong ones are found.
 */
static struct adjustments fit(struct fitting *fitting)
{
    struct calibration *result = fitting->result;
    struct tuned *base = fitting->tuner.all.items[0], *fitted = base;

    result->resolution_s = fitting->clues.resolution_s;
    result->is_within_noise = base_is_within_noise(fitting);
    if (!result->is_within_noise || fitting->request->axis_count > 0)
        fitted = climb_to_fit(fitting);
    return with_later_outages(fitting, result->is_within_noise ? base : fitted);
}

/* By quota. It is all zeroes where no job can be compared. */
static struct recorded_waits *run_half(struct fitting *fitting, struct adjustments changes,
                                       enum sample_part part, uint32_t *rejected,
                                       struct error *error)
{
    struct arena *arena = &fitting->result->arena;
    struct subject subject =
        tuner_subject(&fitting->tuner, &(struct tuned){.changes = changes}, arena);
    struct sample sample = {fitting->first_half.seed, part, fitting->first_half.middle_job};
    uint32_t count = fitting->request->base->quota_count;
    struct recorded_waits *kept = NULL;
    struct sample_run run;

    if (sample_run(&run, &subject, sample, &(struct sim_options){0}, error)) {
        struct recorded_waits *waits = recorded_waits_of(run.simulation.record);
        const struct wait_figures none = {NAN, NAN, NAN};

        kept = arena_alloc(arena, count, sizeof *kept);
        for (uint32_t id = 0; id < count; id++)
            kept[id] =
                waits ? waits[id] : (struct recorded_waits){.recorded = none, .simulated = none};
        *rejected = misfit_count_rejected(run.simulation.record);
        free(waits);
    }
    simulation_end(&run.simulation);
    return kept;
}

static void list_quotas(struct fitting *fitting, const struct recorded_waits *before,
                        const struct recorded_waits *after)
{
    const struct scenario *base = fitting->request->base;
    struct calibration *result = fitting->result;
    struct fitted_quota *quotas = arena_alloc(&result->arena, base->quota_count, sizeof *quotas);
    struct heap order = {0};

    heap_push(&order, INT64_MIN, ROOT_QUOTA);
    for (uint32_t id = 1; id < base->quota_count; id++) {
        double distance = wait_distance(after[id].simulated.mean_s, after[id].recorded.mean_s);

        if (before[id].job_count + after[id].job_count > 0)
            heap_push(&order, isnan(distance) ? -INT32_MAX : -(int64_t)(distance * 1e6), id);
    }
    while (order.count > 0) {
        uint32_t id = (uint32_t)heap_pop(&order).value;

        quotas[result->quota_count++] =
            (struct fitted_quota){arena_string(&result->arena, base->quotas[id].name),
                                  id != ROOT_QUOTA && quota_is_leaf(base->quotas, id),
                                  {before[id], after[id]}};
    }
    result->quotas = quotas;
    free(order.items);
}

static void describe_changes(struct fitting *fitting, struct adjustments changes)
{
    struct calibration *result = fitting->result;
    const char **words = arena_alloc(&result->arena, changes.count, sizeof *words);
    struct setting_list own =
        adjustments_settings((struct setting_list){0}, changes, &result->arena);
    struct setting_list variant = tuner_variant(&fitting->tuner, changes, &result->arena);

    for (size_t i = 0; i < changes.count; i++)
        words[i] = arena_string(&result->arena, changes.items[i].words);
    result->changes = words;
    result->change_count = changes.count;
    result->settings = settings_copy(&result->arena, own.items, own.count);
    result->setting_count = own.count;
    result->variant = variant.items;
    result->variant_count = variant.count;
    if (has_outages(changes))
        result->later_outage_count = count_gaps(fitting, true);
}

static bool test_fit(struct fitting *fitting, struct adjustments changes, struct error *error)
{
    struct calibration *result = fitting->result;
    uint32_t unused;
    const struct recorded_waits *first = run_half(
        fitting, changes, result->is_within_noise ? PART_FIRST_OF_ALL : PART_FIRST, &unused, error);
    const struct recorded_waits *before =
        first ? run_half(fitting, (struct adjustments){0}, PART_SECOND,
                         &result->rejected[BEFORE_FIT], error)
              : NULL;
    const struct recorded_waits *after =
        before ? run_half(fitting, changes, PART_SECOND, &result->rejected[AFTER_FIT], error)
               : NULL;

    if (!after)
        return false;
    result->first_half = first[ROOT_QUOTA];
    list_quotas(fitting, before, after);
    describe_changes(fitting, changes);
    return true;
}

/* If no value of --vary could be run, the first one says why. */
static bool check_given(const struct fitting *fitting, struct error *error)
{
    const struct calibrate_request *request = fitting->request;
    struct search_effort effort = fitting->result->effort;

    if (request->axis_count == 0 || effort.tried > 0 || effort.is_interrupted)
        return true;

    struct setting first = {request->axes->path, request->axes->values[0]};
    struct subject subject = subject_with(&request->subject, &first, 1, &fitting->result->arena);
    struct simulation simulation;
    if (simulation_load(&simulation, &subject, error))
        (void)error_input(error,
                          "--vary: every value changes which jobs or quotas there are, so the "
                          "waits cannot be compared; vary a size or a policy");
    simulation_end(&simulation);
    return false;
}

static bool search(struct fitting *fitting, const struct thread_pool *thread_pool,
                   struct error *error)
{
    const struct calibrate_request *request = fitting->request;
    struct tuning_request tuning = {request->subject,
                                    &fitting->first_half,
                                    1,
                                    FIT_WIDTH,
                                    measure,
                                    admits,
                                    fitting,
                                    request->budget,
                                    thread_pool,
                                    .heeds_signals = true};

    if ((request->budget == 0 &&
         !tuner_default_budget(&request->subject, fitting->first_half, &tuning.budget, error)) ||
        !tuner_begin(&fitting->tuner, &tuning, error))
        return false;
    fitting->written = source_tree(request->subject.source, &request->subject.options,
                                   &fitting->tuner.arena, error);
    fitting->clues = clues_read(request->base, fitting->first_half.middle_job);
    fitting->gaps = gaps_find(request->base, LEAST_OUTAGE_S + fitting->clues.interval_s);

    struct adjustments changes = fit(fitting);
    tuner_release_signals(&fitting->tuner);
    fitting->result->effort = tuner_effort(&fitting->tuner);
    return check_given(fitting, error) && test_fit(fitting, changes, error);
}

static bool find_halves(struct fitting *fitting, struct error *error)
{
    const struct scenario *base = fitting->request->base;
    struct calibration *result = fitting->result;
    struct provenance provenance = provenance_of_study(base, base->setting_count);
    uint32_t middle = sample_find_middle(base, LEAST_JOBS_IN_A_HALF, job_has_recorded_start);

    if (!base->table.recorded_start_s)
        return error_input(error,
                           "%s has no recorded waits to fit; give it a trace that has a `start` "
                           "or a `wait` column",
                           base->name);
    if (middle == NO_ID)
        return error_input(error,
                           "%s has too few measured jobs with a recorded wait to make two "
                           "halves; use a longer trace, or a wider `measure`",
                           base->name);
    fitting->first_half = (struct sample){base->seed, PART_FIRST, middle};
    result->name = arena_string(&result->arena, base->name);
    result->provenance = provenance_copy(&provenance, &result->arena);
    result->middle = arena_string(
        &result->arena,
        date_format(base->zone, base->start_unix_s + scenario_job(base, middle)->submit_s,
                    DATE_SECOND)
            .text);
    return true;
}

struct calibration *calibrate_perform(const struct calibrate_request *request,
                                      const struct thread_pool *thread_pool, struct error *error)
{
    struct fitting fitting = {request, .result = memory_zeroed(1, sizeof *fitting.result)};
    bool ok = find_halves(&fitting, error) && search(&fitting, thread_pool, error);

    tuner_end(&fitting.tuner);
    clues_free(&fitting.clues);
    free(fitting.gaps.items);
    if (ok)
        return fitting.result;
    calibration_destroy(fitting.result);
    return NULL;
}
