#include "report/analysis/jobs/unserved.h"

#include "report/analysis/common/measured.h"

struct unserved unserved_of(const struct record *record)
{
    struct job_interval measured = measured_jobs(record);
    uint32_t outcomes[OUTCOME_COUNT] = {0}, without_start = 0;

    for (uint32_t job = measured.first; job < measured.end; job++) {
        outcomes[record->jobs[job].outcome]++;
        without_start += record->jobs[job].first_start_s == NO_TIME_S;
    }
    return (struct unserved){measured.end - measured.first,
                             {
                                 [SHORT_MAX_RUNTIME] = outcomes[OUTCOME_TIMED_OUT],
                                 [SHORT_IDLE_TIMEOUT] = outcomes[OUTCOME_IDLE_STOPPED],
                                 [SHORT_EVICTED] = outcomes[OUTCOME_PREEMPTED],
                                 [SHORT_INTERRUPTED] = outcomes[OUTCOME_INTERRUPTED],
                                 [SHORT_REJECTED] = outcomes[OUTCOME_REJECTED],
                                 [SHORT_NEVER_STARTED] = without_start - outcomes[OUTCOME_REJECTED],
                             },
                             outcomes[OUTCOME_EXPIRED],
                             outcomes[OUTCOME_CANCELLED]};
}

struct unserved unserved_of_summary(const struct summary *summary)
{
    return (struct unserved){.jobs = summary->figures[FIGURE_JOBS],
                             .counts = {
                                 [SHORT_STOPPED] = summary->figures[FIGURE_STOPPED],
                                 [SHORT_REJECTED] = summary->figures[FIGURE_REJECTED],
                                 [SHORT_NEVER_STARTED] = summary->figures[FIGURE_NEVER_STARTED],
                             }};
}

struct unserved unserved_mean(const struct unserved *seeds, size_t count)
{
    struct unserved mean = {0};

    for (size_t seed = 0; seed < count; seed++) {
        mean.jobs += seeds[seed].jobs;
        mean.expired += seeds[seed].expired;
        mean.cancelled += seeds[seed].cancelled;
        for (size_t i = 0; i < SHORTFALL_COUNT; i++)
            mean.counts[i] += seeds[seed].counts[i];
    }
    mean.jobs /= (double)count;
    mean.cancelled /= (double)count;
    mean.expired /= (double)count;
    for (size_t i = 0; i < SHORTFALL_COUNT; i++)
        mean.counts[i] /= (double)count;
    return mean;
}
