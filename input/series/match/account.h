/* account.h - count the GPU-hours that ask for measured utilization, by how they found a series or
 * why they found none.
 */
#ifndef INPUT_SERIES_MATCH_ACCOUNT_H
#define INPUT_SERIES_MATCH_ACCOUNT_H

#include "input/series/match/match.h"

/* Sums of GPU time, one for each text. */
struct shares {
    struct intern texts;
    VEC(gpu_time) sizes;
};

/* All zeroes is an empty one. */
struct match_account {
    gpu_time wanted;
    struct shares ways;          /* by which jobs found a series */
    struct shares random_teams;  /* whose jobs were assigned one */
    gpu_time ambiguous, untimed; /* `untimed` lacks the recorded times that `align` needs */
    gpu_time mistimed;           /* its series has no reading during its recorded run */
    gpu_time foreign;            /* it takes a series of its name from another time */
    gpu_time cut, covered;       /* of the jobs whose readings are cut to their recorded runs */
    const char *ambiguous_job;   /* an example, or NULL */
    const char *hint;            /* why the first job with no series has none, or NULL */
    struct arena arena;
};

/* The profile that a job gets from a series, counted as found in this `way`. With `is_cut`, it is
 * the part in the job's recorded run, and its steps are put in `arena`. It returns false if there
 * is none.
 */
bool account_take(struct match_account *account, const struct job_identity *job,
                  struct measured measured, const char *way, bool is_cut, struct arena *arena,
                  struct profile *profile);
/* The `way` of a series that is assigned at random. */
#define WAY_RANDOM NULL

/* The same for what match_jobs gave a job, which may be nothing. */
bool account_take_match(struct match_account *account, const struct series_set *set,
                        const struct job_identity *job, const struct match *match,
                        struct arena *arena, struct profile *profile);

void account_note(const struct match_account *account, struct note_list *notes);
void account_free(struct match_account *account);

#endif
