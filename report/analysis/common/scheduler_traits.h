/* scheduler_traits.h - what a quota's settings mean under the scenario's scheduler. */
#ifndef REPORT_ANALYSIS_COMMON_SCHEDULER_TRAITS_H
#define REPORT_ANALYSIS_COMMON_SCHEDULER_TRAITS_H

#include <string.h>

#include "model/record.h"

/* Under Slurm a quota is an account. Its size is only a ceiling, and it has no queue of its own. */
static inline bool quotas_are_accounts(const struct scenario *scenario)
{
    return strcmp(scenario->scheduler.items[0].spec->name, "slurm") == 0;
}

/* Denied time is the part of its guarantee that a quota waited for. An account has no guarantee. */
static inline bool record_has_denied_time(const struct record *record)
{
    return record_meters_sharing(record) && !quotas_are_accounts(record->scenario);
}

#endif
