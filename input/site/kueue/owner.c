/* The `spec` of a ClusterQueue or of a Cohort. What the scenario does not model is kept, so that an
 * export does not take it away from the cluster.
 */
#include <string.h>

#include "base/suggest.h"
#include "input/records/member.h"
#include "input/site/kueue/config.h"

#define MAX_WEIGHT_PPM (INT64_C(1000000) * PPM)

struct owner_reader {
    struct kueue_config *config;
    struct account *account;
    struct arena *arena;
    struct kueue_owner owner;
};

/* The place of a member's value among some words; 0 if it is absent. */
static bool read_word(const struct yaml *map, const char *path, const char *const *words,
                      int *index, struct error *error)
{
    const struct yaml *node = member(map, path);
    struct error expected = {0};
    size_t count = 0;

    for (*index = 0; words[count]; count++)
        if (!node || strcmp(member_text(node, ""), words[count]) == 0) {
            *index = (int)count;
            return true;
        }
    error_append_list(&expected, words, count, "or");
    return member_refuse(node, expected.text, error);
}

static bool read_preemption(struct owner_reader *reader, const struct yaml *map,
                            struct error *error)
{
    const char *const *names = kueue_reach_names;
    const char *const *reaches = WORDS(names[0], names[1], names[2], names[3]);
    struct kueue_owner *owner = &reader->owner;
    const char *threshold = "borrowWithinCohort.maxPriorityThreshold";
    int within_queue, within_cohort, borrows;

    if (!read_word(map, "withinClusterQueue", reaches, &within_queue, error) ||
        !read_word(map, "reclaimWithinCohort", reaches, &within_cohort, error) ||
        !read_word(map, "borrowWithinCohort.policy", WORDS("Never", "LowerPriority"), &borrows,
                   error) ||
        !member_whole(map, threshold, INT32_MIN, INT32_MAX, &owner->threshold, error))
        return false;
    owner->policy.within_queue = (enum reach)within_queue;
    owner->policy.within_cohort = (enum reach)within_cohort;
    owner->policy.borrows_within_cohort = borrows;
    owner->policy.has_threshold = borrows && member(map, threshold);
    account_unread_keys(reader->account, owner->name, "preemption.", map,
                        WORDS("withinClusterQueue", "reclaimWithinCohort", "borrowWithinCohort"));
    account_unread_keys(reader->account, owner->name, "preemption.borrowWithinCohort.",
                        member(map, "borrowWithinCohort"), WORDS("policy", "maxPriorityThreshold"));
    return !borrows || within_cohort != REACH_NEVER ||
           error_at(error, map->place,
                    "Kueue refuses borrowWithinCohort where reclaimWithinCohort is Never; set "
                    "reclaimWithinCohort");
}

/* Borrow and Preempt are v1beta1's words for MayStopSearch. */
static bool read_fungibility(struct owner_reader *reader, const struct yaml *map,
                             struct error *error)
{
    struct queue_policy *policy = &reader->owner.policy;
    int borrow, preempt, preference;

    if (!read_word(map, "whenCanBorrow", WORDS("MayStopSearch", "TryNextFlavor", "Borrow"), &borrow,
                   error) ||
        !read_word(map, "whenCanPreempt", WORDS("TryNextFlavor", "MayStopSearch", "Preempt"),
                   &preempt, error) ||
        !read_word(map, "preference", WORDS("BorrowingOverPreemption", "PreemptionOverBorrowing"),
                   &preference, error))
        return false;
    policy->tries_next_when_borrowing = borrow == 1;
    policy->tries_next_when_preempting = preempt == 0;
    policy->prefers_preemption = preference;
    account_unread_keys(reader->account, reader->owner.name, "flavorFungibility.", map,
                        WORDS("whenCanBorrow", "whenCanPreempt", "preference"));
    return !preference || (borrow == 1 && preempt == 0) ||
           error_at(error, map->place,
                    "Kueue refuses a preference unless whenCanBorrow and whenCanPreempt are both "
                    "TryNextFlavor; set them, or remove it");
}

/* RESOURCE_COUNT for one that a scenario does not count. */
static enum resource resource_named(const struct owner_reader *reader, const char *name)
{
    if (resource_is_accelerator(name, reader->config->resources.gpu_resource))
        return RESOURCE_GPU;
    return strcmp(name, "cpu") == 0      ? RESOURCE_CPU
           : strcmp(name, "memory") == 0 ? RESOURCE_MEMORY
                                         : RESOURCE_COUNT;
}

/* Such limits can still be simulated, so they do not stop the import. */
static void warn_of_refused_limits(struct owner_reader *reader, const struct yaml *entry,
                                   struct stated_quota quota)
{
    const struct kueue_owner *owner = &reader->owner;
    const char *place = arena_printf(reader->arena, "%s:%u", entry->place.file, entry->place.line);
    bool has_lending_limit = quota.lending_limit != UNLIMITED_HOST;

    if (!*owner->parent && (has_lending_limit || quota.borrowing_limit != UNLIMITED_HOST))
        account_add(reader->account, ACCOUNT_WARNING, place,
                    "Kueue refuses a borrowingLimit or a lendingLimit where there is no %s; "
                    "add that, or remove the limit",
                    owner->is_cohort ? "parentName" : "cohortName");
    if (!owner->is_cohort && has_lending_limit && quota.lending_limit > quota.nominal)
        account_add(reader->account, ACCOUNT_WARNING, place,
                    "Kueue refuses a ClusterQueue whose lendingLimit is above its nominalQuota; "
                    "lower the limit, or remove it");
}

static bool read_amounts(struct owner_reader *reader, const struct yaml *entry,
                         enum resource resource, struct stated_quota *quota, struct error *error)
{
    static const int64_t scales[] = {GPU_MGPUS, CPU_MICROCPUS, 1};
    static const int64_t maxima[] = {MAX_GPUS * GPU_MGPUS, KUEUE_MAX_MICROCPUS,
                                     KUEUE_MAX_MEMORY_BYTES};
    int64_t scale = scales[resource], max = maxima[resource];

    *quota = (struct stated_quota){true, 0, UNLIMITED_HOST, UNLIMITED_HOST};
    if (!member(entry, "nominalQuota"))
        return error_at(error, entry->place, "this resource has no nominalQuota; give it one");
    if (!kube_quantity(member(entry, "nominalQuota"), scale, max, &quota->nominal, error) ||
        !kube_quantity(member(entry, "borrowingLimit"), scale, max, &quota->borrowing_limit,
                       error) ||
        !kube_quantity(member(entry, "lendingLimit"), scale, max, &quota->lending_limit, error))
        return false;
    account_unread_keys(reader->account, reader->owner.name, "a resource's ", entry,
                        WORDS("name", "nominalQuota", "borrowingLimit", "lendingLimit"));
    warn_of_refused_limits(reader, entry, *quota);
    if (quota->nominal == max)
        account_add(reader->account, ACCOUNT_APPROXIMATED, reader->owner.name,
                    "a quota of %.40s is cut to the most that a scenario can hold",
                    member_text(entry, "name"));
    return true;
}

static int64_t add_limits(int64_t a, int64_t b)
{
    return a == UNLIMITED_HOST || b == UNLIMITED_HOST ? UNLIMITED_HOST : a + b;
}

static void merge_accelerator(struct owner_reader *reader, struct stated_quota *sum,
                              struct stated_quota other)
{
    sum->nominal = min64(sum->nominal + other.nominal, MAX_GPUS * GPU_MGPUS);
    sum->borrowing_limit = add_limits(sum->borrowing_limit, other.borrowing_limit);
    sum->lending_limit = add_limits(sum->lending_limit, other.lending_limit);
    draft_value(reader->owner.kept, "merges_accelerators", "true");
    account_add(reader->account, ACCOUNT_APPROXIMATED, reader->owner.name,
                "several kinds of accelerator in one flavor are added up as one");
}

/* Of a flavor's accelerators, the first that has some quota, or else the first. */
static const struct yaml *main_accelerator(const struct owner_reader *reader,
                                           struct yaml_items entries)
{
    const struct yaml *first = NULL;

    for (const struct yaml *entry = entries.items; entry < entries.items + entries.count; entry++) {
        if (resource_named(reader, member_text(entry, "name")) != RESOURCE_GPU)
            continue;
        if (!member_is(entry, "nominalQuota", "0"))
            return entry;
        first = first ? first : entry;
    }
    return first;
}

static void keep_resource(struct owner_reader *reader, const char *flavor, const struct yaml *entry,
                          bool is_left_out)
{
    draft_copy(draft_list(draft_map(reader->owner.kept, "other_resources"), flavor), NULL, entry);
    if (is_left_out)
        account_add(reader->account, ACCOUNT_LEFT_OUT, member_text(entry, "name"),
                    "the quota of resources other than accelerators, cpu and memory");
}

static bool read_flavor(struct owner_reader *reader, const struct yaml *map, struct error *error)
{
    struct yaml_items entries = member_items(map, "resources");
    const struct yaml *main = main_accelerator(reader, entries);
    struct flavor_quotas *flavor = &reader->owner.flavors[reader->owner.flavor_count];

    if (!main || !*member_text(map, "name"))
        return error_at(error, map->place,
                        "this flavor lacks its name, or the accelerator that the other flavors of "
                        "its group have; add it");
    flavor->flavor = arena_string(reader->arena, member_text(map, "name"));
    flavor->accelerator = arena_string(reader->arena, member_text(main, "name"));
    for (const struct flavor_quotas *other = reader->owner.flavors; other < flavor; other++)
        if (strcmp(other->flavor, flavor->flavor) == 0)
            return error_at(error, map->place, "this flavor is listed twice; remove one");
    reader->owner.flavor_count++;
    if (!read_amounts(reader, main, RESOURCE_GPU, &flavor->of[RESOURCE_GPU], error))
        return false;
    for (const struct yaml *entry = entries.items; entry < entries.items + entries.count; entry++) {
        enum resource resource = resource_named(reader, member_text(entry, "name"));
        struct stated_quota quota = {0};

        for (const struct yaml *other = entries.items; other < entry; other++)
            if (member_is(other, "name", member_text(entry, "name")))
                return error_at(error, entry->place,
                                "this resource is listed twice in its flavor; remove one");
        if (entry == main)
            continue;
        if (resource != RESOURCE_COUNT && !read_amounts(reader, entry, resource, &quota, error))
            return false;
        if (resource == RESOURCE_CPU || resource == RESOURCE_MEMORY)
            flavor->of[resource] = quota;
        else if (quota.nominal > 0)
            merge_accelerator(reader, &flavor->of[RESOURCE_GPU], quota);
        else
            keep_resource(reader, flavor->flavor, entry, resource == RESOURCE_COUNT);
    }
    return true;
}

static bool read_group(struct owner_reader *reader, const struct yaml *group, struct error *error)
{
    struct yaml_items flavors = member_items(group, "flavors");
    bool has_accelerator = false;

    account_unread_keys(reader->account, reader->owner.name, "resourceGroups.", group,
                        WORDS("coveredResources", "flavors"));
    for (uint32_t i = 0; i < flavors.count; i++) {
        struct yaml_items entries = member_items(&flavors.items[i], "resources");

        account_unread_keys(reader->account, reader->owner.name, "resourceGroups.flavors.",
                            &flavors.items[i], WORDS("name", "resources"));
        has_accelerator |= main_accelerator(reader, entries) != NULL;
        for (uint32_t r = 0; r < entries.count; r++) {
            const char *name = member_text(&entries.items[r], "name");

            intern_add_text(&reader->config->resources.names, name);
        }
    }
    if (!has_accelerator) {
        draft_copy(draft_list(reader->owner.kept, "other_groups"), NULL, group);
        return true;
    }
    for (uint32_t i = 0; i < flavors.count; i++)
        if (!read_flavor(reader, &flavors.items[i], error))
            return false;
    return true;
}

static bool read_groups(struct owner_reader *reader, struct yaml_items groups, struct error *error)
{
    size_t room = 0;

    for (uint32_t i = 0; i < groups.count; i++)
        room += member_items(&groups.items[i], "flavors").count;
    reader->owner.flavors = arena_alloc(reader->arena, room, sizeof *reader->owner.flavors);
    for (uint32_t i = 0; i < groups.count; i++)
        if (!read_group(reader, &groups.items[i], error))
            return false;
    if (reader->owner.flavor_count > 0 && draft_find(reader->owner.kept, "other_groups"))
        account_add(reader->account, ACCOUNT_LEFT_OUT, reader->owner.name,
                    "resource groups that have no accelerator, such as one for cpu and memory");
    return true;
}

/* Keep a member of the spec for an export, and say why no run has it. */
static void keep(struct owner_reader *reader, const struct yaml *node, const char *why)
{
    draft_copy(draft_map(reader->owner.kept, "spec"), node->key, node);
    account_add(reader->account, ACCOUNT_LEFT_OUT, reader->owner.name, "%s", why);
}

static void keep_the_rest(struct owner_reader *reader, const struct yaml *spec)
{
    static const char checks[] = "admission checks, so a job starts as soon as it has quota";
    struct yaml_items old_checks = member_items(spec, "admissionChecks");
    const struct yaml *node;

    if ((node = member(spec, "namespaceSelector")) && node->count > 0)
        keep(reader, node, "namespaceSelector, so the queue takes every job that names it");
    if ((node = member(spec, "stopPolicy")) && strcmp(member_text(node, ""), "None") != 0)
        keep(reader, node, "stopPolicy, so a queue that was stopped admits jobs");
    if ((node = member(spec, "admissionChecksStrategy")))
        keep(reader, node, checks);
    if ((node = member(spec, "admissionScope")))
        keep(reader, node, "admissionScope, so local queues are not ordered by their past use");
    if ((node = member(spec, "concurrentAdmissionPolicy")))
        keep(reader, node, "concurrentAdmissionPolicy");
    for (uint32_t i = 0; i < old_checks.count; i++) {
        struct draft *strategy =
            draft_map(draft_map(reader->owner.kept, "spec"), "admissionChecksStrategy");

        draft_text(draft_row(strategy, "admissionChecks"), "name",
                   member_text(&old_checks.items[i], ""));
        account_add(reader->account, ACCOUNT_LEFT_OUT, reader->owner.name, "%s", checks);
    }
    account_unread_keys(reader->account, reader->owner.name, "fairSharing.",
                        member(spec, "fairSharing"), WORDS("weight"));
    account_unread_keys(reader->account, reader->owner.name, "spec.", spec,
                        WORDS("cohortName", "cohort", "parentName", "parent", "resourceGroups",
                              "queueingStrategy", "preemption", "flavorFungibility", "fairSharing",
                              "namespaceSelector", "stopPolicy", "admissionChecks",
                              "admissionChecksStrategy", "admissionScope",
                              "concurrentAdmissionPolicy"));
}

static const char *parent_of(const struct yaml *spec, bool is_cohort)
{
    return is_cohort ? member_either(spec, "parentName", "parent")
                     : member_either(spec, "cohortName", "cohort");
}

bool kueue_read_owner(struct kueue_config *config, const struct yaml *object, bool is_cohort,
                      struct error *error)
{
    struct arena *arena = &config->import->arena;
    const struct yaml *spec = member(object, "spec");
    struct owner_reader reader = {config,
                                  &config->import->account,
                                  arena,
                                  {.name = arena_string(arena, kube_name(object)),
                                   .parent = arena_string(arena, parent_of(spec, is_cohort)),
                                   .title = arena_string(arena, kueue_title_of(object)),
                                   .is_cohort = is_cohort,
                                   .place = object->place,
                                   .weight_ppm = PPM,
                                   .kept = draft_create(arena)}};
    int is_strict;

    if (!kube_quantity(member(spec, "fairSharing.weight"), PPM, MAX_WEIGHT_PPM,
                       &reader.owner.weight_ppm, error) ||
        !read_word(spec, "queueingStrategy", WORDS("BestEffortFIFO", "StrictFIFO"), &is_strict,
                   error) ||
        !read_preemption(&reader, member(spec, "preemption"), error) ||
        !read_fungibility(&reader, member(spec, "flavorFungibility"), error) ||
        !read_groups(&reader, member_items(spec, "resourceGroups"), error))
        return false;
    reader.owner.policy.is_strict = is_strict;
    keep_the_rest(&reader, spec);
    kueue_put_owner(config, reader.owner);
    return true;
}
