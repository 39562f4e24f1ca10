/* search_effort.h - how much a search of `advise`, `calibrate` or `explain --remedy` did. */
#ifndef REPORT_RESULTS_SEARCH_EFFORT_H
#define REPORT_RESULTS_SEARCH_EFFORT_H

#include <stdbool.h>
#include <stddef.h>

struct search_effort {
    size_t runs, budget;
    size_t tried; /* how many settings were run, beside the base */
    /* How many of those had a run stopped for its evictions, and how many for its length. */
    size_t kept_evicting, too_long;
    bool is_interrupted;
};

#endif
