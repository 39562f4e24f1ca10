/* The keys under `scheduler` as Slurm's QOS, settings and partitions. */
#include <inttypes.h>
#include <string.h>

#include "input/records/member.h"
#include "input/site/slurm/conf_keys.h"
#include "input/site/slurm/export.h"

static const char *const mode_names[] = {
    [PREEMPT_REQUEUE] = "REQUEUE", [PREEMPT_CANCEL] = "CANCEL", [PREEMPT_NEVER] = "OFF"};

static const char *joined(struct description *all, const char *list, const char *item)
{
    return arena_printf(&all->export->arena, "%s%s%s", list, *list ? "," : "", item);
}

static const char *spell_time(struct description *all, int64_t time_s)
{
    return arena_printf(&all->export->arena, "%d-%02d:%02d:%02d", (int)(time_s / DAY_S),
                        (int)(time_s % DAY_S / HOUR_S), (int)(time_s % HOUR_S / MINUTE_S),
                        (int)(time_s % MINUTE_S));
}

static bool check_minutes(struct description *all, int64_t time_s, const char *path)
{
    return time_s % MINUTE_S == 0 ||
           description_refuse(all, NULL, path, "Slurm keeps this time in whole minutes");
}

/* An option of a QOS or a partition, unless its key has the default. */
static void describe_key(struct description *all, struct slurm_item *item, const struct policy *row,
                         size_t param, const char *key, const char *cleared)
{
    const struct param_spec *spec = &row->spec->params[param];
    int64_t number = policy_number(row, param);
    const char *table = item->kind == ITEM_QOS ? "scheduler.qos" : "scheduler.partitions";

    if (number == spec->initial)
        return;
    if (spec->type == PARAM_KEYWORD)
        description_set(all, item, key, cleared, "%s", mode_names[number]);
    else if (spec->type == PARAM_DECIMAL)
        description_set(all, item, key, cleared, "%.12g", (double)number / PPM);
    else if (spec->type != PARAM_DURATION || strcmp(key, "GraceTime") == 0)
        description_set(all, item, key, cleared, "%" PRId64,
                        spec->type == PARAM_SIZE ? number >> 20 : number);
    else if (spec->min == 0 || check_minutes(all, number, table))
        description_set(all, item, key, cleared, "%s", spell_time(all, number));
}

static void describe_qos(struct description *all, const struct policy *qos)
{
    static const char *const lists[] = {"GrpTRES", "MaxTRESPerUser", "MaxTRESPerAccount",
                                        "MaxTRESPerJob"};
    static const char *const counts[] = {"GrpJobs", "MaxJobsPerUser", "MaxJobsPerAccount",
                                         "MaxTRESPerJob=node"};
    static const char *const resources[] = {"gres/gpu", "cpu", "mem"};
    struct slurm_item *item = description_item(all, ITEM_QOS, qos->name, "");
    struct policy_list victims = qos->values[QOS_PREEMPT].items;
    const char *names = "";

    describe_key(all, item, qos, QOS_PRIORITY, "Priority", "0");
    for (uint32_t i = 0; i < victims.count; i++)
        if (description_check_name(all, victims.items[i].name, NULL, "scheduler.qos"))
            names = joined(all, names, victims.items[i].name);
    if (*names)
        description_set(all, item, "Preempt", "", "%s", names);
    describe_key(all, item, qos, QOS_PREEMPT_MODE, "PreemptMode", "cluster");
    describe_key(all, item, qos, QOS_GRACE, "GraceTime", "0");
    describe_key(all, item, qos, QOS_MIN_RUNTIME, "PreemptExemptTime", "-1");
    describe_key(all, item, qos, QOS_USAGE_FACTOR, "UsageFactor", "1");
    describe_key(all, item, qos, QOS_MAX_TIME, "MaxWall", "-1");
    if (policy_number(qos, QOS_OVER_PARTITION))
        description_set(all, item, "Flags", "-OverPartQOS", "+OverPartQOS");
    for (size_t scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct policy *limits = slurm_group(qos, QOS_TOTAL + scope);

        for (size_t i = 0; limits && i < SLURM_RESOURCE_COUNT; i++)
            describe_key(all, item, limits, i,
                         i == SLURM_JOBS ? counts[scope]
                                         : arena_printf(&all->export->arena, "%s=%s", lists[scope],
                                                        resources[i]),
                         "-1");
    }
}

static void describe_billing(struct description *all, struct slurm_item *item,
                             const struct policy *billing)
{
    static const char *const names[] = {"GRES/gpu", "CPU", "Mem"};
    struct arena *arena = &all->export->arena;
    struct policy_list pools =
        billing ? billing->values[BILLING_POOLS].items : (struct policy_list){0};
    const char *list = billing ? "" : "GRES/gpu=1";

    for (size_t i = 0; billing && i < COUNT_OF(names); i++)
        if (policy_number(billing, i) > 0)
            list = joined(all, list,
                          arena_printf(arena, "%s=%.12g%s", names[i],
                                       (double)policy_number(billing, i) / PPM,
                                       i == BILLING_MEMORY ? "G" : ""));
    for (const struct policy *pool = pools.items; pool < pools.items + pools.count; pool++)
        if (description_check_name(all, pool->name, NULL, "scheduler.partitions"))
            list = joined(all, list,
                          arena_printf(arena, "GRES/gpu:%s=%.12g", pool->name,
                                       (double)policy_number(pool, POOL_BILLING_GPUS) / PPM));
    description_set(all, item, "TRESBillingWeights", "", "\"%s\"", *list ? list : "CPU=0");
    if (slurm_number_or(billing, BILLING_LARGEST, false))
        description_set(all, description_item(all, ITEM_SETTINGS, "", ""), "PriorityFlags", "",
                        "MAX_TRES");
}

static bool has_new_nodes(const struct description *all, const struct policy *partition)
{
    const struct scenario *base = all->export->base;
    const struct policy *old = base && base->scheduler.items[0].spec->params == slurm_params
                                   ? slurm_partition_named(base, partition->name)
                                   : NULL;
    struct policy_list nodes = partition->values[PARTITION_NODES].items;
    bool is_new = old && old->values[PARTITION_NODES].items.count != nodes.count;

    for (uint32_t i = 0; old && i < nodes.count; i++)
        is_new |= !policy_list_find(old->values[PARTITION_NODES].items, nodes.items[i].name);
    return is_new;
}

static void describe_partition(struct description *all, const struct policy *partition)
{
    struct slurm_item *item = description_item(all, ITEM_PARTITION, partition->name, "");
    const char *nodes =
        member_text(yaml_get(yaml_get(all->export->site, "partition_nodes"), partition->name), "");
    const char *qos = partition->values[PARTITION_QOS].text;

    if (*nodes && !strpbrk(nodes, " \t\r\n") && !has_new_nodes(all, partition))
        description_set(all, item, "Nodes", "", "%s", nodes);
    else if (partition->values[PARTITION_NODES].items.count == 0)
        description_set(all, item, "Nodes", "", "ALL");
    else
        description_refuse(all, NULL, "scheduler.partitions",
                           "the names of a partition's nodes are known only as they were imported");
    if (partition == slurm_partition_named(all->scenario, NULL))
        description_set(all, item, "Default", "NO", "YES");
    describe_key(all, item, partition, PARTITION_TIER, "PriorityTier", "1");
    describe_key(all, item, partition, PARTITION_PRIORITY, "PriorityJobFactor", "1");
    describe_key(all, item, partition, PARTITION_MAX_TIME, "MaxTime", "UNLIMITED");
    describe_key(all, item, partition, PARTITION_DEFAULT_TIME, "DefaultTime", "NONE");
    describe_key(all, item, partition, PARTITION_MAX_NODES, "MaxNodes", "UNLIMITED");
    describe_key(all, item, partition, PARTITION_GRACE, "GraceTime", "0");
    describe_key(all, item, partition, PARTITION_PREEMPT_MODE, "PreemptMode",
                 mode_names[slurm_number_or(
                     slurm_group(slurm_settings(all->export->wanted), SLURM_PREEMPTION),
                     PREEMPTION_MODE, PREEMPT_NEVER)]);
    if (qos && description_check_name(all, qos, NULL, "scheduler.partitions"))
        description_set(all, item, "QOS", "", "%s", qos);
    describe_billing(all, item, slurm_group(partition, PARTITION_BILLING));
}

static const char *spell_setting(struct description *all, const struct conf_key *key,
                                 int64_t number)
{
    const struct param_spec *param = conf_key_param(key);

    if (key->form == CONF_FLAG)
        return number ? "YES" : "NO";
    if (key->form != CONF_NUMBER && param->min > 0)
        check_minutes(all, number,
                      arena_printf(&all->export->arena, "scheduler.%s.%s", key->group, param->key));
    if (key->form == CONF_TIME)
        return spell_time(all, number);
    return arena_printf(&all->export->arena, "%" PRId64,
                        key->form == CONF_MINUTES ? divide_up(number, MINUTE_S) : number);
}

static void describe_conf_keys(struct description *all, struct slurm_item *item)
{
    const struct policy *settings = slurm_settings(all->scenario);
    struct yaml_items kept = yaml_as_list(yaml_get(all->export->site, "scheduler_parameters"));
    const char *parameters = "";

    for (const struct conf_key *key = slurm_conf_keys; key->name; key++) {
        const struct policy_list *group =
            key->group ? &policy_value(settings, key->group)->items : NULL;
        int64_t usual = max64(conf_key_param(key)->initial, 0);
        int64_t number = group && group->count == 0
                             ? usual
                             : slurm_number_or(group ? group->items : settings, key->param, 0);
        const char *value = spell_setting(all, key, number);

        if (number != usual && !key->is_parameter)
            description_set(all, item, key->name, spell_setting(all, key, usual), "%s", value);
        else if (number != usual)
            parameters = joined(all, parameters,
                                key->form == CONF_FLAG
                                    ? key->name
                                    : arena_printf(&all->export->arena, "%s=%s", key->name, value));
    }
    for (uint32_t i = 0; i < kept.count; i++)
        if (kept.items[i].kind == YAML_SCALAR && !strpbrk(kept.items[i].text, " \t\r\n"))
            parameters = joined(all, parameters, kept.items[i].text);
    if (*parameters)
        description_set(all, item, "SchedulerParameters", "\"\"", "%s", parameters);
}

static void describe_preemption(struct description *all, struct slurm_item *item,
                                const struct policy *preemption)
{
    const char *timeout = member_text(all->export->site, "message_timeout");
    int64_t message_s = *timeout ? strtol(timeout, NULL, 10) % DAY_S : 10;
    int64_t retry_s = policy_number(preemption, PREEMPTION_RETRY_AFTER);

    description_set(all, item, "PreemptType", "preempt/none", "preempt/%s",
                    policy_number(preemption, PREEMPTION_BY) == PREEMPT_BY_QOS ? "qos"
                                                                               : "partition_prio");
    description_set(all, item, "PreemptMode", "OFF", "%s",
                    mode_names[policy_number(preemption, PREEMPTION_MODE)]);
    if (retry_s < message_s) {
        description_refuse(all, NULL, "scheduler.preemption.retry_after",
                           "it is less than MessageTimeout");
        return;
    }
    description_set(all, item, "KillWait", "30", "%" PRId64, retry_s - message_s);
    if (*timeout)
        description_set(all, item, "MessageTimeout",
                        arena_printf(&all->export->arena, "%" PRId64, message_s), "%" PRId64,
                        message_s);
}

static void describe_settings(struct description *all, struct slurm_item *item)
{
    static const char *const resources[] = {"GRES/gpu", "CPU", "Mem"};
    const struct policy *settings = slurm_settings(all->scenario);
    const struct policy *factors = slurm_group(settings, SLURM_PRIORITY);
    int64_t delay_s = policy_number(settings, SLURM_REQUEUE_DELAY);
    const char *weights = "";

    description_set(all, item, "SchedulerType", "", "sched/%s",
                    slurm_group(settings, SLURM_BACKFILL) ? "backfill" : "builtin");
    description_set(all, item, "PriorityType", "", "priority/%s",
                    factors ? "multifactor" : "basic");
    describe_conf_keys(all, item);
    for (size_t i = 0; factors && i < COUNT_OF(resources); i++)
        if (policy_number(factors, FACTOR_GPUS + i) > 0)
            weights = joined(all, weights,
                             arena_printf(&all->export->arena, "%s=%" PRId64, resources[i],
                                          policy_number(factors, FACTOR_GPUS + i)));
    if (*weights)
        description_set(all, item, "PriorityWeightTRES", "\"\"", "%s", weights);
    if (slurm_group(settings, SLURM_PREEMPTION))
        describe_preemption(all, item, slurm_group(settings, SLURM_PREEMPTION));
    if (delay_s != slurm_params[SLURM_REQUEUE_DELAY].initial)
        description_set(all, item, "AuthInfo", "cred_expire=120 # keep its other options",
                        "cred_expire=%" PRId64 " # keep its other options", delay_s - 1);
}

void slurm_describe_scheduler(struct description *all)
{
    struct slurm_item *item = description_item(all, ITEM_SETTINGS, "", "");

    description_set(all, item, "AccountingStorageEnforce", "", "associations,limits,qos");
    if (!description_is_of_slurm(all) ||
        all->export->wanted->scheduler.items[0].spec->params != slurm_params) {
        description_refuse(all, NULL, "scheduler", "it is a setting of another scheduler");
        if (all->is_wanted)
            export_warn(all->export,
                        "a quota's `gpus` plus its `borrow` becomes a ceiling, and Slurm "
                        "guarantees no GPUs; to see the effect, set scheduler.kind=slurm");
        return;
    }

    struct policy_list qos = slurm_table(all->scenario, SLURM_QOS);
    struct policy_list partitions = slurm_table(all->scenario, SLURM_PARTITIONS);
    describe_settings(all, item);
    for (uint32_t i = 0; i < qos.count; i++)
        if (description_check_name(all, qos.items[i].name, NULL, "scheduler.qos"))
            describe_qos(all, &qos.items[i]);
    for (uint32_t i = 0; i < partitions.count; i++)
        if (!strpbrk(partitions.items[i].name, " \t\r\n#=\"\\") ||
            description_refuse(all, NULL, "scheduler.partitions",
                               "slurm.conf cannot hold this name"))
            describe_partition(all, &partitions.items[i]);
}
