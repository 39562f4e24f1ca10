/* trial.h - try a file of readings on a trace's jobs, to find the `utilization` that `init` writes.
 */
#ifndef INPUT_SERIES_TRIAL_H
#define INPUT_SERIES_TRIAL_H

#include "base/error.h"
#include "base/zone.h"
#include "input/series/identity.h"

/* The files, of which there is at least one, are joined. `zone` is that of dates with no offset.
 * NULL on failure.
 */
struct series_trial *series_trial_open(const struct zone *zone, const char *const *paths,
                                       size_t count, struct error *error);
void series_trial_destroy(struct series_trial *trial);

void series_trial_add(struct series_trial *trial, const struct job_identity *job);

/* Both texts last as long as the trial. */
struct series_advice {
    const char *comment; /* whole lines of YAML comment, indented as the keys of a workload */
    const char *keys;    /* what follows `file` in the mapping, such as ", align: recorded" */
};

/* Call it once, after the last job. */
struct series_advice series_trial_advise(struct series_trial *trial);

#endif
