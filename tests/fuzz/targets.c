#include "tests/fuzz/targets.h"

/* The sites share one function. Each has its own corpus, so that each gets its own time. */
const struct fuzz_target fuzz_targets[FUZZ_TARGET_COUNT] = {
    {"value", fuzz_value},       {"cron", fuzz_cron},           {"zone", fuzz_zone},
    {"table", fuzz_table},       {"series", fuzz_series},       {"metrics", fuzz_metrics},
    {"scenario", fuzz_scenario}, {"trace", fuzz_trace},         {"pai", fuzz_site},
    {"kai", fuzz_site},          {"runai", fuzz_site},          {"kueue", fuzz_site},
    {"slurm", fuzz_site},        {"saved-run", fuzz_saved_run},
};
