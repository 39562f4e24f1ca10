#include "study/remedy/side_effects.h"

#include "report/analysis/common/attempt_usage.h"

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

struct side_effects side_effects_of(const struct record *base, const struct record *changed,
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
