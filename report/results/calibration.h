/* calibration.h - a scenario fitted to recorded waits, and its error on jobs that the fit never
 * saw.
 */
#ifndef REPORT_RESULTS_CALIBRATION_H
#define REPORT_RESULTS_CALIBRATION_H

#include "report/results/provenance.h"
#include "report/results/search_effort.h"

enum fit_stage { BEFORE_FIT, AFTER_FIT, FIT_STAGE_COUNT };

/* One quota, with those below it, over the second half. */
struct fitted_quota {
    const char *name;
    bool is_team; /* it has no children */
    struct recorded_waits waits[FIT_STAGE_COUNT];
};

struct calibration {
    const char *name;
    struct provenance provenance;
    struct search_effort effort;
    const char *middle;                 /* the date at which the second half begins */
    struct recorded_waits first_half;   /* of the root, after the fit */
    uint32_t rejected[FIT_STAGE_COUNT]; /* jobs of the second half, which then have no wait */

    /* The scenario as written is as close to the first half as the record can show, so nothing was
     * fitted. Outages of the second half may still be among the changes.
     */
    bool is_within_noise;
    int64_t resolution_s; /* of the recorded times */

    const char *const *changes; /* each in words */
    size_t change_count;
    const struct setting *settings;
    size_t setting_count;
    const struct setting *variant; /* the same, after the --variant and --set that were given */
    size_t variant_count;
    size_t later_outage_count; /* those that were read off the second half */

    /* The root, and then each quota that has such jobs, the worst error after the fit first. */
    const struct fitted_quota *quotas;
    size_t quota_count;
    struct arena arena;
};

void calibration_destroy(struct calibration *calibration);

/* How far a simulated wait is from a recorded one: the logarithm of their ratio, without its sign.
 * Half a minute is added to both, so that waits of a few seconds are not far apart.
 */
double wait_distance(double simulated_s, double recorded_s);
/* The sum of that distance for the mean and for the 95th percentile. */
double recorded_waits_distance(const struct recorded_waits *waits);

static inline bool fitted_quota_is_explained(const struct fitted_quota *quota)
{
    const struct recorded_waits *waits = &quota->waits[AFTER_FIT];

    return wait_is_close(waits->simulated.mean_s, waits->recorded.mean_s);
}

#endif
