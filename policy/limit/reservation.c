/* Room for a starved job, across quotas.
 *
 * In each pool, the best-ranked offer that has been in its queue for `reserve_after` is protected,
 * if its own quota would let it in now and its start can be foreseen. Another ordinary job then
 * starts only if it cannot delay that start. A job is free of this if it has a higher priority, or
 * the same priority and fewer quotas in which it must borrow.
 */
#include "policy/fit.h"
#include "policy/foresight.h"
#include "policy/limit.h"
#include "policy/queue.h"

enum { RESERVE_AFTER };

static const struct param_spec params[] = {
    [RESERVE_AFTER] = {"reserve_after", PARAM_DURATION, PARAM_OFF, .may_be_off = true,
                       .help = "How long a job waits before other jobs may no longer delay it.",
                       .tries = "[off, 30m, 2h, 6h, 1d]"},
};

/* The starved offers of one quota that differ, for an order or a queue's rank, only in size and in
 * fixed rank.
 */
struct starved_family {
    struct treap groups; /* those that have classes, by size */
    size_t place;        /* in its pool's `families`, while it has groups */
};

/* Those of one size. They rank among themselves by their fixed ranks, whatever the state of the
 * cluster.
 */
struct starved_group {
    struct job_key key;
    struct treap classes;
    struct starved_family *family;
    struct treap_node in_family;
};

struct starved_class {
    struct treap_node in_group; /* by the fixed rank of the first entry */
    const struct equivalence_class *job_class;
    struct starved_group *group;
    bool is_listed;
};

struct pool_reservation {
    VEC(struct starved_family *) families; /* those that have groups */
    /* The protected offer, whose `entry` may be NULL, and the moment at which it was found. */
    struct offer protected;
    uint64_t version;
    int64_t found_s;
};

struct reservations {
    struct foresight *foresight;
    struct pool_reservation *pools;
    VEC(struct starved_class *) classes; /* by id; NULL for one that has never been starved */
    struct intern family_ids, group_ids;
    VEC(struct starved_family *) families;
    VEC(struct starved_group *) groups;
    struct arena arena;
};

static bool create(struct policy_instance *self)
{
    if (policy_number(self->settings, RESERVE_AFTER) == PARAM_OFF)
        return false;

    struct reservations *all = self->state = memory_zeroed(1, sizeof *all);
    all->foresight = foresight_create(self->scheduling, FORESEE_SPOT_EVICTED);
    all->pools = memory_zeroed(self->scheduling->cluster->scenario->pool_count, sizeof *all->pools);
    return true;
}

static void destroy(struct policy_instance *self, struct record *record)
{
    struct reservations *all = self->state;

    for (uint32_t pool = 0; pool < record->scenario->pool_count; pool++)
        free(all->pools[pool].families.items);
    foresight_destroy(all->foresight);
    free(all->classes.items);
    intern_free(&all->family_ids);
    free(all->families.items);
    intern_free(&all->group_ids);
    free(all->groups.items);
    arena_free(&all->arena);
    free(all->pools);
    free(all);
}

static void describe(struct policy_instance *self, const struct job_state *job,
                     struct queue_place *place)
{
    foresight_describe(job, place);
    if (place_has_waited(self, job, policy_number(self->settings, RESERVE_AFTER), place))
        place->key.marks |= MARK_STARVED;
}

static void allocation_changed(struct policy_instance *self, const struct allocation *allocation)
{
    foresight_update(((struct reservations *)self->state)->foresight, allocation);
}

static struct starved_family *family_of(struct reservations *all, struct job_key key)
{
    key.mgpus = 0;

    uint32_t id = intern_add(&all->family_ids, &key, sizeof key);
    if (id == all->families.count)
        vec_push(&all->families, arena_alloc(&all->arena, 1, sizeof(struct starved_family)));
    return all->families.items[id];
}

static struct starved_group *group_of(struct reservations *all,
                                      const struct equivalence_class *job_class)
{
    struct job_key key = {.quota = job_class->key.quota,
                          .mgpus = job_class->key.mgpus,
                          .user = job_class->queue->ops->rank_term ? job_class->key.user : 0,
                          .is_exempt = job_class->key.is_exempt};
    uint32_t id = intern_add(&all->group_ids, &key, sizeof key);

    if (id == all->groups.count)
        vec_push(&all->groups,
                 arena_copy(&all->arena,
                            &(struct starved_group){.key = key, .family = family_of(all, key)}, 1,
                            sizeof(struct starved_group)));
    return all->groups.items[id];
}

static struct starved_class *starved_class_of(struct reservations *all,
                                              const struct equivalence_class *job_class)
{
    while (all->classes.count <= job_class->id)
        vec_push(&all->classes, NULL);
    if (!all->classes.items[job_class->id]) {
        struct starved_class starved = {.job_class = job_class, .group = group_of(all, job_class)};

        all->classes.items[job_class->id] = arena_copy(&all->arena, &starved, 1, sizeof starved);
    }
    return all->classes.items[job_class->id];
}

static void list_group(struct pool_reservation *pool, struct starved_group *group)
{
    struct starved_family *family = group->family;

    if (!family->groups.root) {
        family->place = pool->families.count;
        vec_push(&pool->families, family);
    }
    treap_add(&family->groups, &group->in_family, (uint64_t)group->key.mgpus, 0);
}

static void unlist_group(struct pool_reservation *pool, struct starved_group *group)
{
    struct starved_family *family = group->family;

    treap_remove(&family->groups, &group->in_family);
    if (!family->groups.root) {
        pool->families.items[family->place] = pool->families.items[--pool->families.count];
        pool->families.items[family->place]->place = family->place;
    }
}

static void class_changed(struct policy_instance *self, const struct equivalence_class *job_class)
{
    struct reservations *all = self->state;
    struct pool_reservation *pool = &all->pools[job_class->key.quota->pool->id];

    if (!(job_class->key.marks & MARK_STARVED))
        return;

    struct starved_class *starved = starved_class_of(all, job_class);
    struct starved_group *group = starved->group;
    if (!group->classes.root)
        list_group(pool, group);
    if (starved->is_listed)
        treap_remove(&group->classes, &starved->in_group);
    starved->is_listed = job_class->entry_count > 0;
    if (starved->is_listed)
        treap_add(&group->classes, &starved->in_group,
                  (uint64_t)entry_fixed_rank(class_first(job_class)), 0);
    if (!group->classes.root)
        unlist_group(pool, group);
}

/* In a queue that itself holds jobs back for its first, only the first counts. */
static bool is_offered_as_starved(const struct equivalence_class *job_class)
{
    return class_is_offered(job_class) &&
           (!job_class->queue->ops->hold_back || job_class == queue_first_class(job_class->queue));
}

/* Replace `best` if the group has an offer that may be protected and ranks before it. */
static void challenge(struct policy_instance *self, const struct starved_group *group,
                      struct offer *best)
{
    const struct reservations *all = self->state;

    for (const struct treap_node *node = group->classes.first; node; node = treap_next(node)) {
        const struct equivalence_class *job_class =
            owner_of(node, struct starved_class, in_group)->job_class;
        struct offer offer = offer_of_entry(class_first(job_class));

        if (best->entry && offers_compare(self->scheduling, &offer, best) >= 0)
            return;
        if (is_offered_as_starved(job_class) &&
            foresight_start_s(all->foresight, job_class) != NEVER_S) {
            *best = offer;
            return;
        }
    }
}

/* The same for a family. Its groups come by size. If one is over its limit, or borrows in too many
 * quotas to rank within the horizon, so do all the larger ones.
 */
static void challenge_family(struct policy_instance *self, const struct starved_family *family,
                             struct offer *best, int64_t *horizon)
{
    for (const struct treap_node *node = family->groups.first; node; node = treap_next(node)) {
        const struct starved_group *group = owner_of(node, struct starved_group, in_family);
        const struct job_key *key = &group->key;
        const struct queue_entry *was = best->entry;

        if (!key->is_exempt && key->quota->parent && key->mgpus > quota_room_mgpus(key->quota))
            return;

        int64_t level_rank = fit_borrowed_levels(key) * RANKS_PER_LEVEL;
        if (level_rank > *horizon)
            return;
        if (level_rank + (int64_t)group->classes.first->key <= *horizon)
            challenge(self, group, best);
        if (best->entry != was)
            *horizon = offer_horizon(self->scheduling, best);
    }
}

/* The winner moves to the front of the list, since it often wins again. */
static struct offer find_protected(struct policy_instance *self, struct pool_reservation *pool)
{
    struct starved_family **families = pool->families.items;
    struct offer best = {0};
    int64_t horizon = NO_HORIZON;
    size_t winner = 0;

    for (size_t i = 0; i < pool->families.count; i++) {
        const struct queue_entry *was = best.entry;

        challenge_family(self, families[i], &best, &horizon);
        winner = best.entry == was ? winner : i;
    }
    if (winner > 0) {
        struct starved_family *first = families[0];

        (families[0] = families[winner])->place = 0;
        (families[winner] = first)->place = winner;
    }
    return best;
}

static const struct offer *protected_in(struct policy_instance *self,
                                        const struct pool_state *state)
{
    struct pool_reservation *pool = &((struct reservations *)self->state)->pools[state->id];
    uint64_t version = state->version + self->scheduling->waiting->version;

    if (pool->version != version || pool->found_s != policy_now_s(self)) {
        pool->protected = find_protected(self, pool);
        pool->version = version;
        pool->found_s = policy_now_s(self);
    }
    return pool->protected.entry ? &pool->protected : NULL;
}

static bool is_free_of(const struct policy_instance *self, const struct offer *offer,
                       const struct offer *protected)
{
    /* Fair share counts the quotas in which a job must borrow as 0 or 1. */
    int64_t most_levels = self->scheduling->standings ? 1 : INT64_MAX;

    if (offer->key->priority != protected->key->priority)
        return offer->key->priority > protected->key->priority;
    return offer->borrowed_levels < min64(protected->borrowed_levels, most_levels);
}

static int64_t hold_back(struct policy_instance *self, const struct offer *offer,
                         const struct victims *victims, struct wait *why)
{
    const struct reservations *all = self->state;
    const struct offer *protected = protected_in(self, offer->key->quota->pool);

    if (!protected || is_free_of(self, offer, protected))
        return NEVER_S;

    int64_t start_s =
        foresight_delayed_start_s(all->foresight, protected->entry, offer->entry, victims);
    if (why && start_s != NEVER_S) {
        uint32_t head = protected->entry->job->id;

        wait_set_reason(why, "reservation",
                        "it would delay %.120s, which has waited for reserve_after and is expected "
                        "to start",
                        scenario_job_name(self->scheduling->cluster->scenario, head));
        why->head = head;
        why->until_s = start_s;
    }
    return start_s;
}

const struct limit_ops reservation_limit = {
    .spec = {.name = "reservation",
             .sentence = "Keeps room for the best-ranked job that has waited for reserve_after.",
             POLICY_PARAMS(params)},
    .hooks = {.create = create,
              .destroy = destroy,
              .describe = describe,
              .allocation_changed = allocation_changed},
    .class_changed = class_changed,
    .hold_back = hold_back,
};
