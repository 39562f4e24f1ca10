#include "input/site/kueue/manifests.h"

#include <inttypes.h>
#include <string.h>

#include "input/records/member.h"

enum { MOST_MADE_NAME_BYTES = 60 };

const struct yaml *manifests_kept_quota(const struct manifests *manifests, uint32_t quota)
{
    return yaml_get(yaml_get(manifests->site, "quotas"), manifests->scenario->quotas[quota].name);
}

const struct yaml *manifests_kept_pool(const struct manifests *manifests, uint32_t pool)
{
    return yaml_get(yaml_get(manifests->site, "flavors"), manifests->scenario->pools[pool].name);
}

void manifests_refuse(struct manifests *manifests, uint32_t quota, const char *key, const char *why)
{
    struct manifest *last = &manifests->all.items[manifests->all.count - 1];

    for (size_t i = 0; i < last->gap_count; i++)
        if (strcmp(last->gaps[i].key, key) == 0)
            return;
    if (last->gap_count < COUNT_OF(last->gaps))
        last->gaps[last->gap_count++] =
            (struct manifest_gap){manifests->scenario->quotas[quota].name, key, why};
}

static void make_valid(struct arena *arena, const char **names, size_t count)
{
    struct intern taken = {0};

    for (size_t i = 0; i < count; i++)
        intern_add_text(&taken, names[i]);
    for (size_t i = 0; i < count; i++) {
        if (kube_name_is_valid(names[i]))
            continue;

        const char *valid = kube_valid_name(arena, names[i], MOST_MADE_NAME_BYTES);
        names[i] = arena_string(arena, intern_unique(&taken, valid ? valid : "unnamed"));
    }
    intern_free(&taken);
}

static const char *kept_name(const struct yaml *kept, const char *otherwise)
{
    return *member_text(kept, "name") ? member_text(kept, "name") : otherwise;
}

static void choose_names(struct manifests *manifests)
{
    const struct scenario *scenario = manifests->scenario;
    struct arena *arena = manifests->arena;

    manifests->quota_names =
        (const char **)arena_alloc(arena, scenario->quota_count, sizeof(char *));
    manifests->pool_names = (const char **)arena_alloc(arena, scenario->pool_count, sizeof(char *));
    for (uint32_t id = 0; id < scenario->quota_count; id++)
        manifests->quota_names[id] =
            kept_name(manifests_kept_quota(manifests, id), scenario->quotas[id].name);
    for (uint32_t id = 0; id < scenario->pool_count; id++)
        manifests->pool_names[id] =
            kept_name(manifests_kept_pool(manifests, id), scenario->pools[id].name);
    make_valid(arena, manifests->quota_names, scenario->quota_count);
    make_valid(arena, manifests->pool_names, scenario->pool_count);
}

/* `title` is its name in the scenario. */
static struct draft *add_object(struct manifests *manifests, const char *kind, const char *name,
                                const char *title)
{
    struct manifest manifest = {arena_printf(manifests->arena, "%s/%s", kind, name),
                                draft_create(manifests->arena),
                                .renamed = kube_name_is_valid(title) ? NULL : title};

    draft_value(manifest.object, "apiVersion", KUEUE_GROUP "/v1beta2");
    draft_value(manifest.object, "kind", "%s", kind);

    struct draft *metadata = draft_map(manifest.object, "metadata");
    draft_text(metadata, "name", name);
    if (manifest.renamed)
        draft_text(draft_map(metadata, "annotations"), KUEUE_NAME_ANNOTATION, title);
    vec_push(&manifests->all, manifest);
    return manifest.object;
}

/* An imported flavor whose own object was in no file is not written, or it would lose its labels.
 */
static void add_flavor(struct manifests *manifests, uint32_t pool)
{
    const struct yaml *kept = manifests_kept_pool(manifests, pool), *spec = yaml_get(kept, "spec");

    if (kept && !spec)
        return;

    struct draft *object = add_object(manifests, "ResourceFlavor", manifests->pool_names[pool],
                                      manifests->scenario->pools[pool].name);
    if (spec && spec->kind == YAML_MAP && spec->count > 0)
        draft_copy(object, "spec", spec);
}

static void add_priority_classes(struct manifests *manifests)
{
    const struct yaml *classes = yaml_get(manifests->site, "priority_classes");

    for (uint32_t i = 0; classes && classes->kind == YAML_MAP && i < classes->count; i++) {
        const char *name = classes->items[i].key;

        draft_copy(add_object(manifests, "WorkloadPriorityClass", name, name), "value",
                   &classes->items[i]);
    }
}

/* The site's highest priority that a priority of the scenario stands for. */
static int64_t threshold_value(const struct manifests *manifests, uint32_t quota, int priority)
{
    const struct yaml *kept = member(manifests_kept_quota(manifests, quota), "threshold");
    const struct yaml *levels = yaml_get(manifests->site, "priorities");
    int64_t imported = -1, value = levels ? INT32_MIN : priority;
    struct error ignored;

    if (member_whole(kept, "priority", 0, MAX_PRIORITY, &imported, &ignored) &&
        imported == priority && member_whole(kept, "value", INT32_MIN, INT32_MAX, &value, &ignored))
        return value;
    for (char level[] = "1"; levels && *level - '0' <= priority; level[0]++)
        (void)member_whole(levels, level, INT32_MIN, INT32_MAX, &value, &ignored);
    return value;
}

/* The native rules `reclaim` and `within_quota` have near equivalents. */
static struct queue_policy policy_of(const struct quota *quota)
{
    struct queue_policy policy = kueue_policy_of(quota);
    const struct policy *reclaim = policy_list_find(quota->rules, "reclaim");

    if (reclaim)
        policy.within_cohort =
            policy_value(reclaim, "only_lower")->number ? REACH_LOWER : REACH_ANY;
    if (policy_list_find(quota->rules, "within_quota"))
        policy.within_queue = REACH_LOWER;
    return policy;
}

static void write_preemption(struct manifests *manifests, uint32_t quota,
                             struct queue_policy policy, struct draft *map)
{
    if (policy.within_queue == REACH_ANY) {
        manifests_refuse(manifests, quota, "kueue.within_cluster_queue",
                         "Kueue's API does not allow Any within a queue");
        policy.within_queue = REACH_LOWER_OR_NEWER;
    }
    if (policy.within_cohort == REACH_LOWER_OR_NEWER) {
        manifests_refuse(manifests, quota, "kueue.reclaim_within_cohort",
                         "Kueue's API allows LowerOrNewerEqualPriority only within a queue");
        policy.within_cohort = REACH_LOWER;
    }
    draft_text(map, "withinClusterQueue", kueue_reach_names[policy.within_queue]);
    draft_text(map, "reclaimWithinCohort", kueue_reach_names[policy.within_cohort]);

    struct draft *borrow = draft_map(map, "borrowWithinCohort");
    draft_text(borrow, "policy", policy.borrows_within_cohort ? "LowerPriority" : "Never");
    if (policy.has_threshold)
        draft_whole(borrow, "maxPriorityThreshold",
                    threshold_value(manifests, quota, policy.max_priority_threshold));
}

static void write_queue_policy(struct manifests *manifests, uint32_t id, struct draft *spec)
{
    static const char *const searches[] = {"MayStopSearch", "TryNextFlavor"};
    const struct quota *quota = &manifests->scenario->quotas[id];
    struct queue_policy policy = policy_of(quota);

    if (!policy.is_strict && strcmp(quota->queue->name, "best_effort") != 0)
        manifests_refuse(manifests, id, "queue", "Kueue's only queues are fifo and best_effort");
    draft_map(spec, "namespaceSelector");
    draft_text(spec, "queueingStrategy", policy.is_strict ? "StrictFIFO" : "BestEffortFIFO");
    write_preemption(manifests, id, policy, draft_map(spec, "preemption"));

    struct draft *fungibility = draft_map(spec, "flavorFungibility");
    draft_text(fungibility, "whenCanBorrow", searches[policy.tries_next_when_borrowing]);
    draft_text(fungibility, "whenCanPreempt", searches[policy.tries_next_when_preempting]);
    if (policy.prefers_preemption)
        draft_text(fungibility, "preference", "PreemptionOverBorrowing");
}

static void add_owner(struct manifests *manifests, uint32_t id, enum owner_role role)
{
    const struct quota *quota = &manifests->scenario->quotas[id];
    const struct yaml *kept = member(manifests_kept_quota(manifests, id), "spec");
    struct draft *object = add_object(manifests, role == ROLE_COHORT ? "Cohort" : "ClusterQueue",
                                      manifests->quota_names[id], quota->name);
    struct draft *spec = draft_map(object, "spec");

    if (role == ROLE_QUEUE_OF_COHORT)
        draft_text(spec, "cohortName", manifests->quota_names[id]);
    else if (!kueue_is_top(manifests->scenario, id))
        draft_text(spec, role == ROLE_COHORT ? "parentName" : "cohortName",
                   manifests->quota_names[quota->parent]);
    if (role != ROLE_COHORT)
        write_queue_policy(manifests, id, spec);
    if (role != ROLE_QUEUE_OF_COHORT && quota->weight_ppm != PPM)
        draft_millionths(draft_map(spec, "fairSharing"), "weight", quota->weight_ppm);
    manifests_write_groups(manifests, id, role, spec);
    if (role == ROLE_QUEUE && kept && kept->kind == YAML_MAP)
        draft_copy(object, "spec", kept);
}

static void add_local_queues(struct manifests *manifests, uint32_t quota)
{
    struct yaml_items keys = member_items(manifests_kept_quota(manifests, quota), "local_queues");

    for (uint32_t i = 0; i < keys.count; i++) {
        const char *key = member_text(&keys.items[i], ""), *slash = strchr(key, '/');
        const char *name = slash ? slash + 1 : key;
        struct draft *object = add_object(manifests, "LocalQueue", name, name);

        manifests->all.items[manifests->all.count - 1].id =
            arena_printf(manifests->arena, "LocalQueue/%s", key);
        if (slash && slash > key)
            draft_text(draft_map(object, "metadata"), "namespace",
                       arena_text(manifests->arena, key, (size_t)(slash - key)));
        draft_text(draft_map(object, "spec"), "clusterQueue", manifests->quota_names[quota]);
    }
}

static void add_quotas(struct manifests *manifests)
{
    const struct scenario *scenario = manifests->scenario;
    bool *has_jobs = arena_alloc(manifests->arena, scenario->quota_count, sizeof *has_jobs);

    for (uint32_t spec = 0; spec < scenario->spec_count; spec++)
        has_jobs[scenario->specs[spec].quota] = true;
    for (uint32_t id = !kueue_settings_of(scenario).root_is_cohort; id < scenario->quota_count;
         id++) {
        bool is_cohort = !quota_is_leaf(scenario->quotas, id) ||
                         (!has_jobs[id] && member(manifests_kept_quota(manifests, id), "kind"));

        add_owner(manifests, id, is_cohort ? ROLE_COHORT : ROLE_QUEUE);
        if (is_cohort && has_jobs[id])
            add_owner(manifests, id, ROLE_QUEUE_OF_COHORT);
        add_local_queues(manifests, id);
    }
}

static void add_configuration(struct manifests *manifests, enum strategies strategies)
{
    struct draft *object = draft_create(manifests->arena);

    draft_value(object, "apiVersion", KUEUE_CONFIG_GROUP "/v1beta2");
    draft_value(object, "kind", "Configuration");

    struct draft *list = draft_list(draft_map(object, "fairSharing"), "preemptionStrategies");
    if (strategies != STRATEGIES_INITIAL_SHARE)
        draft_text(list, NULL, "LessThanOrEqualToFinalShare");
    if (strategies != STRATEGIES_FINAL_SHARE)
        draft_text(list, NULL, "LessThanInitialShare");
    vec_push(&manifests->all, (struct manifest){.id = CONFIGURATION_ID, .object = object});
}

void manifests_make(struct manifests *manifests)
{
    struct kueue_settings settings = kueue_settings_of(manifests->scenario);

    choose_names(manifests);
    for (uint32_t pool = 0; pool < manifests->scenario->pool_count; pool++)
        add_flavor(manifests, pool);
    add_priority_classes(manifests);
    add_quotas(manifests);
    if (settings.is_fair)
        add_configuration(manifests, settings.strategies);
}
