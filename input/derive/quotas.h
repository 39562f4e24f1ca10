/* quotas.h - the tree of a derived scenario: a cluster sized by its peak, and a quota for each
 * team. */
#ifndef INPUT_DERIVE_QUOTAS_H
#define INPUT_DERIVE_QUOTAS_H

#include "input/derive/survey.h"

/* Write `quotas`, and give the number of teams in it. It sorts the survey's teams by size. */
size_t derive_write_quotas(struct trace_survey *survey, FILE *out);

#endif
