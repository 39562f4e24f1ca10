#include "policy/accel/node_notes.h"

#include "policy/accel/standing_bounds.h"

static struct node_occupant occupant_of(const struct preemptible_index *victims,
                                        const struct allocation *allocation, uint64_t units,
                                        uint32_t node)
{
    const struct pool_state *pool = allocation->quota->pool;
    const struct quota_state *quota = allocation->attempt.is_spot ? pool->root : allocation->quota;
    struct node_occupant occupant = {
        .owner = &victims->quotas[quota->id],
        .job = victims->jobs.items[allocation->id],
        .allocation_id = allocation->id,
        .reach_id = quota->id,
        .quota_id = quota->quota_id,
        .kind = allocation->attempt.is_spot ? SPOT_KIND : victims->jobs.items[allocation->id]->kind,
        .held.gpus =
            (int64_t)count_bits(units) * (pool->config->kind == POOL_CUBES ? HOST_CHIPS : 1),
    };

    for (const struct quota_victims *top = occupant.owner->parent; top; top = top->parent)
        if (top->armed >> occupant.kind & 1)
            occupant.reach_id = top->quota->id;
    for (size_t i = 0; i < allocation->footprint.hosts.count; i++)
        if (allocation->footprint.hosts.items[i].node == node)
            host_add(&occupant.held.host, allocation->footprint.hosts.items[i].host, 1);
    return occupant;
}

static void add_occupant(struct node_note *note, struct node_occupant occupant)
{
    size_t at = note->occupants.count;

    vec_push(&note->occupants, occupant);
    for (; at > 0 && note->occupants.items[at - 1].kind > occupant.kind; at--)
        note->occupants.items[at] = note->occupants.items[at - 1];
    note->occupants.items[at] = occupant;
    note->held_gpus += occupant.held.gpus;
}

void node_note_read(const struct pool_notes *notes, uint32_t node)
{
    struct node_note *note = &notes->of_node[node];
    const struct preemptible_index *victims = notes->victims;
    const struct pool_state *pool = notes->state;
    const struct placement *placement = pool->placement;

    note->is_read = true;
    note->free.gpus = placement->kind->free_gpus(placement, node);
    if (placement->free_hosts)
        note->free.host = placement->free_hosts[node];
    if (note->has_occupants)
        return;
    note->has_occupants = true;
    note->occupants.count = 0;
    note->held_gpus = 0;
    for (size_t i = 0; pool->tenants && i < pool->tenants[node].count; i++)
        if (preemptible_has(victims, pool->tenants[node].items[i].allocation))
            add_occupant(note, occupant_of(victims, pool->tenants[node].items[i].allocation,
                                           pool->tenants[node].items[i].units, node));
}

void node_note_update(struct node_note *note, const struct preemptible_index *victims,
                      const struct allocation *allocation, uint32_t node)
{
    const struct footprint *footprint = &allocation->footprint;
    size_t kept = 0;

    for (size_t i = 0; i < note->occupants.count; i++) {
        if (note->occupants.items[i].allocation_id == allocation->id)
            note->held_gpus -= note->occupants.items[i].held.gpus;
        else
            note->occupants.items[kept++] = note->occupants.items[i];
    }
    note->occupants.count = kept;
    for (size_t i = 0; preemptible_has(victims, allocation) && i < footprint->count; i++)
        if (footprint->items[i].node == node)
            add_occupant(note, occupant_of(victims, allocation, footprint->items[i].units, node));
}

static bool keeps_standing(const struct node_occupant *occupant, const struct quota_state *quota,
                           const struct victim_filter *filter)
{
    const struct quota_victims *branch = occupant->owner;

    while (branch->quota->parent != quota)
        branch = branch->parent;
    if (!(branch->branch_bit & filter->branches))
        return false;

    int64_t change_mgpus = quota_change_at_mgpus(occupant->owner->quota,
                                                 -occupant->job->allocation->mgpus, branch->quota);
    return standing_at_most(filter->standings, branch->quota, change_mgpus) >= filter->standing;
}

static bool is_reached_in_order(const struct node_occupant *occupant, kind_set kinds)
{
    const struct quota_victims *owner = occupant->owner;
    kind_set lower = bit_of((uint64_t)kind_priority(occupant->kind) * KINDS_PER_PRIORITY) - 1;
    int64_t excess_mgpus =
        quota_excess_mgpus(owner->quota) - usage_sum(&owner->own.usage, kinds & lower);

    for (const struct preemptible_job *job = occupant->job->younger; job && excess_mgpus > 0;
         job = job->younger)
        excess_mgpus -= job->allocation->mgpus;
    return excess_mgpus > 0;
}

static inline bool is_victim(const struct node_occupant *occupant, const struct node_query *query,
                             const struct victim_filter *filter)
{
    const struct quota_state *quota = query->quota, *reach = occupant->owner->over_reach;
    kind_set kind = bit_of(occupant->kind);
    bool is_inside = occupant_is_within(occupant, quota);

    if (filter->counted && occupant_is_within(occupant, filter->counted))
        return false;
    if (occupant_is_victim_at_any_size(occupant, query))
        return true;
    if (!reach || occupant->quota_id == quota->quota_id ||
        !(kind & (is_inside ? query->over_size_inside : query->over_size_outside)) ||
        !quota_state_contains(reach, quota))
        return false;
    if (!(filter->kinds & kind))
        return true;
    return filter->standings ? !is_inside || keeps_standing(occupant, quota, filter)
                             : is_reached_in_order(occupant, filter->kinds);
}

bool occupant_is_victim(const struct node_occupant *occupant, const struct node_query *query,
                        const struct victim_filter *filter)
{
    return is_victim(occupant, query, filter);
}

/* The highest priorities are the least likely to be victims, so they are looked at first. */
int64_t node_note_gain(const struct node_note *note, const struct node_query *query,
                       const struct victim_filter *filter)
{
    struct slot room = {note->free.gpus + note->held_gpus, note->free.host};
    bool has_victim_inside = false;

    for (size_t i = note->occupants.count; i-- > 0;) {
        const struct node_occupant *occupant = &note->occupants.items[i];

        if (is_victim(occupant, query, filter)) {
            host_add(&room.host, occupant->held.host, 1);
            has_victim_inside |= occupant_is_within(occupant, query->quota);
        } else if ((room.gpus -= occupant->held.gpus) < query->slot.gpus) {
            return 0;
        }
    }
    return has_victim_inside ? slots_in(&room, &query->slot) - slots_in(&note->free, &query->slot)
                             : 0;
}
