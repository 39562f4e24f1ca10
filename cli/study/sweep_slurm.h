/* sweep_slurm.h - `sweep --slurm`: hand a sweep to a cluster, in place of running it here. */
#ifndef CLI_STUDY_SWEEP_SLURM_H
#define CLI_STUDY_SWEEP_SLURM_H

#include "cli/study/studies.h"

extern const struct flag slurm_flags[];

/* Check those flags. With --slurm, `*shard_count` gets the most tasks that there may be. */
bool slurm_flags_read(const struct arguments *arguments, uint32_t *shard_count,
                      struct error *error);

/* Settle the sweep's number of shards, so that Slurm will accept its array. The default is lowered
 * to Slurm's limit. A --shards that is over the limit is refused.
 */
bool slurm_fit_shards(struct study *study, struct sweep *sweep, struct error *error);

/* Write the scripts for the sweep's shards, submit them, and say what happens next. */
bool sweep_on_slurm(struct study *study, const struct sweep *sweep, struct error *error);

#endif
