/* caps.h - the limits of an association or a QOS on GPUs, CPUs, memory and jobs. */
#ifndef INPUT_SITE_SLURM_CAPS_H
#define INPUT_SITE_SLURM_CAPS_H

#include "input/site/slurm/importer.h"

/* Each may be NOT_SET. */
struct slurm_caps {
    int64_t gpus, cpus, memory_mib, jobs;
};

/* Take the GPUs, CPUs and memory out of a list of resources. At a site with one type of GPU, a
 * limit on that type is one on GPUs. Nothing is taken if the site does not enforce its limits.
 */
struct slurm_caps caps_read(struct slurm_importer *importer, struct slurm_entry *items,
                            const struct slurm_field *jobs, const char *subject);

/* A limit on the GPUs of one pool, at a site that has several; else NOT_SET. */
int64_t caps_read_pool(struct slurm_importer *importer, struct slurm_entry *items, uint32_t pool);

static inline bool caps_are_empty(struct slurm_caps caps)
{
    return (caps.gpus & caps.cpus & caps.memory_mib & caps.jobs) == NOT_SET;
}

/* `jobs_key` is the key for the last of them. */
void caps_write(struct slurm_caps caps, struct draft *map, const char *jobs_key);

#endif
