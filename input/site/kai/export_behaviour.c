/* What KAI does whatever its queues say, and where a scenario differs from that. */
#include <string.h>

#include "input/records/member.h"
#include "input/site/kai/export.h"

int64_t kai_duration_at(const struct yaml *map, const char *path, int64_t otherwise_s)
{
    int64_t duration_s;

    return value_duration(member_text(map, path), &duration_s, &(struct error){0}) ? duration_s
                                                                                   : otherwise_s;
}

static bool keeps_unpreemptible_in_quota(const struct quota *quota)
{
    for (uint32_t i = 0; i < quota->limit_count; i++) {
        const struct quota_limit *limit = &quota->limits[i];

        if (!limit->counts_preemptible &&
            (limit->mgpus != UNLIMITED_MGPUS || limit->share_ppm != NO_SHARE))
            return true;
    }
    return false;
}

/* A change that touches one of these is refused. A whole policy that lacks one gets a warning,
 * since its queues are still right.
 */
static void check_fixed_behaviour(struct export *export)
{
    static const char *const rules[] = {"within_quota", "reclaim", "fair_share"};
    static const char why[] =
        "KAI reclaims, preempts and shares fairly alike in all queues, and no "
        "setting of a queue changes that";
    const struct scenario *scenario = export->wanted;
    const struct param_value *sharing = policy_list_value(scenario->scheduler, "fair_share");
    bool differs = !sharing || sharing->items.count == 0;

    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        const struct quota *quota = &scenario->quotas[id];

        if (strcmp(quota->queue->name, "best_effort") != 0 && quota_is_leaf(scenario->quotas, id))
            export_refuse(export, quota->name, "queue",
                          "KAI tries every waiting job, as best_effort does");
        for (size_t i = 0; i < COUNT_OF(rules) && quota_is_leaf(scenario->quotas, id); i++) {
            bool is_off = !policy_list_find(quota->rules, rules[i]);

            differs |= is_off;
            if (is_off && export->base)
                export_refuse_listed(export, quota->name,
                                     arena_printf(&export->arena, "preemption.%s", rules[i]), why);
        }
        if (export->base && !keeps_unpreemptible_in_quota(quota) &&
            scenario_find_quota(export->base, quota->name) != NO_ID &&
            keeps_unpreemptible_in_quota(
                &export->base->quotas[scenario_find_quota(export->base, quota->name)]))
            export_refuse(export, quota->name, "limits",
                          "KAI always keeps work that is not preemptible within a queue's quota");
    }
    if (export->base && (!sharing || sharing->items.count == 0))
        export_refuse_listed(export, NULL, "scheduler.fair_share", why);
    if (differs && !export->base)
        export_warn(export,
                    "KAI always shares fairly, and unless its shard turns them off it also "
                    "reclaims and preempts, so it may not behave like this scenario; to see how it "
                    "does, set scheduler.fair_share to on, and give each leaf the rules "
                    "within_quota, reclaim and fair_share");
}

static void check_history(struct export *export)
{
    int64_t half_life_s = kai_duration_at(export->tree, "scheduler.fair_share.half_life", 0);

    if (half_life_s != kai_duration_at(export->site, "half_life", 0))
        export_refuse_listed(export, NULL, "scheduler.fair_share",
                             "KAI's time-based fair share has another formula, and is set in "
                             "usageDBConfig of its SchedulingShard");
    else if (half_life_s > 0 && !export->base)
        export_warn(export, "the half-life is a setting of the SchedulingShard, which is not "
                            "exported; keep the shard as it is");
}

static void check_jobs(struct export *export)
{
    const struct scenario *scenario = export->wanted;
    const char *in_parent = NULL, *borrower = NULL;

    for (const struct job_spec *spec = scenario->specs;
         spec < scenario->specs + scenario->spec_count; spec++) {
        const struct quota *quota = &scenario->quotas[spec->quota];

        if (!quota_is_leaf(scenario->quotas, spec->quota))
            in_parent = quota->name;
        if (!spec->preemptible && !keeps_unpreemptible_in_quota(quota) &&
            quota->borrow_mgpus[scenario->demands[spec->first_demand].pool] > 0)
            borrower = quota->name;
    }
    if (in_parent)
        export_warn(export,
                    "KAI runs jobs only in queues that have no children, so those of %s "
                    "need a queue of their own",
                    in_parent);
    if (borrower)
        export_warn(export,
                    "in KAI, work that is not preemptible never borrows, as that of %s may "
                    "here; to see the effect, give it the limit {gpus: 100%%, preemptible: false}",
                    borrower);
}

void kai_check_behaviour(struct export *export)
{
    check_fixed_behaviour(export);
    check_history(export);
    check_jobs(export);
}
