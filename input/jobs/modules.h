/* modules.h - `modules`: defaults for the jobs of each module, at the top and on any quota. */
#ifndef INPUT_JOBS_MODULES_H
#define INPUT_JOBS_MODULES_H

#include "input/jobs/terms.h"

/* These keys are part of the job table and not of a spec, so the table's builder reads them. */
#define TABLE_DEFAULT_KEYS (KEY_BIT(JOB_USER) | KEY_BIT(JOB_DURATION) | KEY_BIT(JOB_UTILIZATION))

struct table_default {
    uint32_t quota; /* NO_ID for the top level */
    enum module module;
    enum job_field key;
    const struct yaml *node;
};

/* All zeroes is an empty one. */
struct modules {
    /* By quota, then module. The value of one of TABLE_DEFAULT_KEYS is a place in `table_defaults`.
     */
    const struct job_values **defaults;
    VEC(struct table_default) table_defaults;
    job_keys given; /* the keys that have a default anywhere */
    struct job_terms terms;
    struct arena arena;
};

/* `top` and each of `by_quota` is a `modules` node, or NULL. */
bool modules_read(const struct load *load, const struct yaml *top,
                  const struct yaml *const *by_quota, struct modules *modules, struct error *error);
void modules_free(struct modules *modules);

/* For a job with these values: of each key, what the nearest quota on its path says, or the top. */
static inline const struct job_values *modules_defaults(const struct modules *modules,
                                                        const struct job_values *job)
{
    return modules->defaults[job_values_or(job, JOB_QUOTA, ROOT_QUOTA) * MODULE_COUNT +
                             job_values_or(job, JOB_MODULE, MODULE_DLC)];
}

#endif
