/* The resourceGroups of an exported ClusterQueue or Cohort. There is one group for each kind of
 * accelerator, and then those that the import kept.
 */
#include <inttypes.h>
#include <string.h>

#include "input/records/member.h"
#include "input/site/kueue/manifests.h"

enum { MOST_FLAVORS = 64 };

struct group_writer {
    struct manifests *manifests;
    const struct scenario *scenario;
    uint32_t quota;
    enum owner_role role;
    uint32_t pools[MAX_POOLS], pool_count;
};

void draft_millionths(struct draft *map, const char *key, int64_t millionths)
{
    if (millionths % PPM == 0)
        draft_whole(map, key, millionths / PPM);
    else if (millionths % 1000 == 0)
        draft_value(map, key, "%" PRId64 "m", millionths / 1000);
    else
        draft_value(map, key, "%" PRId64 "u", millionths);
}

static void write_amount(struct draft *map, const char *key, enum resource resource, int64_t amount)
{
    static const char *const units[] = {"", "Ki", "Mi", "Gi", "Ti"};
    size_t unit = 0;

    if (resource != RESOURCE_MEMORY) {
        draft_millionths(map, key, resource == RESOURCE_GPU ? amount * (PPM / GPU_MGPUS) : amount);
        return;
    }
    for (; amount > 0 && amount % 1024 == 0 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    draft_value(map, key, unit ? "%" PRId64 "%s" : "\"%" PRId64 "%s\"", amount, units[unit]);
}

static const char *accelerator_of(const struct group_writer *writer, uint32_t pool)
{
    const char *kept = member_text(manifests_kept_pool(writer->manifests, pool), "resource");

    if (*kept)
        return kept;
    return writer->scenario->pools[pool].kind == POOL_CUBES ? "google.com/tpu" : "nvidia.com/gpu";
}

/* A cohort's nominal GPUs are those that its children do not have. A root may have no limits, and a
 * queue may not offer more than it has.
 */
static struct stated_quota quota_of(const struct group_writer *writer, uint32_t pool,
                                    enum resource resource)
{
    const struct quota *quotas = writer->scenario->quotas;
    uint32_t id = writer->quota;
    struct stated_quota stated = kueue_stated_quota(writer->scenario, id, pool, resource);

    for (uint32_t child = id + 1; resource == RESOURCE_GPU && child < quotas[id].end;
         child = quotas[child].end)
        stated.nominal -= quotas[child].size_mgpus[pool];
    if (writer->role == ROLE_QUEUE_OF_COHORT)
        stated.nominal = 0;
    if (writer->role == ROLE_QUEUE_OF_COHORT || kueue_is_top(writer->scenario, id))
        stated.borrowing_limit = stated.lending_limit = UNLIMITED_HOST;
    if (writer->role == ROLE_QUEUE && stated.lending_limit != UNLIMITED_HOST)
        stated.lending_limit = min64(stated.lending_limit, stated.nominal);
    return stated;
}

static void write_resource(struct group_writer *writer, uint32_t pool, enum resource resource,
                           const char *name, struct draft *list)
{
    struct stated_quota stated = quota_of(writer, pool, resource);
    struct draft *entry = draft_map(list, NULL);

    if (stated.nominal < 0)
        manifests_refuse(writer->manifests, writer->quota, "overcommit",
                         "a cohort has all that its children have, and they have more than this");
    if (!stated.is_counted && writer->role != ROLE_COHORT)
        manifests_refuse(writer->manifests, writer->quota, "kueue.flavors",
                         "in Kueue, all flavors of a queue have a quota of the same resources");
    draft_text(entry, "name", name);
    write_amount(entry, "nominalQuota", resource, max64(stated.nominal, 0));
    if (stated.borrowing_limit != UNLIMITED_HOST)
        write_amount(entry, "borrowingLimit", resource, stated.borrowing_limit);
    if (stated.lending_limit != UNLIMITED_HOST)
        write_amount(entry, "lendingLimit", resource, stated.lending_limit);
}

/* The resources of a flavor that the import did not model. */
static struct yaml_items other_resources(const struct group_writer *writer, uint32_t pool)
{
    const struct yaml *kept = manifests_kept_quota(writer->manifests, writer->quota);

    return yaml_as_list(
        writer->role == ROLE_QUEUE_OF_COHORT
            ? NULL
            : yaml_get(yaml_get(kept, "other_resources"), writer->manifests->pool_names[pool]));
}

static const struct yaml *find_other(struct yaml_items others, const char *name)
{
    for (uint32_t i = 0; i < others.count; i++)
        if (member_is(&others.items[i], "name", name))
            return &others.items[i];
    return NULL;
}

static void write_flavor(struct group_writer *writer, uint32_t pool, const struct intern *covered,
                         struct draft *flavor)
{
    draft_text(flavor, "name", writer->manifests->pool_names[pool]);

    struct draft *list = draft_list(flavor, "resources");
    for (size_t i = 0; i < covered->keys.count; i++) {
        const char *name = covered->keys.items[i].bytes;
        const struct yaml *other = find_other(other_resources(writer, pool), name);

        if (strcmp(name, accelerator_of(writer, pool)) == 0) {
            write_resource(writer, pool, RESOURCE_GPU, name, list);
        } else if (strcmp(name, "cpu") == 0 || strcmp(name, "memory") == 0) {
            write_resource(writer, pool, *name == 'c' ? RESOURCE_CPU : RESOURCE_MEMORY, name, list);
        } else if (other) {
            draft_copy(list, NULL, other);
        } else {
            struct draft *entry = draft_map(list, NULL);

            draft_text(entry, "name", name);
            draft_value(entry, "nominalQuota", "0");
        }
    }
}

static void cover(struct intern *covered, const char *name)
{
    intern_add_text(covered, name);
}

/* A resource can be in only one group, so flavors that have one in common share their group. */
static bool joins(const struct group_writer *writer, uint32_t pool, struct intern *covered)
{
    static const char *const host_names[] = {[RESOURCE_CPU] = "cpu", [RESOURCE_MEMORY] = "memory"};
    struct yaml_items others = other_resources(writer, pool);
    struct intern own = {0};
    bool shares = covered->keys.count == 0;

    cover(&own, accelerator_of(writer, pool));
    for (enum resource resource = RESOURCE_CPU; resource < RESOURCE_COUNT; resource++)
        if (quota_of(writer, pool, resource).is_counted)
            cover(&own, host_names[resource]);
    for (uint32_t i = 0; i < others.count; i++)
        cover(&own, member_text(&others.items[i], "name"));
    for (size_t i = 0; i < own.keys.count; i++)
        shares |= intern_find(covered, own.keys.items[i].bytes, own.keys.items[i].length) != NO_ID;
    for (size_t i = 0; shares && i < own.keys.count; i++)
        cover(covered, own.keys.items[i].bytes);
    intern_free(&own);
    return shares;
}

/* Write the group of the first pool in the writer's list, and take its pools off the list. */
static void write_group(struct group_writer *writer, struct draft *group)
{
    struct intern covered = {0};
    uint32_t members[MAX_POOLS], member_count = 0, left = 0;

    for (uint32_t i = 0; i < writer->pool_count; i++)
        if (joins(writer, writer->pools[i], &covered))
            members[member_count++] = writer->pools[i];
        else
            writer->pools[left++] = writer->pools[i];
    writer->pool_count = left;
    for (size_t i = 0; i < covered.keys.count; i++)
        draft_text(draft_list(group, "coveredResources"), NULL, covered.keys.items[i].bytes);
    for (uint32_t i = 0; i < member_count && i < MOST_FLAVORS; i++)
        write_flavor(writer, members[i], &covered, draft_row(group, "flavors"));
    if (member_count > MOST_FLAVORS)
        manifests_refuse(writer->manifests, writer->quota, "gpus",
                         "Kueue allows at most 64 flavors in a resource group");
    intern_free(&covered);
}

static bool says_anything(const struct group_writer *writer, uint32_t pool)
{
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        struct stated_quota stated = quota_of(writer, pool, resource);

        if (stated.nominal != 0 || stated.borrowing_limit != UNLIMITED_HOST ||
            stated.lending_limit != UNLIMITED_HOST)
            return true;
    }
    return other_resources(writer, pool).count > 0;
}

static void list_pools(struct group_writer *writer)
{
    const struct quota *quota = &writer->scenario->quotas[writer->quota];
    bool is_listed[MAX_POOLS] = {0};

    if (writer->role != ROLE_COHORT)
        writer->pool_count = kueue_list_flavors(writer->scenario, writer->quota, writer->pools);
    for (uint32_t i = 0; i < writer->pool_count; i++)
        is_listed[writer->pools[i]] = true;
    for (uint32_t pool = 0; pool < writer->scenario->pool_count; pool++)
        if (writer->role == ROLE_COHORT && says_anything(writer, pool))
            writer->pools[writer->pool_count++] = pool;
        else if (writer->role == ROLE_QUEUE && !is_listed[pool] && quota->size_mgpus[pool] > 0)
            manifests_refuse(writer->manifests, writer->quota, "kueue.flavors",
                             "a queue has quota only in the flavors that it lists, and this one "
                             "has `gpus` in another");
}

void manifests_write_groups(struct manifests *manifests, uint32_t quota, enum owner_role role,
                            struct draft *spec)
{
    struct group_writer writer = {manifests, manifests->scenario, quota, role, .pool_count = 0};
    const struct yaml *kept =
        role == ROLE_QUEUE_OF_COHORT ? NULL : manifests_kept_quota(manifests, quota);
    struct yaml_items others = member_items(kept, "other_groups");

    if (member(kept, "merges_accelerators"))
        manifests_refuse(manifests, quota, "gpus",
                         "the import added up several kinds of accelerator, and cannot part them");
    list_pools(&writer);
    while (writer.pool_count > 0)
        write_group(&writer, draft_row(spec, "resourceGroups"));
    for (uint32_t i = 0; i < others.count; i++)
        draft_copy(draft_list(spec, "resourceGroups"), NULL, &others.items[i]);
}
