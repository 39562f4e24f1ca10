#include "study/remedy/remedy.h"

#include <string.h>

#include "report/analysis/common/attempt_usage.h"
#include "report/analysis/story/cause.h"
#include "study/advise/symptoms.h"
#include "study/tuning/tuner.h"

/* How much a change to a quota is expected to matter to the job. Its own quota has 1. */
#define ANCESTOR_CONCERN 0.6
#define HOLDER_CONCERN 0.4

/* What is kept of one run. The tuner stores its bytes in a row of numbers. */
struct replayed {
    bool helps;
    bool stops_job; /* the job is stopped early with the change, and not without it */
    struct job_result job;
    struct side_effects others; /* only if it helps */
};

struct helpful_change {
    const struct tuned *tuned;
    struct replayed run;
};

struct wait_change {
    int64_t rise_s, job_count;
};

static double mean_rise_s(struct wait_change change)
{
    return change.job_count > 0 ? (double)change.rise_s / (double)change.job_count : 0;
}

static gpu_time lost_by_others(const struct record *record, uint32_t left_out)
{
    gpu_time lost = 0;

    for (size_t i = 0; i < record->attempts.count; i++) {
        const struct attempt *attempt = &record->attempts.items[i];
        struct attempt_usage used;

        if (attempt->job == left_out || attempt->outcome == OUTCOME_COMPLETED)
            continue;
        attempt_usage_read(&used, record->scenario, attempt);
        lost += used.lost;
    }
    return lost;
}

/* Compare two runs of the same jobs, job by job, leaving one job out. */
static struct side_effects side_effects_of(const struct record *base, const struct record *changed,
                                           uint32_t left_out)
{
    const struct scenario *scenario = base->scenario;
    struct wait_change all = {0}, *quotas = memory_zeroed(scenario->quota_count, sizeof *quotas);
    struct side_effects effects = {.worst_quota = NO_ID};

    for (uint32_t job = 0; job < base->job_count; job++) {
        const struct job_result *before = &base->jobs[job], *after = &changed->jobs[job];
        struct wait_change *quota = &quotas[scenario_spec(scenario, job)->quota];
        int64_t rise_s = (int64_t)after->wait_s - before->wait_s;

        if (job == left_out)
            continue;
        effects.evictions += (int64_t)after->preemptions - before->preemptions;
        effects.unstarted +=
            before->first_start_s != NO_TIME_S && after->first_start_s == NO_TIME_S;
        effects.stopped += outcome_is_early(after->outcome) && !outcome_is_early(before->outcome);
        if (before->outcome == OUTCOME_REJECTED || after->outcome == OUTCOME_REJECTED)
            continue;
        effects.delayed += rise_s > 0;
        all = (struct wait_change){all.rise_s + rise_s, all.job_count + 1};
        *quota = (struct wait_change){quota->rise_s + rise_s, quota->job_count + 1};
    }
    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        if (mean_rise_s(quotas[id]) > effects.worst_quota_wait_s) {
            effects.worst_quota = id;
            effects.worst_quota_wait_s = mean_rise_s(quotas[id]);
        }
    }
    effects.loops = (int64_t)changed->loops.count - (int64_t)base->loops.count;
    effects.mean_wait_s = mean_rise_s(all);
    effects.lost_gpu_hours =
        gpu_time_hours(lost_by_others(changed, left_out) - lost_by_others(base, left_out));
    free(quotas);
    return effects;
}

/* A job that starts no sooner can still wait less after an eviction. That is no help if it waits
 * less only because the change stops it.
 */
static bool is_help(const struct job_result *before, const struct job_result *after)
{
    if (after->first_start_s == NO_TIME_S)
        return false;
    if (before->first_start_s == NO_TIME_S || after->first_start_s < before->first_start_s)
        return true;
    return after->first_start_s == before->first_start_s && after->wait_s < before->wait_s &&
           (!outcome_is_early(after->outcome) || after->outcome == before->outcome);
}

static void measure(void *context, const struct sample_run *run, double *figures)
{
    const struct remedies *remedies = context;
    const struct record *base = remedies->record, *changed = run->simulation.record;
    struct replayed replayed = {0};

    if (changed->job_count == base->job_count) {
        replayed.job = changed->jobs[remedies->job];
        replayed.helps = is_help(&base->jobs[remedies->job], &replayed.job);
        replayed.stops_job = outcome_is_early(replayed.job.outcome) &&
                             !outcome_is_early(base->jobs[remedies->job].outcome);
    }
    if (replayed.helps)
        replayed.others = side_effects_of(base, changed, remedies->job);
    memcpy(figures, &replayed, sizeof replayed);
}

/* The runs are compared job by job, so a change must leave the jobs as they are. */
static bool has_same_jobs(void *context, const struct subject *subject,
                          const struct scenario *scenario)
{
    const struct job_table *base = &((const struct remedies *)context)->record->scenario->table;

    (void)subject;
    if (scenario->table.count != base->count)
        return false;
    for (uint32_t job = 0; job < base->count; job++)
        if (scenario_job(scenario, job)->submit_s != base->jobs[job].submit_s ||
            scenario_job(scenario, job)->duration_s != base->jobs[job].duration_s)
            return false;
    return true;
}

/* The result goes by quota. Release it with free(). */
static double *concerns_of(const struct story *story)
{
    const struct scenario *scenario = story->record->scenario;
    double *concerns = memory_zeroed(scenario->quota_count, sizeof *concerns);
    uint32_t own = scenario_spec(scenario, story->job)->quota;
    struct cause cause = cause_find(story);

    for (size_t i = 0; i < cause.pools.count; i++) {
        const struct pool_cause *part = &cause.pools.items[i];
        const struct top *holders = &part->holders[HOLDER_QUOTA];

        for (size_t k = 0; k < holders->count; k++)
            concerns[holders->items[k].id] =
                HOLDER_CONCERN * holders->items[k].weight / part->held_mgpus;
    }
    for (uint32_t id = own; id != NO_ID; id = scenario->quotas[id].parent)
        concerns[id] = id == own ? 1 : ANCESTOR_CONCERN;
    cause_free(&cause);
    return concerns;
}

/* Enter each single change in the tuner once, the most likely first. */
static void list_changes(struct tuner *tuner, const struct remedy_request *request)
{
    struct analysis *analysis = analysis_create(request->story->record, WITHOUT_WASTE);
    double *concerns = concerns_of(request->story);
    move_list moves = {0};

    likely_changes(&(struct change_query){&request->subject, analysis, .concerns = concerns},
                   &tuner->arena, &moves);
    for (size_t i = 0; i < moves.count; i++)
        if (moves.items[i].adds.count == 1)
            tuner_find(tuner, moves.items[i].adds);
    free(moves.items);
    free(concerns);
    analysis_destroy(analysis);
}

/* An invalid change takes no run, so the budget is filled in rounds. That avoids loading changes
 * that could never be run. Returns how many changes are left untried.
 */
static size_t replay_changes(struct tuner *tuner)
{
    size_t budget = tuner->request.budget, untried = 0;

    for (size_t next = 1;
         next < tuner->all.count && tuner->runs < budget && !tuner->is_interrupted;) {
        size_t count =
            (size_t)min64((int64_t)(tuner->all.count - next), (int64_t)(budget - tuner->runs));

        tuner_run(tuner, tuner->all.items + next, count, 1, budget);
        next += count;
    }
    for (size_t i = 1; i < tuner->all.count; i++)
        untried += !tuner->all.items[i]->is_void && tuner->all.items[i]->depth == 0;
    return untried;
}

static bool does_harm(const struct replayed *run)
{
    return run->stops_job || run->others.unstarted > 0 || run->others.stopped > 0 ||
           run->others.loops > 0;
}

/* docs/explain.md states this order. */
static int compare_ranks(const void *left, const void *right)
{
    const struct helpful_change *a = left, *b = right;
    const double differences[] = {
        (double)does_harm(&a->run) - does_harm(&b->run),
        (double)a->run.job.wait_s - b->run.job.wait_s,
        a->run.others.mean_wait_s - b->run.others.mean_wait_s,
        a->run.others.lost_gpu_hours - b->run.others.lost_gpu_hours,
        (double)a->tuned->number - (double)b->tuned->number,
    };

    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static void keep_remedies(struct remedies *remedies, const struct tuner *tuner)
{
    struct helpful_change *helpful = memory_zeroed(tuner->all.count, sizeof *helpful);
    struct intern keys = {0};
    size_t count = 0;

    for (size_t i = 1; i < tuner->all.count; i++) {
        if (tuner->all.items[i]->stop == STOP_KEPT_EVICTING)
            vec_push(&remedies->kept_evicting,
                     arena_string(&remedies->arena, tuner->all.items[i]->changes.items->words));
        if (!tuned_has_depth(tuner->all.items[i], 1))
            continue;
        helpful[count].tuned = tuner->all.items[i];
        memcpy(&helpful[count].run, helpful[count].tuned->figures, sizeof helpful->run);
        count += helpful[count].run.helps;
    }
    qsort(helpful, count, sizeof *helpful, compare_ranks);
    for (size_t i = 0; i < count; i++) {
        const struct adjustment *change = helpful[i].tuned->changes.items;
        size_t known = keys.keys.count;
        bool is_alternative = intern_add(&keys, change->key, strlen(change->key)) < known;

        vec_push(&remedies->found, (struct remedy){arena_string(&remedies->arena, change->words),
                                                   settings_copy(&remedies->arena, change->settings,
                                                                 change->setting_count),
                                                   change->setting_count, is_alternative,
                                                   helpful[i].run.job, helpful[i].run.others});
    }
    intern_free(&keys);
    free(helpful);
}

bool remedies_find(struct remedies *remedies, const struct remedy_request *request,
                   struct error *error)
{
    const struct record *record = request->story->record;
    struct sample sample = {.seed = record->scenario->seed, .part = PART_WHOLE};
    struct tuning_request tuning = {.subject = request->subject,
                                    .samples = &sample,
                                    .sample_count = 1,
                                    .width = sizeof(struct replayed) / sizeof(double) + 1,
                                    .measure = measure,
                                    .admits = has_same_jobs,
                                    .context = remedies,
                                    .budget = request->budget,
                                    .thread_pool = request->thread_pool,
                                    .heeds_signals = true};
    struct tuner tuner;

    *remedies = (struct remedies){.record = record, .job = request->story->job};
    if (!job_needs_remedy(&record->jobs[remedies->job]))
        return true;
    if (tuning.budget == 0 &&
        !tuner_default_budget(&request->subject, sample, &tuning.budget, error))
        return false;

    bool ok = tuner_begin(&tuner, &tuning, error);
    if (ok) {
        list_changes(&tuner, request);
        /* Progress counts up to the budget, so that must not be more than the runs to make. */
        tuner.request.budget = (size_t)min64((int64_t)tuning.budget, (int64_t)tuner.all.count);
        remedies->untried = replay_changes(&tuner);
        remedies->effort = tuner_effort(&tuner);
        remedies->effort.budget = tuning.budget;
        keep_remedies(remedies, &tuner);
    }
    tuner_end(&tuner);
    return ok;
}

void remedies_free(struct remedies *remedies)
{
    free(remedies->found.items);
    free(remedies->kept_evicting.items);
    arena_free(&remedies->arena);
}
