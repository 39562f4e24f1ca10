/* advice_report.h - the answer of `advise` in words, on a terminal and as JSON.
 *
 * docs/advise.md describes them.
 */
#ifndef REPORT_FORMAT_STUDY_ADVISE_ADVICE_REPORT_H
#define REPORT_FORMAT_STUDY_ADVISE_ADVICE_REPORT_H

#include "report/format/report_table.h"
#include "report/results/advice.h"

/* The verdict. It has no path or flag in it, except in a goal. */
struct opening advice_opening(const struct advice *advice);

void advice_say_symptoms(struct prose *prose, const struct advice *advice);
/* The guards that were in force, and the site that limited the search. */
void advice_say_bounds(struct prose *prose, const struct advice *advice);
/* What one of the advice's `passed_over` would give, and why it is not proposed. */
void advice_say_passed_over(struct prose *prose, const struct advice *advice, size_t place);
/* Its name and its roles, as a heading. */
void proposal_add_title(struct prose *prose, const struct proposal *proposal);
/* Its gains and costs, whose they are, and the jobs that it stops. */
void proposal_say_effects(struct prose *prose, const struct advice *advice,
                          const struct proposal *proposal);

/* A row for each change of a proposal, with what it gives. */
struct report_table proposal_table(const struct advice *advice, const struct proposal *proposal);

#define PASSED_OVER_LABEL "Not chosen"
#define EXPORT_ADVICE "To print what the site's administrator would apply, run:"

void advice_print(const struct terminal *terminal, const struct advice *advice, bool shows_all);
/* It adds members to an object that the caller has opened. */
void advice_put_json(struct json_writer *json, const struct advice *advice);

#endif
