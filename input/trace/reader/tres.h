/* tres.h - the GPUs, CPUs and memory in one of Slurm's lists of resources, such as
 * "cpu=8,gres/gpu=2,mem=64G". */
#ifndef INPUT_TRACE_READER_TRES_H
#define INPUT_TRACE_READER_TRES_H

#include "input/field.h"

/* The ways in which Slurm gives a job a part of a GPU. */
enum share_kind { SHARE_SHARD, SHARE_MPS, SHARE_MIG, SHARE_KIND_COUNT };

struct gpu_shares {
    int64_t per_gpu[SHARE_KIND_COUNT]; /* how many make one GPU; 0 if that is not known */
    bool is_given[SHARE_KIND_COUNT];   /* by the entry */
    bool was_seen[SHARE_KIND_COUNT];   /* in a list */
};

/* Read an entry's `per_gpu`, which may be NULL. */
bool gpu_shares_read(const struct yaml *node, struct gpu_shares *shares, struct error *error);

bool tres_is_list(const char *text);

/* In place of a count: the list has only shards, and how many make a GPU is not known. */
#define UNKNOWN_SHARE_MGPUS INT64_C(-1)

/* Slurm lists a typed GPU twice, as gres/gpu and as gres/gpu:a100, so the typed counts are added up
 * only where there is no other. gres/gpumem and gres/gpuutil are no GPUs. The older "gpu:a100:2" is
 * read too. An error names no file or line.
 */
bool tres_count_gpus(const char *text, struct gpu_shares *shares, int64_t *mgpus,
                     struct error *error);

/* The `cpu` and the `mem` of a list. Each gives NOT_LISTED if the list has none. An error names no
 * file or line.
 */
#define NOT_LISTED INT64_C(-1)
bool tres_count_cpus(const char *text, int64_t *microcpus, struct error *error);
bool tres_count_memory(const char *text, int64_t *bytes, struct error *error);

/* The gres/gpuutil of a list of usage, which is a sum of percentages, as a number of busy GPUs.
 * False if the list has none.
 */
bool tres_busy_gpus(const char *text, int64_t *mgpus);

#endif
