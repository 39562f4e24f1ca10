#include "tests/naive/settings.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"

static const char *const queues[] = {"best_effort", "fifo",     "balance", "intelligent",
                                     "sjf",         "backfill", "fair"};
static const char *const rules[] = {"same_level", "child_level", "within_quota",
                                    "reclaim",    "fair_share",  "spot"};

/* Returns `count` if the name is not there. */
static unsigned index_of(const char *name, const char *const *names, size_t count)
{
    unsigned index = 0;

    while (index < count && strcmp(names[index], name) != 0)
        index++;
    return index;
}

static unsigned number_or_zero(const struct policy *policy, const char *key)
{
    return policy_value(policy, key) ? (unsigned)policy_value(policy, key)->number : 0;
}

static void read_quota(struct quota_settings *settings, const struct quota *quota)
{
    settings->queue = index_of(quota->queue->name, queues, COUNT_OF(queues));
    for (uint32_t i = 0; i < quota->rules.count; i++) {
        const struct policy *rule = &quota->rules.items[i];

        settings->rules[index_of(rule->name, rules, RULE_SPOT)] =
            (struct rule){number_or_zero(rule, "priority"), number_or_zero(rule, "victim_priority"),
                          number_or_zero(rule, "modules"), number_or_zero(rule, "descendants"),
                          number_or_zero(rule, "only_lower")};
    }
}

bool settings_are_known(const struct scenario *scenario)
{
    bool are_known = strcmp(scenario->scheduler.items[0].name, "native") == 0;

    for (const struct quota *quota = scenario->quotas;
         quota < scenario->quotas + scenario->quota_count; quota++) {
        are_known &= index_of(quota->queue->name, queues, COUNT_OF(queues)) < COUNT_OF(queues);
        for (uint32_t i = 0; i < quota->rules.count; i++)
            are_known &= index_of(quota->rules.items[i].name, rules, RULE_SPOT) < RULE_SPOT;
    }
    return are_known;
}

static void read_sharing(struct settings *settings, struct policy_list scheduler)
{
    int64_t reserve_after_s = policy_list_value(scheduler, "reserve_after")->number;
    struct policy_list fair_share = policy_list_value(scheduler, "fair_share")->items;

    settings->reserve_after_s = reserve_after_s == PARAM_OFF ? NEVER_S : reserve_after_s;
    settings->has_fair_share = fair_share.count > 0;
    if (settings->has_fair_share && policy_value(fair_share.items, "half_life")->number > 0) {
        settings->half_life_s = policy_value(fair_share.items, "half_life")->number;
        settings->period_s = policy_value(fair_share.items, "period")->number;
    }
}

void settings_read(struct settings *settings, const struct scenario *scenario)
{
    struct policy_list scheduler = scenario->scheduler;
    int64_t order = policy_list_value(scheduler, "victim_order")->number;

    assert(settings_are_known(scenario) && scenario->quota_count <= MOST_QUOTAS &&
           order <= VICTIM_IDLEST);
    *settings = (struct settings){
        .victim_order = (enum naive_victim_order)order,
        .requeue_delay_s = policy_list_value(scheduler, "requeue_delay")->number,
        .interval_s = policy_list_value(scheduler, "interval")->number,
        .aging_s = policy_list_value(scheduler, "aging")->number,
        .balance_timeout_s = policy_list_value(scheduler, "balance_timeout")->number,
    };
    read_sharing(settings, scheduler);
    for (uint32_t id = 0; id < scenario->quota_count; id++)
        read_quota(&settings->quotas[id], &scenario->quotas[id]);
    for (size_t kind = 0; kind < RULE_KIND_COUNT; kind++)
        settings->rule_numbers[kind] =
            (uint8_t)index_of(rules[kind], scenario->rule_names, scenario->rule_name_count);
}
