/* Each rule in a sentence, and warnings of those that do not do what they seem to. Quotas of which
 * the same is true share one finding.
 */
#include <strings.h>

#include "base/random/random.h"
#include "cli/check/findings.h"
#include "policy/preempt.h"
#include "policy/review.h"
#include "report/format/words.h"

enum { MAX_NAMES = 6 };

enum topic { TOPIC_RULE, TOPIC_NEVER_FIRES, TOPIC_LOWER_IS_SAFE, TOPIC_UPWARD, TOPIC_COUNT };

void finding_add_names(struct prose *text, const struct scenario *scenario, const uint32_t *quotas,
                       size_t count)
{
    size_t shown = count > MAX_NAMES ? MAX_NAMES - 1 : count;

    for (size_t i = 0; i < shown; i++)
        prose_add(text, "%s%s", list_joint(i, count), scenario->quotas[quotas[i]].name);
    if (shown < count)
        prose_add(text, " and %s more", word_count((double)(count - shown)).text);
}

/* "priority 4", "priority 1-3, 7" or "any priority". */
static void add_priorities(struct prose *text, unsigned set)
{
    if (set == ALL_PRIORITIES)
        prose_add(text, "any priority");
    else
        prose_add(text, "priority %s", word_priorities(set).text);
}

static unsigned set_of(const struct policy *rule, size_t param)
{
    return (unsigned)policy_number(rule, param);
}

static void add_victims(struct prose *text, const struct policy *rule)
{
    bool is_only_lower = rule_bound(rule).only_lower;
    size_t count = (size_t)__builtin_popcount(set_of(rule, RULE_MODULES)), index = 0;

    for (unsigned module = 0; module < MODULE_COUNT && count < MODULE_COUNT; module++)
        if (set_has(set_of(rule, RULE_MODULES), module))
            prose_add(text, "%s%s", list_joint(index++, count), module_names[module]);
    prose_add(text, "%sjobs", index ? " " : "");
    if (!rule_ops(rule)->bound && set_of(rule, RULE_VICTIM_PRIORITY) == ALL_PRIORITIES)
        return;
    prose_add(text, " of ");
    if (is_only_lower && set_of(rule, RULE_VICTIM_PRIORITY) == ALL_PRIORITIES) {
        prose_add(text, "lower priority");
        return;
    }
    add_priorities(text, set_of(rule, RULE_VICTIM_PRIORITY));
    if (is_only_lower)
        prose_add(text, " that they outrank");
}

/* Name the children of `parent` that the rule reaches. */
static void add_reached(struct prose *text, const struct scenario *scenario,
                        const struct rule_review *review, uint32_t parent)
{
    const struct quota *quotas = scenario->quotas;
    VEC(uint32_t) reached = {0};
    bool has_more_below = false;

    for (uint32_t child = parent + 1; child < quotas[parent].end; child = quotas[child].end)
        if (child != review->quota) {
            vec_push(&reached, child);
            has_more_below |= quotas[child].end > child + 1;
        }
    prose_add(text, " (");
    finding_add_names(text, scenario, reached.items, reached.count);
    prose_add(text, ")");
    if (has_more_below)
        prose_add(text, rule_bound(review->rule).spares_descendants ? " but none below"
                                                                    : " and all below");
    free(reached.items);
}

static void add_reach(struct prose *text, const struct scenario *scenario,
                      const struct rule_review *review, bool is_alone)
{
    struct victim_bound bound = rule_bound(review->rule);

    prose_add(text, " %s", review->rule->spec->sentence);
    if (bound.zone != ZONE_SIBLINGS && bound.zone != ZONE_BELOW)
        return;
    if (is_alone && review->obstacle != OBSTACLE_NO_QUOTA)
        add_reached(text, scenario, review,
                    bound.zone == ZONE_SIBLINGS ? scenario->quotas[review->quota].parent
                                                : review->quota);
    else if (bound.spares_descendants)
        prose_add(text, " but none below");
}

static void tell_rule(struct finding *finding, const struct scenario *scenario,
                      const struct rule_review *review)
{
    const struct policy *rule = review->rule;
    struct prose *text = &finding->text;

    prose_add(text, "Jobs of ");
    add_priorities(text, set_of(rule, RULE_PRIORITY));
    prose_add(text, " in ");
    finding_add_names(text, scenario, finding->quotas.items, finding->quotas.count);
    prose_add(text, " may preempt ");
    add_victims(text, rule);
    add_reach(text, scenario, review, finding->quotas.count == 1);
    prose_add(text, ".");
    if (rule_ops(rule)->exempts_preemptors)
        prose_add(text, " They may go over their own quota, and take free GPUs first.");
}

static const char *no_quota_in_words(const struct rule_review *review)
{
    if (rule_bound(review->rule).zone == ZONE_BELOW)
        return "it has no children; move the rule to a parent, or use within_quota";
    if (rule_bound(review->rule).zone == ZONE_SIBLINGS)
        return "it has no siblings; move the rule to a quota that has, or use within_quota";
    if (review->quota == ROOT_QUOTA)
        return "the root has no other branch to reclaim from; move the rule to its children";
    return "no other branch can go over its size; let one `borrow`";
}

static void tell_obstacle(struct prose *text, const struct rule_review *review)
{
    prose_add(text, " can never fire%s: ",
              review->obstacle >= OBSTACLE_NO_PREEMPTOR ? " with these workloads" : "");
    switch (review->obstacle) {
    case OBSTACLE_NO_QUOTA:
        prose_add(text, "%s", no_quota_in_words(review));
        break;
    case OBSTACLE_NO_PRIORITY:
        prose_add(text, "its victims must be of lower priority, and none that it allows is; lower "
                        "victim_priority, or raise priority");
        break;
    case OBSTACLE_NO_SIZE:
        prose_add(text, "there are no GPUs of its own to take back; give it `gpus`");
        break;
    case OBSTACLE_NO_PREEMPTOR:
        prose_add(text, "no ordinary job of ");
        add_priorities(text, set_of(review->rule, RULE_PRIORITY));
        prose_add(text, " is submitted there, and children do not inherit a rule");
        break;
    default:
        prose_add(text, "no quota that %s has a preemptible job that it may take",
                  rule_bound(review->rule).zone >= ZONE_OVER_SHARE ? "can go over its size"
                                                                   : "it reaches");
    }
}

/* The priorities that are safe although a higher one is not. */
static unsigned safe_priorities(const struct rule_review *review)
{
    unsigned safe = 0;

    for (unsigned priority = MIN_PRIORITY; review->victim_priorities >> priority; priority++)
        if (!set_has(review->victim_priorities, priority))
            safe |= 1U << priority;
    return safe;
}

static void tell_lower_is_safe(struct prose *text, const struct rule_review *review)
{
    unsigned safe = safe_priorities(review);
    int lowest_safe = ffs((int)safe) - 1;

    prose_add(text, " leaves a lower priority safe while a higher one is not: it spares ");
    add_priorities(text, safe);
    prose_add(text, " but may evict ");
    add_priorities(text, (unsigned)review->victim_priorities >> lowest_safe << lowest_safe);
    prose_add(text, ", so users gain by asking for less; begin victim_priority at 1");
}

static void tell_warning(struct finding *finding, enum topic topic, const struct scenario *scenario,
                         const struct rule_review *review)
{
    struct prose *text = &finding->text;

    prose_add(text, "%s on ", review->rule->name);
    finding_add_names(text, scenario, finding->quotas.items, finding->quotas.count);
    if (topic == TOPIC_NEVER_FIRES)
        tell_obstacle(text, review);
    else if (topic == TOPIC_LOWER_IS_SAFE)
        tell_lower_is_safe(text, review);
    else
        prose_add(text,
                  " evicts upward in priority: a job of priority %d may preempt a higher one, of "
                  "priority %d; if that is not meant, %s",
                  review->upward_from, review->upward_to,
                  policy_value(review->rule, "only_lower")
                      ? "set only_lower: true"
                      : "set `priority` above victim_priority");
}

static uint64_t hash_settings(const struct policy *rule)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < rule->spec->param_count; i++)
        hash = seed_with_number(hash, (uint64_t)policy_number(rule, i));
    return hash << 8;
}

/* A number that is equal for reviews that give the same sentence, and 0 where there is nothing to
 * say. */
static uint64_t sentence_key(enum topic topic, const struct rule_review *review)
{
    uint64_t settings = hash_settings(review->rule) | 1U << 6;
    bool may_fire = review->obstacle == OBSTACLE_NONE || review->obstacle >= OBSTACLE_NO_PREEMPTOR;

    if (topic == TOPIC_RULE)
        return settings;
    if (topic == TOPIC_NEVER_FIRES && review->obstacle != OBSTACLE_NONE)
        return settings | (uint64_t)(review->quota == ROOT_QUOTA) << 5 | review->obstacle;
    if (topic == TOPIC_LOWER_IS_SAFE && may_fire && safe_priorities(review))
        return review->victim_priorities;
    if (topic == TOPIC_UPWARD && may_fire)
        return (uint64_t)review->upward_from << 8 | review->upward_to;
    return 0;
}

static void add_findings(const struct scenario *scenario, const struct rule_review *reviews,
                         size_t count, enum topic topic, finding_list *list)
{
    static const char *const kinds[TOPIC_COUNT] = {NULL, "never_fires", "lower_is_safe", "upward"};
    VEC(const struct rule_review *) firsts = {0};
    struct intern keys = {0};
    size_t first = list->count;

    for (const struct rule_review *review = reviews; count > 0; review++, count--) {
        uint64_t key[] = {sentence_key(topic, review), (uintptr_t)review->rule->spec};
        if (!key[0])
            continue;

        uint32_t id = intern_add(&keys, key, sizeof key);
        if (id == firsts.count) {
            vec_push(&firsts, review);
            vec_push(list, (struct finding){.kind = topic == TOPIC_RULE ? review->rule->name
                                                                        : kinds[topic]});
        }
        vec_push(&list->items[first + id].quotas, review->quota);
    }
    for (size_t i = 0; i < firsts.count; i++)
        if (topic == TOPIC_RULE)
            tell_rule(&list->items[first + i], scenario, firsts.items[i]);
        else
            tell_warning(&list->items[first + i], topic, scenario, firsts.items[i]);
    free(firsts.items);
    intern_free(&keys);
}

static void tell_spot(struct check_findings *findings)
{
    const struct scenario *scenario = findings->scenario;
    struct finding finding = {.kind = "spot"};
    bool *has_spot = memory_zeroed(scenario->quota_count, sizeof *has_spot);

    for (uint32_t i = 0; i < scenario->spec_count; i++)
        has_spot[scenario->specs[i].quota] |= scenario->specs[i].spot != SPOT_NEVER;
    for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
        if (has_spot[quota])
            vec_push(&finding.quotas, quota);
    free(has_spot);
    if (finding.quotas.count == 0)
        return;
    prose_add(&finding.text, "Any ordinary job may preempt the spot jobs of ");
    finding_add_names(&finding.text, scenario, finding.quotas.items, finding.quotas.count);
    prose_add(&finding.text, ", whatever their priority.");
    vec_push(&findings->rules, finding);
}

void findings_on_rules(struct check_findings *findings)
{
    size_t count;
    struct rule_review *reviews = review_rules(findings->scenario, &count);

    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        add_findings(findings->scenario, reviews, count, topic,
                     topic == TOPIC_RULE ? &findings->rules : &findings->warnings);
    tell_spot(findings);
    free(reviews);
}
