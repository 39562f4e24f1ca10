#include "report/results/calibration.h"

#include <math.h>

void calibration_destroy(struct calibration *calibration)
{
    if (!calibration)
        return;
    arena_free(&calibration->arena);
    free(calibration);
}

double wait_distance(double simulated_s, double recorded_s)
{
    const double softening_s = 30;

    return fabs(log((simulated_s + softening_s) / (recorded_s + softening_s)));
}

double recorded_waits_distance(const struct recorded_waits *waits)
{
    return wait_distance(waits->simulated.mean_s, waits->recorded.mean_s) +
           wait_distance(waits->simulated.p95_s, waits->recorded.p95_s);
}
