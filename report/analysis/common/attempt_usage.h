/* attempt_usage.h - an attempt with its usage worked out once, for every sum that needs it. */
#ifndef REPORT_ANALYSIS_COMMON_ATTEMPT_USAGE_H
#define REPORT_ANALYSIS_COMMON_ATTEMPT_USAGE_H

#include "model/usage.h"

struct attempt_usage {
    const struct attempt *attempt;
    const struct job *job;
    const struct demand *demand;
    struct usage usage;
    struct usage_totals whole;
    struct usage_totals forgone; /* the work left, if the attempt ends its job early; else zeroes */
    gpu_time lost;               /* if its job is requeued; else 0 */
};

/* Would a job that ends so have gone on? */
static inline bool outcome_is_early(enum outcome outcome)
{
    return outcome > OUTCOME_COMPLETED && outcome < OUTCOME_RUNNING;
}

/* Attempts are ordered by finish and jobs by submit, so a pass over the attempts would mostly wait
 * for memory. This prefetches a later attempt, the job of a nearer one, and the spec of one that is
 * nearer still. It must be inlined, or gcc removes it as having no effect.
 */
__attribute__((always_inline)) static inline void
attempt_usage_prefetch(const struct record *record, size_t index)
{
    const struct scenario *scenario = record->scenario;
    const struct attempt *attempts = record->attempts.items + index;

    if (index + 64 >= record->attempts.count)
        return;
    __builtin_prefetch(&attempts[64]);
    __builtin_prefetch(scenario_job(scenario, attempts[24].job));
    __builtin_prefetch(&scenario_job(scenario, attempts[24].job)->user);
    __builtin_prefetch(&scenario->demands[attempts[24].demand]);
    __builtin_prefetch(scenario_spec(scenario, attempts[8].job));
}

static inline void attempt_usage_read(struct attempt_usage *used, const struct scenario *scenario,
                                      const struct attempt *attempt)
{
    used->attempt = attempt;
    used->job = scenario_job(scenario, attempt->job);
    used->demand = &scenario->demands[attempt->demand];
    used->usage = usage_of(scenario, attempt);
    used->whole = usage_within(&used->usage, used->usage.held);
    used->forgone = (struct usage_totals){0};
    used->lost = 0;
    if (outcome_is_early(attempt->outcome) && attempt->ends_job) {
        struct usage rest = usage_remainder(&used->usage);

        used->forgone = usage_within(&rest, rest.held);
    } else if (outcome_is_early(attempt->outcome)) {
        used->lost = usage_lost(&used->usage);
    }
}

/* For a pass over all of a record's attempts. */
static inline void attempt_usage_read_nth(struct attempt_usage *used, const struct record *record,
                                          size_t index)
{
    attempt_usage_prefetch(record, index);
    attempt_usage_read(used, record->scenario, &record->attempts.items[index]);
}

static inline struct usage_totals attempt_usage_within(const struct attempt_usage *used,
                                                       struct interval window)
{
    if (window.from_s <= used->usage.held.from_s && used->usage.held.to_s <= window.to_s)
        return used->whole;
    return usage_within(&used->usage, window);
}

/* How many of the last seconds of an attempt's work made progress that was then lost. */
static inline int64_t attempt_lost_s(const struct attempt *attempt, const struct usage *usage)
{
    if (attempt->ends_job || attempt->outcome == OUTCOME_RUNNING)
        return 0;
    return min64((int64_t)(usage_lost(usage) / usage->mgpus / usage->speed_ppm),
                 usage->work.to_s - usage->work.from_s);
}

/* Held GPU time. What is neither busy nor unmeasured is idle. */
struct held_time {
    gpu_time held, busy, unmeasured;
};

static inline void held_time_add(struct held_time *time, int64_t mgpus, struct usage_totals totals)
{
    int64_t mgpus_ppm = mgpus * PPM; /* as gpu_time_of, but with one wide product and not two */
    int64_t unmeasured_s = totals.held_s - totals.overhead_s - totals.measured_s;

    time->held += (gpu_time)mgpus_ppm * totals.held_s;
    time->busy += (gpu_time)mgpus * totals.busy_ppm_s;
    time->unmeasured += (gpu_time)mgpus_ppm * unmeasured_s;
}

static inline gpu_time held_time_idle(const struct held_time *time)
{
    return time->held - time->busy - time->unmeasured;
}

#endif
