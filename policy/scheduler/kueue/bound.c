#include "policy/scheduler/kueue/bound.h"

#define ALL_RESOURCES ((1U << RESOURCE_COUNT) - 1)

/* What a node could take in one cell. */
struct cell_room {
    int64_t free;
    int64_t with_home; /* the largest request whose home is below the root; negative if none */
};

/* What the bound keeps for one node in one flavor. */
struct bound_note {
    /* Of a cohort. */
    uint64_t version; /* the bound's, when `rooms` were worked out */
    struct cell_room rooms[RESOURCE_COUNT];
    struct dominant_share highest_share; /* in the note of its first flavor */
    uint64_t share_version;
    struct use_by_priority reclaimable; /* what jobs outside the node might evict in it */
    struct use_by_priority inside;      /* of a cohort: its children's `reclaimable` together */
};

struct kueue_bound {
    struct kueue_cache *cache;
    uint64_t version;         /* it rises with each change of use or size */
    struct bound_note *notes; /* by node, and then by flavor */
};

struct kueue_bound *bound_create(struct kueue_cache *cache)
{
    size_t count = (size_t)cache->forest.node_count * cache->cluster->scenario->pool_count;

    if (cache->acceleration->mode == ACCEL_OFF)
        return NULL;

    struct kueue_bound bound = {cache, 1, arena_alloc(&cache->arena, count, sizeof *bound.notes)};
    return arena_copy(&cache->arena, &bound, 1, sizeof bound);
}

static struct bound_note *note_of(const struct kueue_bound *bound, const struct quota_node *node,
                                  uint32_t flavor)
{
    return &bound->notes[(size_t)node->id * node->flavor_count + flavor];
}

/* A node that is over in one resource can lose jobs that also use the others. Under fair sharing, a
 * cohort can lose jobs even if it is over only in another flavor.
 */
static void renew_reclaimable(struct kueue_bound *bound, const struct quota_node *node,
                              uint32_t flavor)
{
    struct bound_note *note = note_of(bound, node, flavor);
    const struct use_by_priority *use =
        node->queue ? &node->queue->admitted[flavor].use : &note->inside;
    bool is_open = node_is_over(node, flavor, ALL_RESOURCES) ||
                   (bound->cache->settings.is_fair && !node->queue);

    for (size_t resource = 0; resource < RESOURCE_COUNT; resource++) {
        int64_t *own = note->reclaimable.up_to[resource];
        int64_t *sum = note_of(bound, node->parent, flavor)->inside.up_to[resource];

        if (own[MAX_PRIORITY] == 0 && (!is_open || use->up_to[resource][MAX_PRIORITY] == 0))
            continue;
        for (int priority = 1; priority <= MAX_PRIORITY; priority++) {
            int64_t amount = is_open ? use->up_to[resource][priority] : 0;

            sum[priority] += amount - own[priority];
            own[priority] = amount;
        }
    }
}

void bound_note_use(struct kueue_bound *bound, struct cluster_queue *queue, uint32_t flavor)
{
    if (!bound)
        return;
    for (const struct quota_node *node = queue->node; node->parent; node = node->parent)
        renew_reclaimable(bound, node, flavor);
    queue->knows_needs = false;
    bound->version++;
}

void bound_note_sizes(struct kueue_bound *bound)
{
    for (uint32_t id = 0; bound && id < bound->cache->forest.node_count; id++) {
        const struct quota_node *node = &bound->cache->forest.nodes[id];

        for (uint32_t flavor = 0; node->queue && flavor < node->flavor_count; flavor++)
            bound_note_use(bound, node->queue, flavor);
    }
}

/* The node may be NULL, for what is above a root. */
static struct cell_room room_of(const struct quota_node *node, uint32_t flavor, size_t resource)
{
    struct cell_room room = {INT64_MAX / 2, -1};

    for (int64_t kept_below = 0; node; node = node->parent) {
        const struct quota_cell *cell = node_cell(node, flavor, resource);

        room.free = min64(room.free, kept_below + cell->ceiling - cell->use);
        if (node->parent && cell->use <= cell->size)
            room.with_home = max64(room.with_home, kept_below + cell->size - cell->use);
        kept_below += max64(0, cell->kept - cell->use);
    }
    return room;
}

/* One cell of one queue. */
struct bound_cell {
    const struct kueue_bound *bound;
    const struct cluster_queue *queue;
    uint32_t flavor;
    size_t resource;
    struct cell_room room;
};

/* The use of all the jobs that a job of this priority may evict in its own queue. */
static inline int64_t own_victims(const struct bound_cell *cell, int priority)
{
    int top = reach_top_priority(cell->queue->policy.within_queue, priority);

    return cell->queue->admitted[cell->flavor].use.up_to[cell->resource][top];
}

/* The use of the jobs up to a priority that it might evict in the other queues. */
static inline int64_t other_victims(const struct bound_cell *cell, int top_priority)
{
    int64_t sum = 0;

    for (const struct quota_node *node = cell->queue->node; top_priority > 0 && node->parent;
         node = node->parent)
        sum += note_of(cell->bound, node->parent, cell->flavor)
                   ->inside.up_to[cell->resource][top_priority] -
               note_of(cell->bound, node, cell->flavor)
                   ->reclaimable.up_to[cell->resource][top_priority];
    return sum;
}

/* The highest priority that a job may evict in other queues while it borrows from the root. */
static inline int top_while_borrowing(const struct bound_cell *cell, int priority)
{
    const struct queue_policy *policy = &cell->queue->policy;

    if (cell->bound->cache->settings.is_fair)
        return reach_top_priority(policy->within_cohort, priority);
    return policy->borrows_within_cohort ? (int)min64(priority - 1, policy->max_priority_threshold)
                                         : 0;
}

/* A request takes the other candidates only if it has a home, or if it makes a nominal try. */
static inline int64_t largest_claim(const struct bound_cell *cell, int64_t own)
{
    const struct quota_cell *quota = node_cell(cell->queue->node, cell->flavor, cell->resource);
    bool has_nominal_try = quota->use < quota->size || cell->queue->policy.borrows_within_cohort;

    return max64(cell->room.with_home, has_nominal_try ? quota->size - quota->use + own : 0);
}

/* No larger request of this priority can fit, even by evicting. */
static int64_t largest_request(const struct bound_cell *cell, int priority)
{
    const struct quota_cell *quota = node_cell(cell->queue->node, cell->flavor, cell->resource);
    int64_t own = own_victims(cell, priority), alone = cell->room.free + own;
    int64_t largest = alone + other_victims(cell, top_while_borrowing(cell, priority));
    int64_t claim = largest_claim(cell, own);

    if (claim > largest) {
        int top = reach_top_priority(cell->queue->policy.within_cohort, priority);

        largest = max64(largest, min64(claim, alone + other_victims(cell, top)));
    }
    return min64(largest, quota->ceiling - quota->use + own);
}

/* Under fair sharing, a job that must borrow evicts in another branch only if that branch's share
 * is higher than `ours`, or is equal to it even without the victim.
 */
static bool may_lose_jobs(const struct bound_cell *cell, struct quota_node *rival, int top_priority,
                          struct dominant_share ours)
{
    struct dominant_share theirs = node_share(rival);
    struct flavor_request least_loss = {.flavor = cell->flavor};
    unsigned resources = 0;

    if (!theirs.is_over || share_compare(ours, theirs) > 0)
        return false;
    for (size_t each = 0; each < RESOURCE_COUNT; each++)
        resources |= (unsigned)(note_of(cell->bound, rival, cell->flavor)
                                    ->reclaimable.up_to[each][top_priority] > 0)
                     << each;
    if (resources != 1U << cell->resource || share_compare(ours, theirs) < 0)
        return resources != 0;
    least_loss.amounts[cell->resource] = -1;
    return share_compare(ours, node_share_with(rival, &least_loss)) <= 0;
}

/* The highest share among a cohort's children. */
static struct dominant_share highest_share(const struct kueue_bound *bound,
                                           const struct quota_node *cohort)
{
    struct bound_note *note = note_of(bound, cohort, 0);

    if (note->share_version == bound->version)
        return note->highest_share;
    note->share_version = bound->version;
    note->highest_share = (struct dominant_share){0};
    for (struct quota_node *child = cohort->first_child; child; child = child->next_sibling)
        if (share_compare(node_share(child), note->highest_share) > 0)
            note->highest_share = node_share(child);
    return note->highest_share;
}

/* The share of a job's own side is lowest once it has evicted all that it may in its queue. */
static bool has_too_high_a_share(const struct bound_cell *cell, int priority, int64_t amount)
{
    const struct cluster_queue *queue = cell->queue;
    const struct quota_cell *quota = node_cell(queue->node, cell->flavor, cell->resource);
    int own_top = reach_top_priority(queue->policy.within_queue, priority);
    int top = reach_top_priority(queue->policy.within_cohort, priority);
    struct flavor_request change = {.flavor = cell->flavor};

    if (amount <= quota->size - quota->use ||
        amount <= cell->room.free + own_victims(cell, priority))
        return false;
    for (size_t each = 0; each < RESOURCE_COUNT; each++)
        change.amounts[each] = -queue->admitted[cell->flavor].use.up_to[each][own_top];
    change.amounts[cell->resource] += amount;
    for (const struct quota_node *node = queue->node; node->parent; node = node->parent) {
        struct dominant_share ours = node_share_with(node, &change);
        bool is_highest = share_compare(ours, highest_share(cell->bound, node->parent)) > 0;

        for (struct quota_node *other = node->parent->first_child; other && !is_highest;
             other = other->next_sibling)
            if (other != node && may_lose_jobs(cell, other, top, ours))
                return false;
        for (size_t each = 0; each < RESOURCE_COUNT; each++)
            change.amounts[each] =
                cell_passed_up(node_cell(node, cell->flavor, each), change.amounts[each]);
    }
    return true;
}

bool bound_rules_out(struct kueue_bound *bound, const struct cluster_queue *queue, int priority,
                     const struct flavor_request *request)
{
    for_each_bit (resource, request->cells) {
        struct bound_cell cell = {bound, queue, request->flavor, resource,
                                  room_of(queue->node, request->flavor, resource)};
        int64_t amount = request->amounts[resource];

        if ((bound->cache->settings.is_fair && has_too_high_a_share(&cell, priority, amount)) ||
            amount > largest_request(&cell, priority))
            return true;
    }
    return false;
}

bool bound_rules_out_shape(struct kueue_bound *bound, const struct job_shape *shape)
{
    for (uint32_t i = 0; i < shape->option_count; i++)
        if (!bound_rules_out(bound, shape->queue, shape->priority, &shape->options[i].request))
            return false;
    return true;
}

/* Lower each slot's need of one resource to what it would be in one flavor. */
static void add_needs(const struct bound_cell *cell, struct cluster_queue *queue)
{
    const struct quota_cell *quota = node_cell(queue->node, cell->flavor, cell->resource);
    struct cohort_need *least = &queue->least_needs[cell->resource];
    int64_t kept = max64(0, quota->kept - quota->use);
    bool may_reclaim = queue->policy.within_cohort != REACH_NEVER;

    for (size_t at = 0; at < queue->slots.count; at++) {
        struct shape_slot *slot = &queue->slots.items[at];
        struct cohort_need *need = &slot->of[cell->resource].need;
        int64_t amount = slot->of[cell->resource].amount, own = own_victims(cell, slot->priority);
        bool needs_nothing = amount == 0 || (may_reclaim && amount <= largest_claim(cell, own));

        if (amount > 0 && amount - own > quota->ceiling - quota->use)
            continue;
        need->free = min64(need->free, needs_nothing ? INT64_MIN : amount - own - kept);
        need->with_home = min64(need->with_home, may_reclaim ? amount - kept : INT64_MAX);
        least->free = min64(least->free, need->free);
        least->with_home = min64(least->with_home, need->with_home);
    }
}

/* Work out the part of the bound that changes only with the queue's own jobs. */
static OUT_OF_LINE void renew_needs(struct kueue_bound *bound, struct cluster_queue *queue)
{
    struct bound_cell cell = {.bound = bound, .queue = queue};

    for (; cell.resource < queue->resource_count; cell.resource++) {
        queue->least_needs[cell.resource] = (struct cohort_need){INT64_MAX, INT64_MAX};
        for (size_t at = 0; at < queue->slots.count; at++)
            queue->slots.items[at].of[cell.resource].need = queue->least_needs[cell.resource];
        for (uint32_t i = 0; i < queue->flavor_count; i++) {
            cell.flavor = queue->flavors[i];
            add_needs(&cell, queue);
        }
    }
    if (queue->node->parent && queue->flavor_count == 1 &&
        top_while_borrowing(&cell, MAX_PRIORITY) == 0)
        queue->cohort_note = note_of(bound, queue->node->parent, cell.flavor);
    queue->knows_needs = true;
}

/* The most that a queue's cohort has in any of its flavors. What the queue may evict while it
 * borrows counts as free.
 */
static OUT_OF_LINE struct cell_room find_cohort_room(const struct kueue_bound *bound,
                                                     const struct cluster_queue *queue,
                                                     size_t resource)
{
    struct cell_room most = {INT64_MIN, INT64_MIN};

    if (bound->cache->settings.is_fair && queue->policy.within_cohort != REACH_NEVER)
        return (struct cell_room){INT64_MAX - 1, INT64_MIN}; /* only the shares can tell */
    for (uint32_t i = 0; i < queue->flavor_count; i++) {
        struct bound_cell cell = {bound, queue, queue->flavors[i], resource,
                                  room_of(queue->node->parent, queue->flavors[i], resource)};
        int64_t victims = other_victims(&cell, top_while_borrowing(&cell, MAX_PRIORITY));

        most.free = max64(most.free, cell.room.free + victims);
        most.with_home = max64(most.with_home, cell.room.with_home);
    }
    return most;
}

static inline bool is_met(struct cohort_need need, struct cell_room room)
{
    return (need.free <= room.free) | (need.with_home <= room.with_home);
}

size_t bound_find_chance(struct kueue_bound *bound, struct cluster_queue *queue, size_t at,
                         size_t end)
{
    if (!queue->knows_needs)
        renew_needs(bound, queue);

    struct bound_note *note = queue->cohort_note;
    struct cell_room own_rooms[RESOURCE_COUNT], *rooms = note ? note->rooms : own_rooms;
    size_t count = queue->resource_count, resource = 0;

    if (!note || note->version != bound->version) {
        for (size_t each = 0; each < (note ? RESOURCE_COUNT : count); each++)
            rooms[each] = find_cohort_room(bound, queue, each);
        if (note)
            note->version = bound->version;
    }
    while (resource < count && is_met(queue->least_needs[resource], rooms[resource]))
        resource++;
    if (resource < count)
        return end;
    for (; at < end; at++) {
        const struct shape_slot *slot = &queue->slots.items[at];
        bool has_chance = true;

        for (resource = 0; resource < count; resource++)
            has_chance &= is_met(slot->of[resource].need, rooms[resource]);
        if (has_chance)
            break;
    }
    return at;
}
