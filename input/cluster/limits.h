/* limits.h - read a quota's `limits`. */
#ifndef INPUT_CLUSTER_LIMITS_H
#define INPUT_CLUSTER_LIMITS_H

#include "input/load.h"

/* `node` is a list of limits, one limit, or NULL. The pools must have been read. */
bool limits_read(struct load *load, const struct yaml *node, struct quota *quota,
                 struct error *error);

#endif
