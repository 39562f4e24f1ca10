/* random_record.h - made-up runs for testing the analysis, and the plainest way to read them.
 *
 * Each job's life is consistent, but no scheduler made it, so nothing keeps to a quota.
 */
#ifndef TESTS_SUPPORT_RANDOM_RECORD_H
#define TESTS_SUPPORT_RANDOM_RECORD_H

#include "base/random/random.h"
#include "model/record.h"

#define RANDOM_JOBS 24 /* at most */

struct random_record {
    struct scenario *scenario;
    struct record *record;
};

struct random_record random_record_create(struct random *random, int64_t longest_s);
void random_record_destroy(struct random_record *made);

/* From `low` to `high`, both included. */
int64_t random_between(struct random *random, int64_t low, int64_t high);

/* These share no code with model/profile.c and model/usage.c. */
struct reading plain_profile_reading(const struct profile *profile, int64_t at_s);
/* How far the job has come when second `at_s` begins, were its work to go on, in millionths. */
int64_t plain_position_ppm_s(const struct scenario *scenario, const struct attempt *attempt,
                             int64_t at_s);
struct reading plain_work_reading(const struct scenario *scenario, const struct attempt *attempt,
                                  int64_t at_s);
bool plain_holds(const struct attempt *attempt, int64_t at_s);
bool plain_works(const struct attempt *attempt, int64_t at_s);
struct reading plain_reading(const struct scenario *scenario, const struct attempt *attempt,
                             int64_t at_s);

/* Fail unless two figures are both NAN, or equal but for rounding. */
#define assert_figure(got, want) figure_check(got, want, #got)
void figure_check(double got, double want, const char *what);

#endif
