/* settings.h - the policies of a scenario, read by their names into the naive model's own terms. */
#ifndef TESTS_NAIVE_SETTINGS_H
#define TESTS_NAIVE_SETTINGS_H

#include "model/scenario.h"

enum { MOST_POOLS = 4, MOST_QUOTAS = 48, MOST_USERS = 8 };

enum naive_victim_order { VICTIM_YOUNGEST, VICTIM_LEAST_LOST, VICTIM_IDLEST };

enum queue_kind {
    QUEUE_BEST_EFFORT,
    QUEUE_FIFO,
    QUEUE_BALANCE,
    QUEUE_INTELLIGENT,
    QUEUE_SJF,
    QUEUE_BACKFILL,
    QUEUE_FAIR,
};

enum rule_kind {
    RULE_SAME_LEVEL,
    RULE_CHILD_LEVEL,
    RULE_WITHIN_QUOTA,
    RULE_RECLAIM,
    RULE_FAIR_SHARE,
    RULE_SPOT,
    RULE_KIND_COUNT,
};

/* All zeroes is a rule that is off. */
struct rule {
    unsigned priorities, victim_priorities, victim_modules;
    bool descendants, only_lower;
};

struct quota_settings {
    enum queue_kind queue;
    struct rule rules[RULE_SPOT];
};

struct settings {
    enum naive_victim_order victim_order;
    int64_t requeue_delay_s, interval_s, aging_s, balance_timeout_s;
    int64_t reserve_after_s; /* NEVER_S if it is off */
    bool has_fair_share;
    int64_t half_life_s, period_s; /* 0 if fair share keeps no history */
    struct quota_settings quotas[MOST_QUOTAS];
    uint8_t rule_numbers[RULE_KIND_COUNT]; /* as attempts name them */
};

/* Does the model have every policy that the scenario names? It cannot run any other scenario. */
bool settings_are_known(const struct scenario *scenario);
void settings_read(struct settings *settings, const struct scenario *scenario);

#endif
