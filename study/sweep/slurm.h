/* slurm.h - a sweep as a Slurm job array, with one shard a task, and a merge that follows it. */
#ifndef STUDY_SWEEP_SLURM_H
#define STUDY_SWEEP_SLURM_H

#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

/* Paths may be relative. The nodes must see this program, the present folder and these paths. */
struct slurm_request {
    const char *folder;   /* for the scripts, the shards and the logs */
    const char *database; /* that the shards are merged into */
    /* Each of these three lists ends with NULL. */
    const char *const *words;          /* of the command after "sweep", without its shard */
    const char *const *merge_words;    /* more options for the merge */
    const char *const *sbatch_options; /* for both jobs */
    uint32_t shard_count, threads;
};

struct slurm_jobs {
    const char *folder, *array_script, *merge_script; /* whole paths */
    const char *array_id, *merge_id;                  /* once they are submitted */
};

/* The text of `jobs` goes in `arena`. */
bool slurm_write_scripts(const struct slurm_request *request, struct slurm_jobs *jobs,
                         struct arena *arena, struct error *error);
/* The merge runs even if some tasks of the array fail, so that it keeps the finished runs and names
 * the missing ones.
 */
bool slurm_submit(const struct slurm_request *request, struct slurm_jobs *jobs, struct arena *arena,
                  struct error *error);

#define SLURM_DEFAULT_ARRAY_SIZE 1001

struct slurm_array_limit {
    int64_t task_count; /* the most in one array; 0 where arrays are turned off */
    /* The setting that gives the limit. NULL if Slurm did not answer, and its default is used. */
    const char *setting;
};

/* Ask `scontrol` about the cluster that sbatch would submit to, given these options. */
struct slurm_array_limit slurm_ask_array_limit(const char *const *sbatch_options,
                                               struct arena *arena);

#endif
