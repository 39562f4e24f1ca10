#include "input/capacity/resizes.h"

#include "base/heap.h"
#include "base/zone.h"

#define MAX_RESIZES 10000000

bool resizes_check_count(const resize_list *resizes, struct error *error)
{
    return resizes->count <= MAX_RESIZES ||
           error_input(error, "the events give more than 10 million sizes, counted for each quota "
                              "and pool; leave out those that change nothing");
}

/* What 100% of a quota means: its parent's size at the start, or for the root, the pool's size. */
static int64_t whole_mgpus(const struct scenario *scenario, uint32_t quota, uint32_t pool)
{
    uint32_t parent = scenario->quotas[quota].parent;

    return parent == NO_ID ? scenario->pools[pool].mgpus
                           : scenario->quotas[parent].size_mgpus[pool];
}

bool resizes_read(struct load *load, const struct yaml *event, resize_list *resizes,
                  struct error *error)
{
    static const char *const keys[] = {"at", "quota", "gpus", "reason"};
    const struct scenario *scenario = load->scenario;
    int64_t wholes_mgpus[MAX_POOLS], sizes_mgpus[MAX_POOLS], at_s = 0;
    uint32_t quota = ROOT_QUOTA;

    if (!field_keys(event, keys, COUNT_OF(keys), error) ||
        !field_required(event, "at", "3d", error) || !field_required(event, "gpus", "64", error) ||
        !load_time(load, yaml_get(event, "at"), &at_s, error) ||
        !load_quota(load, yaml_get(event, "quota"), &quota, error))
        return false;
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        wholes_mgpus[pool] = whole_mgpus(scenario, quota, pool);
        sizes_mgpus[pool] = -1;
    }
    if (!load_sizes(load, yaml_get(event, "gpus"), wholes_mgpus, sizes_mgpus, error))
        return false;
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (sizes_mgpus[pool] >= 0)
            vec_push(resizes, (struct resize){at_s, quota, pool, sizes_mgpus[pool]});
    return resizes_check_count(resizes, error) || field_failed(event, error);
}

/* A quota's size in one pool, as the changes go by. */
struct share {
    int64_t size_mgpus, children_mgpus;
    size_t kept;      /* its latest change, plus 1 */
    bool may_overrun; /* its children passed its size from the start */
};

struct quota_sizes {
    struct load *load;
    struct share **pools; /* by pool, then quota; NULL for a pool that has had no change */
    resize_list kept;
    bool has_warned;
};

static struct share *shares_of(struct quota_sizes *sizes, uint32_t pool)
{
    const struct scenario *scenario = sizes->load->scenario;

    if (sizes->pools[pool])
        return sizes->pools[pool];
    struct share *shares = memory_zeroed(scenario->quota_count, sizeof *shares);

    for (uint32_t quota = scenario->quota_count; quota-- > 0;) {
        shares[quota].size_mgpus = scenario->quotas[quota].size_mgpus[pool];
        shares[quota].may_overrun = shares[quota].children_mgpus > shares[quota].size_mgpus;
        if (quota != ROOT_QUOTA)
            shares[scenario->quotas[quota].parent].children_mgpus += shares[quota].size_mgpus;
    }
    return sizes->pools[pool] = shares;
}

static void apply(struct quota_sizes *sizes, struct resize resize)
{
    struct share *shares = shares_of(sizes, resize.pool), *share = &shares[resize.quota];
    uint32_t parent = sizes->load->scenario->quotas[resize.quota].parent;

    if (resize.size_mgpus == share->size_mgpus)
        return;
    if (parent != NO_ID)
        shares[parent].children_mgpus += resize.size_mgpus - share->size_mgpus;
    share->size_mgpus = resize.size_mgpus;
    /* Of two sizes for the same second, only the later is kept. Otherwise a job that fits only the
     * earlier one would not be rejected. */
    if (share->kept > 0 && sizes->kept.items[share->kept - 1].at_s == resize.at_s) {
        sizes->kept.items[share->kept - 1] = resize;
        return;
    }
    vec_push(&sizes->kept, resize);
    share->kept = sizes->kept.count;
}

static void warn_of_overrun(struct quota_sizes *sizes, struct resize resize, const char *subject,
                            uint32_t quota, int64_t mgpus, int64_t room_mgpus)
{
    const struct scenario *scenario = sizes->load->scenario;

    if (sizes->has_warned || mgpus <= room_mgpus)
        return;
    sizes->has_warned = true;
    load_note(
        sizes->load, true,
        "from %s, events give %s \"%s\" %g GPUs of pool \"%s\", but there are only %g to give",
        date_format(scenario->zone, scenario->start_unix_s + resize.at_s, DATE_MINUTE).text,
        subject, scenario->quotas[quota].name, mgpus_to_gpus(mgpus),
        scenario->pools[resize.pool].name, mgpus_to_gpus(room_mgpus));
}

static void check_sums(struct quota_sizes *sizes, struct resize resize)
{
    const struct scenario *scenario = sizes->load->scenario;
    const struct share *shares = shares_of(sizes, resize.pool);
    uint32_t affected[] = {resize.quota, scenario->quotas[resize.quota].parent};

    if (resize.quota == ROOT_QUOTA)
        warn_of_overrun(sizes, resize, "quota", ROOT_QUOTA, resize.size_mgpus,
                        scenario->pools[resize.pool].mgpus);
    for (size_t i = 0; i < COUNT_OF(affected); i++)
        if (affected[i] != NO_ID && !shares[affected[i]].may_overrun)
            warn_of_overrun(sizes, resize, "the children of", affected[i],
                            shares[affected[i]].children_mgpus, shares[affected[i]].size_mgpus);
}

void resizes_settle(struct load *load, const resize_list *resizes)
{
    struct scenario *scenario = load->scenario;
    struct quota_sizes sizes = {
        load, memory_zeroed(scenario->pool_count, sizeof *sizes.pools), {0}, false};
    struct heap order = {0};

    for (size_t i = 0; i < resizes->count; i++)
        heap_push(&order, resizes->items[i].at_s, i);
    for (size_t checked = 0; order.count > 0;) {
        struct resize resize = resizes->items[heap_pop(&order).value];

        resize.at_s = max64(0, resize.at_s);
        apply(&sizes, resize);
        if (order.count == 0 || order.items[0].key > resize.at_s)
            while (checked < sizes.kept.count)
                check_sums(&sizes, sizes.kept.items[checked++]);
    }
    scenario->changes.resize_count = sizes.kept.count;
    scenario->changes.resizes =
        arena_copy(&scenario->arena, sizes.kept.items, sizes.kept.count, sizeof *sizes.kept.items);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        free(sizes.pools[pool]);
    free(sizes.pools);
    free(sizes.kept.items);
    free(order.items);
}
