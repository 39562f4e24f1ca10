#include "input/site/pai/rules.h"

#include <string.h>

#include "base/table/table.h"
#include "input/records/member.h"

const struct pai_queue pai_queues[PAI_QUEUE_COUNT] = {
    {"PaiStrategyRoundRobin", "best_effort"},
    {"PaiStrategyStrictFIFO", "fifo"},
    {"PaiStrategyBalance", "balance"},
    {"PaiStrategyIntelligent", "intelligent"},
};

/* The SDK gives no spelling, and nearby fields have both DLC and dlc. */
unsigned pai_product_modules(const char *product)
{
    unsigned modules = value_is_word(product, "all") ? ALL_MODULES : 0;

    for (unsigned module = 0; module < MODULE_COUNT; module++)
        modules |= (unsigned)(strcasestr(product, module_names[module]) != NULL) << module;
    return modules;
}

/* No list stands for all of the products. */
static unsigned read_products(const struct yaml *config, const char *quota, struct account *account)
{
    struct yaml_items products = member_items(config, "PreemptedProducts");
    unsigned modules = products.count ? 0 : ALL_MODULES;

    for (uint32_t i = 0; i < products.count; i++) {
        unsigned named = pai_product_modules(member_text(&products.items[i], ""));

        if (!named)
            account_add(account, ACCOUNT_LEFT_OUT, quota,
                        "PreemptedProducts other than DLC, DSW and EAS");
        modules |= named;
    }
    return modules;
}

static bool read_priorities(const struct yaml *config, const char *key, unsigned *set,
                            struct error *error)
{
    struct yaml_items list = member_items(config, key);

    *set = list.count ? 0 : ALL_PRIORITIES;
    for (uint32_t i = 0; i < list.count; i++) {
        int64_t priority = MIN_PRIORITY;

        if (!member_whole(&list.items[i], "", 0, MAX_PRIORITY, &priority, error))
            return false;
        *set |= 1U << max64(priority, MIN_PRIORITY);
    }
    return true;
}

static bool read_self(const struct yaml *quota_config, const char *quota, struct account *account,
                      struct pai_rule *rule, struct error *error)
{
    const struct yaml *config = member(quota_config, "SelfQuotaPreemptionConfig");
    bool is_on = false;

    if (!member_bool(quota_config, "EnableSelfQuotaPreemption", &is_on, error))
        return false;
    if (!is_on) {
        if (config && config->count > 0)
            account_add(account, ACCOUNT_EXACT, quota,
                        "a SelfQuotaPreemptionConfig that is switched off gives no rule");
        return true;
    }
    if (!member_items(config, "PreemptorPriorities").count ||
        !member_items(config, "PreemptedPriorities").count)
        account_add(account, ACCOUNT_APPROXIMATED, quota,
                    "the self rule lacks a list of priorities, which is read as all of them");
    account_unread_keys(account, quota, "SelfQuotaPreemptionConfig.", config,
                        WORDS("PreemptorPriorities", "PreemptedPriorities", "PreemptedProducts"));
    rule->modules = read_products(config, quota, account);
    return !rule->modules ||
           (read_priorities(config, "PreemptorPriorities", &rule->priorities, error) &&
            read_priorities(config, "PreemptedPriorities", &rule->victim_priorities, error));
}

static bool read_sub(const struct yaml *quota_config, const char *quota, struct account *account,
                     struct pai_rule *rule, struct error *error)
{
    const struct yaml *config = member(quota_config, "SubQuotaPreemptionConfig");
    const struct yaml *one = member(quota_config, "EnableSubQuotaPreemption");
    const struct yaml *other = member(quota_config, "EnablePreemptSubquotaWorkloads");
    bool is_one_on = false, is_other_on = false;
    int64_t bound = MAX_PRIORITY;

    if (!member_bool(one, "", &is_one_on, error) || !member_bool(other, "", &is_other_on, error) ||
        !member_whole(config, "PreemptedPriorityUpperBound", 0, INT32_MAX, &bound, error))
        return false;
    if (!is_one_on && !is_other_on) {
        if (config && config->count > 0)
            account_add(account, ACCOUNT_EXACT, quota,
                        "a SubQuotaPreemptionConfig that is switched off gives no rule");
        return true;
    }
    if (one && other && is_one_on != is_other_on)
        account_add(account, ACCOUNT_APPROXIMATED, quota,
                    "EnableSubQuotaPreemption and EnablePreemptSubquotaWorkloads disagree, and PAI "
                    "does not say which decides; the rule is taken to be on");
    if (!member(config, "PreemptedPriorityUpperBound") || bound == 0)
        account_add(account, ACCOUNT_APPROXIMATED, quota, "the sub-quota rule has %s",
                    bound ? "no bound on its victims' priority, which is read as 9"
                          : "a bound of 0 on its victims' priority, which is read as no rule");
    account_unread_keys(account, quota, "SubQuotaPreemptionConfig.", config,
                        WORDS("PreemptedPriorityUpperBound", "PreemptedProducts"));

    unsigned modules = read_products(config, quota, account);
    if (modules && bound > 0)
        *rule = (struct pai_rule){
            ALL_PRIORITIES, ALL_PRIORITIES & ((2U << min64(bound, MAX_PRIORITY)) - 1), modules};
    return true;
}

bool pai_rules_read(const struct yaml *config, const char *quota, struct account *account,
                    struct pai_rules *rules, struct error *error)
{
    *rules = (struct pai_rules){0};
    if (config && config->kind != YAML_MAP)
        return member_refuse(config, "an object", error);
    return read_self(config, quota, account, &rules->self, error) &&
           read_sub(config, quota, account, &rules->sub, error);
}

struct pai_rule pai_as_same_level(struct pai_rule self)
{
    self.victim_priorities &= (self.priorities & -self.priorities) - 1;
    return self.victim_priorities ? self : (struct pai_rule){0};
}
