#include "report/format/chart/waits.h"

#include "report/analysis/common/measured.h"

const struct wait_band wait_bands[WAIT_BAND_COUNT] = {
    {"no wait", 0},
    {"up to 1 minute", MINUTE_S},
    {"1 to 10 minutes", 10 * MINUTE_S},
    {"10 to 60 minutes", HOUR_S},
    {"1 to 6 hours", 6 * HOUR_S},
    {"6 to 24 hours", DAY_S},
    {"1 to 7 days", WEEK_S},
    {"over 7 days", NEVER_S},
};

struct wait_spread wait_spread_of(const struct record *record)
{
    struct wait_spread spread = {0};
    struct job_interval jobs = measured_jobs(record);

    for (uint32_t job = jobs.first; job < jobs.end; job++) {
        const struct job_result *result = &record->jobs[job];
        size_t band = 0;

        if (result->outcome == OUTCOME_REJECTED)
            continue;
        while (result->wait_s > wait_bands[band].most_s)
            band++;
        spread.jobs[band]++;
        spread.job_count++;
        if (band >= spread.band_count)
            spread.band_count = band + 1;
    }
    return spread;
}
