/* policies.h - read the policies of a scenario, each by the description of its keys. */
#ifndef INPUT_CLUSTER_POLICIES_H
#define INPUT_CLUSTER_POLICIES_H

#include "input/field.h"
#include "model/scenario.h"

/* One policy from a mapping of its keys. With NULL, every key has its default. */
bool policy_read(struct arena *arena, const struct yaml *map, const struct policy_spec *spec,
                 struct policy *policy, struct error *error);

/* A set of PARAM_PRIORITIES or of PARAM_MODULES. NULL leaves `*set` as it is. */
bool policy_read_set(const struct yaml *node, enum param_type type, int64_t *set,
                     struct error *error);

/* The `scheduler` mapping, which may be NULL. It also sets the scenario's `rule_names`. */
bool policies_read_scheduler(struct scenario *scenario, const struct yaml *map,
                             struct error *error);

/* A quota's `queue` and `preemption`. A queue that is not given stays as it is. */
bool policies_read_quota(struct arena *arena, const struct yaml *quota_map, struct quota *quota,
                         struct error *error);

#endif
