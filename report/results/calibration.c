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
