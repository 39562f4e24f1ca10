/* terms.h - the values of job keys, from their text. */
#ifndef INPUT_JOBS_TERMS_H
#define INPUT_JOBS_TERMS_H

#include "input/job_key.h"
#include "input/job_row.h"
#include "input/load.h"

/* The values that are not numbers, such as names. A job holds the id of each. All zeroes is an
 * empty one. */
struct job_terms {
    struct intern names, users, pool_lists, qos_names, partition_names;
};

void job_terms_free(struct job_terms *terms);

/* An error names no file or line. */
bool job_value_parse(struct job_terms *terms, const struct load *load, enum job_field key,
                     const char *text, int64_t *value, struct error *error);

/* One value from YAML, where `pool` may be a list. */
bool job_value_read(struct job_terms *terms, const struct load *load, enum job_field key,
                    const struct yaml *node, int64_t *value, struct error *error);

/* Refuse a mapping of job keys that gives a size, CPUs or memory in two ways. */
bool job_keys_check_size(const struct yaml *map, struct error *error);

/* Those of OPTIONAL_KEYS that the scenario counts. */
job_keys job_keys_counted(const struct load *load);

/* The pools that a value of JOB_POOL stands for, most wanted first. */
const uint32_t *job_terms_pools(const struct job_terms *terms, int64_t value, uint32_t *count);

/* The range of a key that is a number; both are 0 for any other. */
struct key_range {
    int64_t least, most;
};
struct key_range job_key_range(enum job_field key);

/* Refuse a row that has no duration. It returns false. */
bool job_row_lacks_duration(struct job_row *row, struct error *error);

#endif
