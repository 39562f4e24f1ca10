/* job_index.h - find the jobs that have a name, and of those the ones that ran at some time. */
#ifndef INPUT_SERIES_MATCH_JOB_INDEX_H
#define INPUT_SERIES_MATCH_JOB_INDEX_H

#include "base/intern.h"
#include "base/units.h"

struct indexed_job {
    uint32_t job, name;
    struct interval ran;
    int64_t last_end_s; /* of this job and those of its name before it */
};

/* All zeroes is an empty one. Add every job, and seal it before the first search. */
struct job_index {
    struct intern names;
    VEC(struct indexed_job) jobs; /* by name, and then by start */
    VEC(uint32_t) firsts;         /* by name, and one more for the end */
};

void job_index_add(struct job_index *index, const char *name, uint32_t job, struct interval ran);
void job_index_seal(struct job_index *index);
void job_index_free(struct job_index *index);

struct indexed_jobs {
    const struct indexed_job *first, *end;
};

/* The jobs of one name, by start. */
struct indexed_jobs job_index_find(const struct job_index *index, const char *name, size_t length);

/* The shortest part of such a range that holds every job which overlaps `span`, in O(log jobs). */
struct indexed_jobs indexed_jobs_near(struct indexed_jobs range, struct interval span);

#endif
