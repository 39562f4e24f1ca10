/* study_report.h - the answers of compare, sweep and plan, on a terminal and as JSON.
 *
 * docs/studies.md describes both.
 */
#ifndef REPORT_FORMAT_STUDY_STUDY_REPORT_H
#define REPORT_FORMAT_STUDY_STUDY_REPORT_H

#include "report/format/json.h"
#include "report/format/terminal.h"
#include "report/results/comparison.h"
#include "report/results/plan.h"
#include "report/results/sweep.h"

/* Each prints its verdict first. Unless `shows_all`, a long table keeps only the rows that matter
 * most, and says so. */
void comparison_print(const struct terminal *terminal, const struct comparison_report *comparison,
                      bool shows_all);
void sweep_print(const struct terminal *terminal, const struct sweep *sweep, bool shows_all);
void plan_print(const struct terminal *terminal, const struct plan *whole, bool shows_all);

/* The tables of one case other than the base, by its place. */
void comparison_print_case(const struct terminal *terminal,
                           const struct comparison_report *comparison, size_t place,
                           bool shows_all);

/* Each adds members to an object that the caller has opened. */
void candidate_put_json(struct json_writer *json, const struct result_candidate *candidate);
void estimate_put_json(struct json_writer *json, const struct estimate *estimate);
void comparison_put_json(struct json_writer *json, const struct comparison_report *comparison);
void comparison_put_case_json(struct json_writer *json, const struct comparison_report *comparison,
                              size_t place);
void sweep_put_json(struct json_writer *json, const struct sweep *sweep);
void plan_put_json(struct json_writer *json, const struct plan *plan);

#endif
