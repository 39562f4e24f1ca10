#include "report/analysis/waste/waste.h"

const char *const scope_names[SCOPE_COUNT] = {"project", "department", "pool",    "cluster",
                                              "module",  "user",       "workload"};

const char *const rank_names[RANK_COUNT] = {"idle", "efficiency"};

const char *const class_names[CLASS_COUNT] = {"IDLE", "UNDER_UTILIZED", "WELL_UTILIZED", "LOW_DATA",
                                              "UNKNOWN"};

const char *const holder_flag_names[HOLDER_FLAG_COUNT] = {"idle-since", "bursty", "memory-loaded",
                                                          "fractional"};

const char *const holder_figure_names[HOLDER_FIGURE_COUNT] = {
    "samples",   "held_gpus",      "avg_utilization",      "p95_utilization",
    "idle_gpus", "idle_gpu_hours", "exact_idle_gpu_hours", "unmeasured_gpu_hours",
    "idle_cost"};

double holder_figure(const struct holder *holder, size_t figure)
{
    const double figures[HOLDER_FIGURE_COUNT] = {holder->sample_count,
                                                 holder->held_gpus,
                                                 holder->avg_utilization,
                                                 holder->p95_utilization,
                                                 holder->idle_gpus,
                                                 holder->idle_gpu_hours,
                                                 holder->exact_idle_gpu_hours,
                                                 holder->unmeasured_gpu_hours,
                                                 holder->idle_cost};

    return figures[figure];
}

const struct waste_options waste_defaults = {
    .from_s = NO_TIME_S,
    .to_s = NO_TIME_S,
    .price = NAN,
    .drill_limit = 10,
    .ranked_count = SIZE_MAX,
    .keeps_points = true,
    .idle_ppm = 5 * PERCENT_PPM,
    .well_utilized_ppm = 50 * PERCENT_PPM,
};

void waste_destroy(struct waste *waste)
{
    if (!waste)
        return;
    free(waste->holders);
    arena_free(&waste->arena);
    free(waste);
}
