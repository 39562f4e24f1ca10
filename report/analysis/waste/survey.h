/* survey.h - the waste analysis of a run, in steps, so that it can share a pass over the attempts.
 *
 * Open it, add every attempt, then close it, which releases it.
 */
#ifndef REPORT_ANALYSIS_WASTE_SURVEY_H
#define REPORT_ANALYSIS_WASTE_SURVEY_H

#include "report/analysis/common/attempt_usage.h"
#include "report/analysis/waste/waste.h"

struct waste_survey *survey_open(const struct record *record, const struct waste_options *options,
                                 struct error *error);
void survey_add(struct waste_survey *survey, const struct attempt_usage *used);
struct waste *survey_close(struct waste_survey *survey, struct error *error);

/* Does the attempt hold its GPUs at any sample? It is quickest if asked in order of finish. */
bool survey_samples(struct waste_survey *survey, const struct attempt *attempt);

/* The rest is used only by the survey itself. */

/* scope.c: which holder each attempt belongs to. */
struct scope {
    const struct scenario *scenario;
    enum waste_scope kind;
    uint32_t id_count;
    uint32_t *departments; /* by quota, for SCOPE_DEPARTMENT; release it with free() */
};

struct scope scope_make(const struct record *record, enum waste_scope kind);

uint32_t scope_holder_of(const struct scope *scope, const struct attempt_usage *used);
/* NULL where the id is no holder's. */
const char *scope_holder_name(const struct scope *scope, uint32_t id);
/* Does the holder stand for the own jobs of a quota that has children? */
bool scope_holder_is_parent(const struct scope *scope, uint32_t id);

/* What narrows a scope. For no name, they give NO_ID and the root. */
bool scope_find_pool(const struct scenario *scenario, const char *name, uint32_t *pool,
                     struct error *error);
bool scope_find_quota(const struct scenario *scenario, const char *name, uint32_t *quota,
                      struct error *error);

/* idle_now.c: the jobs that are idle in the window's last second. */

/* All zeroes is an empty list; free(list.entries.items) releases it. */
struct idle_list {
    VEC(struct idle_entry) entries;
};

/* Take an attempt that holds GPUs now, if it is idle. */
void idle_list_offer(struct idle_list *list, const struct waste *waste,
                     const struct scenario *scenario, const struct attempt_usage *used);

/* Fill in the idle projects of a waste whose holders are judged. */
void idle_list_report(struct idle_list *list, struct waste *waste, const struct scenario *scenario);

#endif
