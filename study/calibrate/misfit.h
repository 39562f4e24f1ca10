/* misfit.h - one number for how far a run's waits are from those that its trace recorded. */
#ifndef STUDY_CALIBRATE_MISFIT_H
#define STUDY_CALIBRATE_MISFIT_H

#include "model/record.h"

/* It is 0 only if every measured job waits as it did. It adds up the distances of single jobs, of
 * teams' means, of the means of stretches of time, and of the whole mean and p95. The first tells
 * the right setting from one that gets the mean right by chance, and the rest keep the many short
 * waits from hiding the few long ones.
 */
double misfit_of(const struct record *record);

/* The measured jobs that have a recorded start, and that the run rejects. */
uint32_t misfit_count_rejected(const struct record *record);

/* By quota, from 0 to 1: how much of the error is in it. Release the array with free(). */
double *misfit_by_quota(const struct record *record);

/* Is the run as close to the recorded waits as they can show? No job may be rejected, and the mean
 * error of every quota must be small, and within `resolution_s` plus its own 95% interval.
 */
bool misfit_is_noise(const struct record *record, int64_t resolution_s);

#endif
