/* The settings for sharing a cluster in sentences, and warnings of those that have no effect. */
#include <string.h>

#include "cli/check/findings.h"
#include "policy/scheduler.h"
#include "report/analysis/capacity/fair_shares.h"
#include "report/format/limit_words.h"
#include "report/format/words.h"

static void tell_fair_share(struct check_findings *findings)
{
    const struct policy *group =
        policy_list_value(findings->scenario->scheduler, "fair_share")->items.items;
    int64_t half_life_s = policy_value(group, "half_life")->number;
    struct finding finding = {.kind = "fair_share"};

    prose_add(&finding.text, "Quotas that borrow take turns by their weights. ");
    if (half_life_s == PARAM_OFF)
        prose_add(&finding.text, "Only their present use counts.");
    else
        prose_add(&finding.text,
                  "Their past use counts too, with a half-life of %s, and is updated every %s.",
                  word_exact_duration(half_life_s).text,
                  word_exact_duration(policy_value(group, "period")->number).text);
    vec_push(&findings->sharing, finding);
}

static void tell_reservation(struct check_findings *findings)
{
    const struct param_value *after =
        policy_list_value(findings->scenario->scheduler, "reserve_after");
    struct finding finding = {.kind = "reserve_after"};

    if (!after || after->number == PARAM_OFF)
        return;
    prose_add(&finding.text,
              "In each pool, room is kept for the best-ranked job that has waited %s.",
              word_exact_duration(after->number).text);
    vec_push(&findings->sharing, finding);
}

static void tell_limits(struct check_findings *findings, uint32_t id)
{
    const struct quota *quota = &findings->scenario->quotas[id];

    for (uint32_t i = 0; i < quota->limit_count; i++) {
        struct finding finding = {.kind = "limit"};

        vec_push(&finding.quotas, id);
        prose_add(&finding.text, "Quota %s allows ", quota->name);
        add_limit(&finding.text, findings->scenario, &quota->limits[i]);
        prose_add(&finding.text, ".");
        vec_push(&findings->sharing, finding);
    }
}

/* The values above 0 that the jobs have for one setting. */
struct spread {
    uint32_t jobs;
    int64_t least, most;
};

static void add_to_spread(struct spread *spread, int64_t value)
{
    if (value == 0)
        return;
    spread->least = spread->jobs++ == 0 ? value : min64(spread->least, value);
    spread->most = max64(spread->most, value);
}

static void tell_spread(struct check_findings *findings, const char *kind, struct spread spread,
                        const char *opening, struct word (*word_of)(int64_t))
{
    struct finding finding = {.kind = kind};

    if (spread.jobs == 0)
        return;
    prose_add(&finding.text, "%s %s", opening, word_of(spread.least).text);
    if (spread.most > spread.least)
        prose_add(&finding.text, " to %s", word_of(spread.most).text);
    prose_add(&finding.text, " (%s).", word_counted(spread.jobs, "job").text);
    vec_push(&findings->sharing, finding);
}

static void tell_jobs(struct check_findings *findings)
{
    const struct scenario *scenario = findings->scenario;
    struct spread cpus = {0}, memory = {0}, cancel_after = {0};

    for (uint32_t job = 0; job < findings->asked[ROOT_QUOTA].jobs; job++) {
        const struct job_spec *spec = scenario_spec(scenario, job);

        add_to_spread(&cpus, scenario->demands[spec->first_demand].host.microcpus);
        add_to_spread(&memory, scenario->demands[spec->first_demand].host.memory_bytes);
        add_to_spread(&cancel_after, spec->cancel_after_s);
    }
    tell_spread(findings, "cpus", cpus, "A job asks for", word_cpus);
    tell_spread(findings, "memory", memory, "A job asks for", word_bytes);
    tell_spread(findings, "cancel_after", cancel_after, "A job that has not started gives up after",
                word_exact_duration);
}

/* What the tests of a quota below need to know. */
struct facts {
    const struct scenario *scenario;
    struct intern users;
    bool *is_resized; /* by quota */
};

static bool has_unused_rule(const struct facts *facts, uint32_t id)
{
    return policy_list_find(facts->scenario->quotas[id].rules, "fair_share") &&
           !scenario_has_fair_share(facts->scenario);
}

static bool has_unused_weight(const struct facts *facts, uint32_t id)
{
    return facts->scenario->quotas[id].weight_ppm != PPM &&
           !scenario_has_fair_share(facts->scenario);
}

static bool lends_too_much(const struct facts *facts, uint32_t id)
{
    const struct quota *quota = &facts->scenario->quotas[id];

    for (uint32_t pool = 0; quota->lend_ppm && pool < facts->scenario->pool_count; pool++)
        if (quota->lend_ppm[pool] == NO_SHARE && quota->lend_mgpus[pool] != UNLIMITED_MGPUS &&
            quota->lend_mgpus[pool] > quota->size_mgpus[pool] && quota->size_mgpus[pool] > 0)
            return !facts->is_resized[id];
    return false;
}

static bool is_root_that_keeps(const struct facts *facts, uint32_t id)
{
    const struct quota *quota = &facts->scenario->quotas[id];

    for (uint32_t pool = 0; id == ROOT_QUOTA && pool < facts->scenario->pool_count; pool++)
        if (quota_kept_mgpus(quota, pool, quota->size_mgpus[pool]) > 0)
            return true;
    return false;
}

static bool limits_no_user(const struct facts *facts, uint32_t id)
{
    const struct quota *quota = &facts->scenario->quotas[id];

    for (uint32_t i = 0; i < quota->limit_count; i++)
        if (quota->limits[i].is_per_user && facts->scenario->table.user_count == 0)
            return facts->scenario->table.count > 0;
    return false;
}

static void warn_where(struct check_findings *findings, const struct facts *facts,
                       bool (*applies)(const struct facts *, uint32_t), const char *kind,
                       const char *setting, const char *trouble)
{
    struct finding finding = {.kind = kind};

    for (uint32_t id = 0; id < facts->scenario->quota_count; id++)
        if (applies(facts, id))
            vec_push(&finding.quotas, id);
    if (finding.quotas.count == 0)
        return;
    prose_add(&finding.text, "%s on ", setting);
    finding_add_names(&finding.text, facts->scenario, finding.quotas.items, finding.quotas.count);
    prose_add(&finding.text, " %s", trouble);
    vec_push(&findings->warnings, finding);
}

static void warn_of_unknown_users(struct check_findings *findings, const struct facts *facts,
                                  uint32_t id)
{
    const struct quota *quota = &facts->scenario->quotas[id];

    for (uint32_t i = 0; facts->scenario->table.count > 0 && i < quota->limit_count; i++)
        for (uint32_t user = 0; user < quota->limits[i].user_count; user++) {
            const char *name = quota->limits[i].users[user];
            struct finding finding = {.kind = "no_effect"};

            if (intern_find(&facts->users, name, strlen(name)) != NO_ID)
                continue;
            vec_push(&finding.quotas, id);
            prose_add(&finding.text,
                      "a limit on %s names the user \"%s\", who has no job; check "
                      "the spelling",
                      quota->name, name);
            vec_push(&findings->warnings, finding);
        }
}

static void warn_of_unused_settings(struct check_findings *findings, bool has_policies)
{
    const struct scenario *scenario = findings->scenario;
    struct facts facts = {scenario,
                          .is_resized = memory_zeroed(scenario->quota_count, sizeof(bool))};

    for (uint32_t user = 0; user < scenario->table.user_count; user++)
        intern_add(&facts.users, scenario->table.users[user], strlen(scenario->table.users[user]));
    for (size_t i = 0; i < scenario->changes.resize_count; i++)
        facts.is_resized[scenario->changes.resizes[i].quota] = true;
    if (has_policies) {
        warn_where(findings, &facts, has_unused_rule, "never_fires", "fair_share",
                   "can never fire: `scheduler.fair_share` is off; turn it on, or remove the rule");
        warn_where(findings, &facts, has_unused_weight, "no_effect", "weight",
                   "changes no decision: `scheduler.fair_share` is off; turn it on");
    }
    warn_where(findings, &facts, lends_too_much, "no_effect", "lend",
               "is more than the quota's `gpus`, so it keeps nothing; lower it");
    warn_where(findings, &facts, is_root_that_keeps, "no_effect", "lend",
               "has no effect: the root has nobody to lend to; move it to the children");
    warn_where(findings, &facts, limits_no_user, "no_effect", "a `per: user` limit",
               "has no effect: no job has a `user`; give the workloads one");
    for (uint32_t id = 0; id < scenario->quota_count; id++)
        warn_of_unknown_users(findings, &facts, id);
    intern_free(&facts.users);
    free(facts.is_resized);
}

void findings_on_sharing(struct check_findings *findings)
{
    const struct scenario *scenario = findings->scenario;
    /* Other schedulers have their own settings for fair share and for taking GPUs back. */
    bool has_policies = scheduler_ops_of(scenario)->uses_registered_policies;

    if (has_policies && scenario_has_fair_share(scenario))
        tell_fair_share(findings);
    tell_reservation(findings);
    for (uint32_t id = 0; id < scenario->quota_count; id++)
        tell_limits(findings, id);
    tell_jobs(findings);
    warn_of_unused_settings(findings, has_policies);
    if (has_policies)
        findings_on_guarantees(findings);
}
