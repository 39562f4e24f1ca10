#include "cli/check/findings.h"

#include "policy/scheduler/slurm/keys.h"
#include "report/format/words.h"

static struct prose *add_finding(finding_list *list, const char *kind)
{
    vec_push(list, (struct finding){.kind = kind});
    return &list->items[list->count - 1].text;
}

static void add_victim(struct prose *text, const struct policy *victim, size_t mode_param,
                       const struct policy *preemption)
{
    int64_t mode = policy_number(victim, mode_param);

    if (mode == PREEMPT_AS_CLUSTER)
        mode = policy_number(preemption, PREEMPTION_MODE);
    prose_add(text, "%s (%s)", victim->name, mode == PREEMPT_CANCEL ? "cancelled" : "requeued");
}

static void tell_qos(struct check_findings *findings, const struct policy *preemption)
{
    struct policy_list table = slurm_table(findings->scenario, SLURM_QOS);
    bool is_on = slurm_number_or(preemption, PREEMPTION_BY, -1) == PREEMPT_BY_QOS;

    for (const struct policy *qos = table.items; qos < table.items + table.count; qos++) {
        struct policy_list victims = qos->values[QOS_PREEMPT].items;

        if (victims.count == 0)
            continue;
        if (!is_on) {
            prose_add(add_finding(&findings->warnings, "never_fires"),
                      "The `preempt` list of QOS %s can never fire, because `scheduler.preemption` "
                      "is not by QOS; set it to `on`",
                      qos->name);
            continue;
        }

        struct prose *text = add_finding(&findings->rules, "qos");
        prose_add(text, "Jobs of QOS %s may preempt those of ", qos->name);
        for (uint32_t i = 0; i < victims.count; i++) {
            prose_add(text, "%s", list_joint(i, victims.count));
            add_victim(text, policy_list_find(table, victims.items[i].name), QOS_PREEMPT_MODE,
                       preemption);
        }
        prose_add(text, ", in any account.");
    }
}

static void tell_partitions(struct check_findings *findings, const struct policy *preemption)
{
    struct policy_list table = slurm_table(findings->scenario, SLURM_PARTITIONS);
    int64_t top_tier = 0;

    for (uint32_t i = 0; i < table.count; i++)
        top_tier = max64(top_tier, policy_number(&table.items[i], PARTITION_TIER));
    for (const struct policy *row = table.items; row < table.items + table.count; row++) {
        if (policy_number(row, PARTITION_TIER) == top_tier ||
            policy_number(row, PARTITION_PREEMPT_MODE) == PREEMPT_NEVER)
            continue;

        struct prose *text = add_finding(&findings->rules, "partition_prio");
        prose_add(text, "Jobs of a partition above tier %d may preempt those of ",
                  (int)policy_number(row, PARTITION_TIER));
        add_victim(text, row, PARTITION_PREEMPT_MODE, preemption);
        prose_add(text, ", on the nodes that they share.");
    }
}

static void warn_of_no_effect(struct check_findings *findings)
{
    const struct scenario *scenario = findings->scenario;
    const struct policy *settings = slurm_settings(scenario);
    bool has_weights = false, has_time_limits = scenario->spec_count == 0;

    for (uint32_t id = 0; id < scenario->quota_count; id++)
        has_weights |= scenario->quotas[id].weight_ppm != PPM;
    for (uint32_t id = 0; id < scenario->spec_count; id++)
        has_time_limits |= scenario->specs[id].max_runtime_s > 0;
    if (has_weights &&
        !slurm_number_or(slurm_group(settings, SLURM_PRIORITY), FACTOR_FAIR_SHARE, 0))
        prose_add(add_finding(&findings->warnings, "no_effect"),
                  "The quotas' `weight` has no effect, because `scheduler.priority.fair_share` is "
                  "0; give it a weight");
    if (!has_time_limits && slurm_group(settings, SLURM_BACKFILL))
        prose_add(
            add_finding(&findings->warnings, "no_time_limits"),
            "No job has a time limit, so backfill cannot keep nodes for a large job; give the "
            "jobs a `max_runtime`, or their partition a `max_time`");
}

void findings_on_slurm(struct check_findings *findings)
{
    if (slurm_settings(findings->scenario)->spec->params != slurm_params)
        return;

    const struct policy *preemption =
        slurm_group(slurm_settings(findings->scenario), SLURM_PREEMPTION);
    tell_qos(findings, preemption);
    if (slurm_number_or(preemption, PREEMPTION_BY, -1) == PREEMPT_BY_PARTITION)
        tell_partitions(findings, preemption);
    findings->no_rules =
        slurm_number_or(preemption, PREEMPTION_BY, -1) == PREEMPT_BY_PARTITION
            ? "Nobody: no partition that allows preemption has a lower `tier` than another."
        : preemption ? "Nobody: no QOS has a `preempt` list."
                     : "Nobody: `scheduler.preemption` is off.";
    warn_of_no_effect(findings);
}
