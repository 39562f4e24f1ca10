/* Kueue's preemption policies in sentences, and warnings of settings that can have no effect.
 * Quotas of which the same is true share one finding.
 */
#include <string.h>

#include "cli/check/findings.h"
#include "policy/scheduler/kueue/keys.h"

enum { WITHIN_QUEUE, WITHIN_COHORT, WHILE_BORROWING, POLICY_COUNT };

/* Findings are grouped by the end of their sentence. The sentence is written once all of its quotas
 * are known. */
struct finding_groups {
    struct intern endings;
    finding_list list;
};

static void add_to_group(struct finding_groups *groups, uint32_t quota, const char *kind,
                         const char *ending)
{
    uint32_t id = intern_add(&groups->endings, ending, strlen(ending));

    if (id == groups->list.count)
        vec_push(&groups->list, (struct finding){.kind = kind});
    vec_push(&groups->list.items[id].quotas, quota);
}

static void write_sentences(struct finding_groups *groups, const struct scenario *scenario,
                            const char *opening, finding_list *list)
{
    for (size_t i = 0; i < groups->list.count; i++) {
        struct finding finding = groups->list.items[i];

        prose_add(&finding.text, "%s", opening);
        finding_add_names(&finding.text, scenario, finding.quotas.items, finding.quotas.count);
        prose_add(&finding.text, "%s", groups->endings.keys.items[i].bytes);
        vec_push(list, finding);
    }
    intern_free(&groups->endings);
    free(groups->list.items);
}

static void describe_queue(struct finding_groups rules[POLICY_COUNT], uint32_t id,
                           struct queue_policy policy, bool is_fair, struct arena *arena)
{
    static const char *const victims[] = {
        [REACH_LOWER] = "jobs of a lower priority",
        [REACH_LOWER_OR_NEWER] = "jobs of a lower priority, and newer ones of the same priority,",
        [REACH_ANY] = "jobs of any priority"};

    if (policy.within_queue != REACH_NEVER)
        add_to_group(
            &rules[WITHIN_QUEUE], id, "within_queue",
            arena_printf(arena, " may preempt %s in its own queue.", victims[policy.within_queue]));
    if (policy.within_cohort != REACH_NEVER)
        add_to_group(&rules[WITHIN_COHORT], id, "reclaim",
                     arena_printf(arena,
                                  " may preempt %s in queues that borrow, to get back the nominal "
                                  "quota of its own branch%s.",
                                  victims[policy.within_cohort],
                                  is_fair ? ", or where their branch has the higher share" : ""));
    if (policy.borrows_within_cohort && !is_fair)
        add_to_group(&rules[WHILE_BORROWING], id, "borrowing",
                     arena_printf(arena,
                                  " may preempt jobs of a lower priority%s in queues that borrow, "
                                  "even if it must then borrow too.",
                                  policy.has_threshold ? arena_printf(arena, ", up to %d,",
                                                                      policy.max_priority_threshold)
                                                       : ""));
}

static void warn_of_quota(struct finding_groups *warnings, const struct scenario *scenario,
                          uint32_t id, bool has_own_jobs)
{
    const struct quota *quota = &scenario->quotas[id];
    bool is_leaf = quota_is_leaf(scenario->quotas, id);

    if (quota->weight_ppm != PPM && !kueue_settings_of(scenario).is_fair)
        add_to_group(warnings, id, "no_effect",
                     ", `weight` has no effect, because fair sharing is off; set "
                     "`scheduler.fair_sharing: on`");
    if (is_leaf && kueue_is_top(scenario, id) &&
        kueue_policy_of(quota).within_cohort != REACH_NEVER)
        add_to_group(warnings, id, "never_fires",
                     ", reclaim_within_cohort can never fire, because there is no cohort");
    if (!is_leaf && has_own_jobs)
        add_to_group(warnings, id, "jobs_in_cohort",
                     ", there are both children and jobs. A cohort of Kueue has no jobs, so these "
                     "run in a queue of their own that has no nominal quota, and always borrows");
}

void findings_on_kueue(struct check_findings *findings)
{
    const struct scenario *scenario = findings->scenario;

    if (scenario->quotas[ROOT_QUOTA].own.spec != &kueue_quota_spec)
        return;

    struct finding_groups rules[POLICY_COUNT] = {0}, warnings = {0};
    struct arena arena = {0};
    bool *has_own_jobs = arena_alloc(&arena, scenario->quota_count, sizeof *has_own_jobs);

    for (uint32_t spec = 0; spec < scenario->spec_count; spec++)
        has_own_jobs[scenario->specs[spec].quota] = true;
    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        if (has_own_jobs[id] || quota_is_leaf(scenario->quotas, id))
            describe_queue(rules, id, kueue_policy_of(&scenario->quotas[id]),
                           kueue_settings_of(scenario).is_fair, &arena);
        warn_of_quota(&warnings, scenario, id, has_own_jobs[id]);
    }
    for (size_t i = 0; i < POLICY_COUNT; i++)
        write_sentences(&rules[i], scenario, "A job of ", &findings->rules);
    write_sentences(&warnings, scenario, "in ", &findings->warnings);
    findings->no_rules = "Nobody: no queue has a preemption policy under `kueue`.";
    arena_free(&arena);
}
