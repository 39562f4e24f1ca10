#include "tests/naive/compare.h"

#include <inttypes.h>

#include "report/analysis/analysis.h"

static bool same(const char *subject, const char *field, int128 naive, int128 engine,
                 struct error *error)
{
    return naive == engine ||
           error_failed(error, "%s: %s is %.15g in the reference and %.15g in the engine", subject,
                        field, (double)naive, (double)engine);
}

#define SAME(field) same(subject, #field, naive->field, engine->field, error)

static bool same_attempt(const char *subject, const struct attempt *naive,
                         const struct attempt *engine, struct error *error)
{
    return SAME(start_s) && SAME(demand) && SAME(is_spot) && SAME(finish_s) && SAME(outcome) &&
           SAME(preempted_by) && (naive->preempted_by == NO_ID || SAME(rule)) && SAME(startup_s) &&
           SAME(grace_s) && SAME(progress_s) && SAME(ends_job) && SAME(is_move);
}

static const struct attempt *find_attempt(const struct record *record, const struct attempt *like)
{
    for (size_t i = 0; i < record->attempts.count; i++)
        if (record->attempts.items[i].job == like->job &&
            record->attempts.items[i].number == like->number)
            return &record->attempts.items[i];
    return NULL;
}

static bool same_attempts(const struct record *naive, const struct record *engine,
                          struct error *error)
{
    for (size_t i = 0; i < naive->attempts.count; i++) {
        const struct attempt *attempt = &naive->attempts.items[i];
        const struct attempt *twin = find_attempt(engine, attempt);
        const char *name = scenario_job_name(naive->scenario, attempt->job);

        if (!twin)
            return error_failed(error, "%s: the engine has no attempt %u, from second %" PRId64,
                                name, attempt->number, attempt->start_s);
        if (!same_attempt(name, attempt, twin, error)) {
            error_append(error, ", in attempt %u", attempt->number);
            return false;
        }
    }
    return same("the run", "the count of attempts", naive->attempts.count, engine->attempts.count,
                error);
}

static bool same_job(const char *subject, const struct job_result *naive,
                     const struct job_result *engine, struct error *error)
{
    return SAME(outcome) && SAME(first_start_s) && SAME(finish_s) && SAME(wait_s) &&
           SAME(preemptions) && SAME(demand) && SAME(is_loop_limited);
}

static bool same_pool_time(const char *subject, const struct pool_time *naive,
                           const struct pool_time *engine, struct error *error)
{
    return SAME(capacity) && SAME(unavailable) && SAME(handover) && SAME(free_while_waiting) &&
           SAME(free) && SAME(stranded);
}

/* Within a second, pools may come in any order. */
static bool same_capacity(const struct record *naive, const struct record *engine, uint32_t pool,
                          struct error *error)
{
    const char *subject = naive->scenario->pools[pool].name;
    size_t at = 0;

    for (size_t i = 0; i < naive->capacity.count; i++) {
        struct capacity_step step = naive->capacity.items[i], twin = {.at_s = NO_TIME_S};

        if (step.pool != pool)
            continue;
        while (at < engine->capacity.count && (twin = engine->capacity.items[at++]).pool != pool)
            twin.at_s = NO_TIME_S;
        if (!same(subject, "the time of a change of capacity", step.at_s, twin.at_s, error) ||
            !same(subject, "usable_mgpus", step.usable_mgpus, twin.usable_mgpus, error))
            return false;
    }
    return true;
}

/* Within a second, jobs may come in any order. */
static bool same_slice_states(const struct record *naive, const struct record *engine, uint32_t job,
                              struct error *error)
{
    const char *subject = scenario_job_name(naive->scenario, job);
    size_t at = 0;

    for (size_t i = 0; i < naive->slice_changes.count; i++) {
        struct slice_change change = naive->slice_changes.items[i], twin = {.at_s = NO_TIME_S};

        if (change.job != job)
            continue;
        while (at < engine->slice_changes.count &&
               (twin = engine->slice_changes.items[at++]).job != job)
            twin.at_s = NO_TIME_S;
        if (!same(subject, slice_state_names[change.state], change.at_s, twin.at_s, error) ||
            !same(subject, "its slice's state", change.state, twin.state, error) ||
            !same(subject, "its slice's pool", change.pool, twin.pool, error))
            return false;
    }
    return true;
}

static struct held_back find_held_back(const struct record *record, const struct held_back *like)
{
    for (size_t i = 0; i < record->held_back.count; i++) {
        struct held_back row = record->held_back.items[i];

        if (row.quota == like->quota && row.limit == like->limit && row.user == like->user)
            return row;
    }
    return (struct held_back){0};
}

/* The rows may come in any order. */
static bool same_held_back(const struct record *naive, const struct record *engine,
                           struct error *error)
{
    const char *subject = "the run";

    for (size_t i = 0; i < naive->held_back.count; i++) {
        struct held_back row = naive->held_back.items[i], twin = find_held_back(engine, &row);
        const char *quota = naive->scenario->quotas[row.quota].name;

        if (!same(quota, "held_back.job_s", row.job_s, twin.job_s, error) ||
            !same(quota, "held_back.asked", row.asked, twin.asked, error))
            return false;
    }
    return SAME(held_back.count);
}

bool records_agree(const struct record *naive, const struct record *engine, struct error *error)
{
    const struct scenario *scenario = naive->scenario;
    const char *subject = "the run";
    bool agrees = SAME(job_count) && same_attempts(naive, engine, error) && SAME(end_s) &&
                  SAME(handbacks.count);

    for (size_t i = 0; agrees && i < naive->handbacks.count; i++)
        agrees = SAME(handbacks.items[i].emptied_s);
    for (uint32_t job = 0; agrees && job < naive->job_count; job++)
        agrees = same_job(scenario_job_name(scenario, job), &naive->jobs[job], &engine->jobs[job],
                          error) &&
                 same_slice_states(naive, engine, job, error);
    for (uint32_t pool = 0; agrees && pool < scenario->pool_count; pool++)
        agrees = same_pool_time(scenario->pools[pool].name, &naive->pool_times[pool],
                                &engine->pool_times[pool], error) &&
                 same_capacity(naive, engine, pool, error);
    agrees = agrees && SAME(capacity.count) && SAME(slice_changes.count) &&
             same_held_back(naive, engine, error);
    for (uint32_t quota = 0; agrees && quota < scenario->quota_count; quota++) {
        subject = scenario->quotas[quota].name;
        agrees = SAME(over_quota[quota]) && SAME(denied[quota]);
    }
    return agrees;
}

static bool same_ledger(const struct naive_time *naive, const struct record *engine,
                        struct error *error)
{
    struct analysis *analysis = analysis_create(engine, WITHOUT_WASTE);
    const gpu_time *entries = analysis->ledger.entries;
    const char *subject = "the ledger";
    bool agrees =
        same(subject, "busy", naive->busy, entries[LEDGER_BUSY], error) &&
        same(subject, "idle", naive->idle, entries[LEDGER_IDLE], error) &&
        same(subject, "unmeasured", naive->unmeasured, entries[LEDGER_UNMEASURED], error) &&
        same(subject, "lost", naive->lost, entries[LEDGER_LOST], error) &&
        same(subject, "forgone", naive->forgone, entries[LEDGER_FORGONE], error);

    analysis_destroy(analysis);
    return agrees;
}

bool naive_agrees(const struct naive_result *naive, const struct record *engine,
                  struct error *error)
{
    return records_agree(naive->record, engine, error) && same_ledger(&naive->time, engine, error);
}
