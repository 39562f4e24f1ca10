/* The words that a scenario uses for the values of some enums. */
#include "model/growth.h"
#include "model/quota.h"
#include "model/service.h"

const char *const growth_names[GROWTH_COUNT] = {"spread", "in_place"};
const char *const module_names[MODULE_COUNT] = {"DLC", "DSW", "EAS"};
const char *const scaling_names[SCALING_COUNT] = {"fixed", "load", "schedule"};
