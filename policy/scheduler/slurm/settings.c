#include "policy/scheduler/slurm/settings.h"

#include <string.h>

#include "base/parse/scan.h"

const struct policy *slurm_qos_of(const struct scenario *scenario, const struct job_spec *spec)
{
    struct policy_list table = slurm_table(scenario, SLURM_QOS);
    const char *name = spec->qos;

    for (uint32_t id = spec->quota; !name && id != NO_ID; id = scenario->quotas[id].parent)
        name = scenario->quotas[id].own.values[ACCOUNT_DEFAULT_QOS].text;

    const struct policy *qos = policy_list_find(table, name ? name : SLURM_DEFAULT_QOS);
    return qos || name || table.count == 0 ? qos : table.items;
}

bool slurm_parse_range(const struct scenario *scenario, const char *text, struct node_range *range)
{
    const char *colon = strrchr(text, ':');

    *range = (struct node_range){scenario_find_pool(scenario, text), -1, -1};
    if (range->pool != NO_ID || !colon)
        return range->pool != NO_ID;

    char *name = memory_copy_text(text);
    name[colon - text] = '\0';
    range->pool = scenario_find_pool(scenario, name);
    free(name);
    text = colon + 1;
    if (!take_digits(&text, 1, 7, &range->first))
        return false;
    range->last = range->first;
    if (*text == '-' && (text++, !take_digits(&text, 1, 7, &range->last)))
        return false;
    return range->pool != NO_ID && !*text && range->first <= range->last;
}

uint32_t slurm_default_pools(const struct scenario *scenario, const char *partition,
                             uint32_t pools[MAX_POOLS])
{
    const struct policy *row = slurm_partition_named(scenario, partition);
    struct policy_list items = row ? row->values[PARTITION_NODES].items : (struct policy_list){0};
    bool is_listed[MAX_POOLS] = {0};
    struct node_range range;
    uint32_t count = 0;

    for (uint32_t i = 0; i < items.count; i++) {
        if (slurm_parse_range(scenario, items.items[i].name, &range) && !is_listed[range.pool]) {
            is_listed[range.pool] = true;
            pools[count++] = range.pool;
        }
    }
    if (count > 0)
        return count;
    for (; count < scenario->pool_count; count++)
        pools[count] = count;
    return count;
}

/* Mark the nodes of a pool that a partition lists. Returns true if it lists the pool as a whole. */
static bool mark_nodes(const struct scenario *scenario, const struct policy *partition,
                       uint32_t pool, bool *is_listed)
{
    struct policy_list items = partition->values[PARTITION_NODES].items;
    struct node_range range;

    for (uint32_t i = 0; i < items.count; i++) {
        if (!slurm_parse_range(scenario, items.items[i].name, &range) || range.pool != pool)
            continue;
        if (range.first < 0)
            return true;
        for (int64_t node = range.first;
             node <= range.last && node < scenario->pools[pool].node_count; node++)
            is_listed[node] = true;
    }
    return items.count == 0;
}

uint32_t slurm_usable_nodes(const struct scenario *scenario, const struct job_spec *spec,
                            uint32_t pool)
{
    struct policy_list table = slurm_table(scenario, SLURM_PARTITIONS);
    const struct policy *own = spec ? slurm_partition_named(scenario, spec->partition) : NULL;
    uint32_t node_count = scenario->pools[pool].node_count, count = 0;
    bool *is_listed = memory_zeroed(node_count, sizeof *is_listed);
    bool is_whole = table.count == 0;

    for (uint32_t i = 0; !is_whole && i < table.count; i++)
        if (!own || own == &table.items[i])
            is_whole = mark_nodes(scenario, &table.items[i], pool, is_listed);
    for (uint32_t node = 0; !is_whole && node < node_count; node++)
        count += is_listed[node];
    free(is_listed);
    return is_whole ? node_count : count;
}

/* A job with no time limit takes its partition's default, but no more than any QOS allows. */
static int64_t default_limit_s(const struct scenario *scenario, const struct policy *qos,
                               const struct policy *partition)
{
    const char *name = partition ? partition->values[PARTITION_QOS].text : NULL;
    const struct policy *other =
        name ? policy_list_find(slurm_table(scenario, SLURM_QOS), name) : NULL;
    int64_t most_s = slurm_number_or(partition, PARTITION_MAX_TIME, NEVER_S);
    int64_t limit_s = min64(slurm_number_or(partition, PARTITION_DEFAULT_TIME, most_s),
                            min64(slurm_number_or(qos, QOS_MAX_TIME, NEVER_S),
                                  slurm_number_or(other, QOS_MAX_TIME, NEVER_S)));

    return limit_s == NEVER_S ? 0 : limit_s;
}

void slurm_complete_spec(const struct scenario *scenario, struct job_spec *spec)
{
    const struct policy *qos = slurm_qos_of(scenario, spec);
    const struct policy *partition = slurm_partition_named(scenario, spec->partition);
    const struct policy *preemption = slurm_group(slurm_settings(scenario), SLURM_PREEMPTION);

    if (spec->max_runtime_s == 0)
        spec->max_runtime_s = default_limit_s(scenario, qos, partition);
    if (!preemption)
        return;

    bool is_by_qos = policy_number(preemption, PREEMPTION_BY) == PREEMPT_BY_QOS;
    int64_t usual_s = policy_number(preemption, PREEMPTION_MIN_RUNTIME);

    spec->min_runtime_s =
        max64(spec->min_runtime_s, slurm_number_or(qos, QOS_MIN_RUNTIME, usual_s));
    spec->grace_s =
        max64(spec->grace_s, is_by_qos ? slurm_number_or(qos, QOS_GRACE, 0)
                                       : slurm_number_or(partition, PARTITION_GRACE, 0));
}
