/* scheduler_traits.h - what a quota's settings mean under the scenario's scheduler. */
#ifndef REPORT_ANALYSIS_COMMON_SCHEDULER_TRAITS_H
#define REPORT_ANALYSIS_COMMON_SCHEDULER_TRAITS_H

#include "model/record.h"
#include "policy/scheduler.h"

static inline bool quotas_are_accounts(const struct scenario *scenario)
{
    return scheduler_ops_of(scenario)->quotas_are_accounts;
}

/* Denied time is the part of its guarantee that a quota waited for. An account has no guarantee. */
static inline bool record_has_denied_time(const struct record *record)
{
    return record_meters_sharing(record) && !quotas_are_accounts(record->scenario);
}

#endif
