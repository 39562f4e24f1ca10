/* calibration_report.h - the answer of `calibrate` in words, on a terminal and as JSON.
 *
 * docs/advise.md describes them.
 */
#ifndef REPORT_FORMAT_STUDY_CALIBRATE_CALIBRATION_REPORT_H
#define REPORT_FORMAT_STUDY_CALIBRATE_CALIBRATION_REPORT_H

#include "report/format/report_table.h"
#include "report/results/calibration.h"

/* The verdict: how far to trust the whole, which teams not to trust, and what the figures rest on.
 */
struct opening calibration_opening(const struct calibration *calibration);

/* What the fit changed, and how well the first half then fits. */
void calibration_say_fit(struct prose *prose, const struct calibration *calibration);

/* With a row for each of the first `count` quotas. */
struct report_table calibration_table(const struct calibration *calibration, size_t count);

#define CALIBRATED_VARIANT "calibrated"

void calibration_print(const struct terminal *terminal, const struct calibration *calibration,
                       bool shows_all);
/* It adds members to an object that the caller has opened. */
void calibration_put_json(struct json_writer *json, const struct calibration *calibration);

#endif
