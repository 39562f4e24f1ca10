#include "policy/accel/accel.h"

#include "policy/accel/class_reader.h"

/* With more fresh classes than this, a pass is cheaper if they are all in the bound tree. */
#define MOST_UNLISTED 24

struct pool_note {
    bool is_changed;         /* since a pass last found that nothing can start */
    uint64_t tested_version; /* at that time */
    /* The classes whose offers have changed since then. Most new offers start at once, so a class
     * is listed in the bound tree only once it has failed to start.
     */
    VEC(struct class_note *) fresh;
};

struct accel {
    const struct cluster *cluster;
    struct waiting *waiting;
    struct acceleration *acceleration;
    bool has_hold_backs;
    struct pool_note *pools;
    VEC(const struct pool_state *) changed_pools;
    struct preemptible_index index;
    struct node_index *nodes;
    struct size_classes sizes;
    struct fit_classes fits;
    struct offered_classes offered;
    struct bound_tree tree;
    struct class_reader reader;
    uint64_t survey_count;
};

struct accel *accel_create(const struct scheduling *scheduling, struct acceleration *acceleration,
                           bool has_hold_backs)
{
    struct cluster *cluster = scheduling->cluster;
    struct accel *accel = memory_zeroed(1, sizeof *accel);

    accel->cluster = cluster;
    accel->waiting = scheduling->waiting;
    accel->acceleration = acceleration;
    accel->has_hold_backs = has_hold_backs;
    accel->pools = memory_zeroed(cluster->scenario->pool_count, sizeof *accel->pools);
    accel->index = preemptible_make(scheduling);
    accel->nodes = node_index_create(cluster, &accel->index);
    accel->sizes = size_classes_make(cluster);
    accel->fits = (struct fit_classes){
        .scenario = cluster->scenario, .index = &accel->index, .sizes = &accel->sizes};
    accel->offered = offered_classes_make(cluster, &accel->sizes, &accel->fits, has_hold_backs);
    accel->tree = bound_tree_make(cluster, &accel->offered,
                                  (struct bound_basis){.index = &accel->index,
                                                       .nodes = accel->nodes,
                                                       .acceleration = acceleration});
    accel->reader = (struct class_reader){.tree = &accel->tree};
    return accel;
}

void accel_destroy(struct accel *accel)
{
    if (!accel)
        return;
    for (uint32_t pool = 0; pool < accel->cluster->scenario->pool_count; pool++)
        free(accel->pools[pool].fresh.items);
    class_reader_free(&accel->reader);
    bound_tree_free(&accel->tree);
    offered_classes_free(&accel->offered);
    fit_classes_free(&accel->fits);
    size_classes_free(&accel->sizes);
    node_index_destroy(accel->nodes);
    preemptible_free(&accel->index);
    free(accel->changed_pools.items);
    free(accel->pools);
    free(accel);
}

static uint64_t version_of(const struct accel *accel, const struct pool_state *pool)
{
    return class_reader_version(&accel->reader, pool);
}

void accel_queue_changed(struct accel *accel, const struct pool_state *pool)
{
    if (!accel->pools[pool->id].is_changed)
        vec_push(&accel->changed_pools, pool);
    accel->pools[pool->id].is_changed = true;
}

void accel_allocation_changed(struct accel *accel, struct allocation *allocation)
{
    preemptible_update(&accel->index, allocation);
    node_index_note_allocation(accel->nodes, allocation);
    if (accel->offered.pools[allocation->demand->pool].listed_count > 0)
        bound_tree_mark(&accel->tree, allocation->quota, ALL_SIZES);
    accel_queue_changed(accel, allocation->quota->pool);
}

void accel_capacity_changed(struct accel *accel, const struct change *change)
{
    const struct quota_state *quota = cluster_resized_quota(accel->cluster, change);

    if (quota) {
        preemptible_update_path(&accel->index, quota);
        bound_tree_mark(&accel->tree, quota, ALL_SIZES);
    }
    if (change->kind == CHANGE_NODE)
        node_index_note_node(accel->nodes, change->pool, change->node);
    accel_queue_changed(accel, &accel->cluster->pools[change->pool]);
}

void accel_time_changed(struct accel *accel)
{
    accel->reader.time_changes++;
    for (size_t id = 0; accel->index.standings && id < accel->cluster->quotas.count; id++) {
        preemptible_update_path(&accel->index, accel->cluster->quotas.items[id]);
        bound_tree_mark(&accel->tree, accel->cluster->quotas.items[id], ALL_SIZES);
    }
    for (uint32_t pool = 0; pool < accel->cluster->scenario->pool_count; pool++)
        accel_queue_changed(accel, &accel->cluster->pools[pool]);
}

static void update_list(struct accel *accel, struct class_note *note)
{
    const struct job_key *key = &note->job_class->key;

    offered_classes_update(&accel->offered, note);
    if (note->fit && !key->is_spot)
        bound_tree_mark(&accel->tree, key->quota, bit_of(note->fit->size_class));
}

static void note_changed_class(struct accel *accel, struct equivalence_class *job_class)
{
    struct class_note *note = accel->offered.notes.items[job_class->id];
    const struct pool_state *pool = job_class->key.quota->pool;
    bool is_ordinary = note->is_bounded && !job_class->key.is_spot;

    job_class->is_changed = false;
    if (note->is_listed || !is_ordinary)
        update_list(accel, note);
    if (!class_is_offered(job_class) && !accel->has_hold_backs)
        return;
    accel_queue_changed(accel, pool);
    if (is_ordinary && !note->is_fresh) {
        note->is_fresh = true;
        vec_push(&accel->pools[pool->id].fresh, note);
    }
}

static void list_fresh_classes(struct accel *accel, struct pool_note *own)
{
    while (own->fresh.count > 0) {
        struct class_note *note = own->fresh.items[--own->fresh.count];

        note->is_fresh = false;
        if (!note->is_listed && class_is_offered(note->job_class))
            update_list(accel, note);
    }
}

/* If only the queues have changed since nothing could start, then only new offers can start now. */
static void open_pool(struct accel *accel, const struct pool_state *pool)
{
    struct pool_note *own = &accel->pools[pool->id];

    if (own->fresh.count > MOST_UNLISTED) {
        list_fresh_classes(accel, own);
        own->tested_version = 0;
    }

    bool reads_tree = accel->has_hold_backs || own->tested_version != version_of(accel, pool);
    if (reads_tree && accel->offered.pools[pool->id].listed_count > 0)
        class_reader_add_pool(&accel->reader, pool);
    for (size_t i = own->fresh.count; i-- > 0;) {
        struct class_note *note = own->fresh.items[i];

        if (class_is_offered(note->job_class) && !(reads_tree && note->is_listed)) {
            class_reader_add_class(&accel->reader, note);
        } else {
            note->is_fresh = false;
            own->fresh.items[i] = own->fresh.items[--own->fresh.count];
        }
    }
    for (struct class_note *note = note_of_node(accel->offered.pools[pool->id].spot.first); note;
         note = note_of_node(treap_next(&note->node)))
        if (note->job_class->key.mgpus <= pool->placement->free_mgpus)
            class_reader_add_unfiltered(&accel->reader, note, NO_HORIZON);
}

void accel_open_pass(struct accel *accel)
{
    struct waiting *waiting = accel->waiting;

    while (accel->offered.notes.count < waiting->classes.count)
        offered_classes_add(&accel->offered, waiting->classes.items[accel->offered.notes.count]);
    while (waiting->changed.count > 0)
        note_changed_class(accel, waiting->changed.items[--waiting->changed.count]);
    class_reader_clear(&accel->reader);
    for (size_t i = 0; i < accel->changed_pools.count; i++)
        if (accel->changed_pools.items[i]->is_open)
            open_pool(accel, accel->changed_pools.items[i]);
    for (struct class_note *note = note_of_node(accel->offered.unbounded.first); note;
         note = note_of_node(treap_next(&note->node)))
        class_reader_add_unfiltered(&accel->reader, note, 0);
}

struct equivalence_class *accel_next_class(struct accel *accel, int64_t horizon)
{
    for (struct class_note *note; (note = class_reader_next(&accel->reader, horizon));)
        if (!accel_class_is_known_to_fail(accel, note->job_class))
            return note->job_class;
    return NULL;
}

bool accel_leads_group(const struct accel *accel, const struct queue_entry *entry)
{
    const struct class_note *note = accel->offered.notes.items[entry->job_class->id];

    return note->group && note->group->classes.first == &note->node &&
           entry == class_first(entry->job_class);
}

struct equivalence_class *accel_next_in_group(const struct accel *accel,
                                              const struct equivalence_class *job_class,
                                              int64_t greatest_end)
{
    struct treap_node *next = treap_next(&accel->offered.notes.items[job_class->id]->node);
    const struct class_note *note = note_of_node(treap_first_within(next, greatest_end));

    return note ? note->job_class : NULL;
}

void accel_nothing_started(struct accel *accel)
{
    while (accel->changed_pools.count > 0) {
        const struct pool_state *pool = accel->changed_pools.items[--accel->changed_pools.count];
        struct pool_note *own = &accel->pools[pool->id];

        own->is_changed = false;
        own->tested_version = version_of(accel, pool);
        list_fresh_classes(accel, own);
    }
}

bool accel_nothing_can_start(struct accel *accel)
{
    if (accel->changed_pools.count + accel->waiting->changed.count == 0 &&
        !accel->offered.unbounded.root)
        return true;
    accel_open_pass(accel);
    if (accel_next_class(accel, NO_HORIZON))
        return false;
    accel_nothing_started(accel);
    return true;
}

bool accel_class_is_bounded(const struct accel *accel, const struct equivalence_class *job_class)
{
    return job_class->id < accel->offered.notes.count &&
           accel->offered.notes.items[job_class->id]->is_bounded;
}

static struct fit_class *fit_of(struct accel *accel, const struct equivalence_class *job_class)
{
    return offered_fit_class(&accel->offered, accel->offered.notes.items[job_class->id]);
}

void accel_class_has_no_room(struct accel *accel, const struct equivalence_class *job_class)
{
    fit_of(accel, job_class)->failed_version = version_of(accel, job_class->key.quota->pool);
}

bool accel_class_is_known_to_fail(const struct accel *accel,
                                  const struct equivalence_class *job_class)
{
    const struct fit_class *fit = accel->offered.notes.items[job_class->id]->fit;
    bool is_known = fit && fit->failed_version == version_of(accel, job_class->key.quota->pool);

    accel->acceleration->fired[ACCEL_INADMISSIBLE] += is_known;
    return is_known;
}

bool accel_class_is_known_to_fit(const struct accel *accel,
                                 const struct equivalence_class *job_class)
{
    const struct fit_class *fit = accel->offered.notes.items[job_class->id]->fit;

    return fit && fit->fitting_version == version_of(accel, job_class->key.quota->pool);
}

bool accel_has_spot_jobs(const struct accel *accel, const struct job_key *key)
{
    return accel->index.pools[key->demand->pool].spot_mgpus > 0;
}

/* A class that is not listed has not failed before, and will most likely start now. */
static struct bound_basis basis_of(const struct accel *accel,
                                   const struct equivalence_class *job_class)
{
    struct bound_basis basis = accel->tree.basis;

    basis.is_asked_once = !accel->offered.notes.items[job_class->id]->is_listed;
    return basis;
}

bool accel_try_may_succeed(struct accel *accel, const struct equivalence_class *job_class,
                           const struct victim_try *plan)
{
    struct fit_class *fit = fit_of(accel, job_class);
    struct bound_basis basis = basis_of(accel, job_class);
    bool has_candidates = plan->rule || accel_has_spot_jobs(accel, fit->key) ||
                          (plan->has_shared_list && fit_class_has_shared_victims(fit));

    node_index_refresh(accel->nodes);
    return (has_candidates && fit_class_try_climbs(fit, basis, plan)) ||
           ruled_out_by(accel->acceleration, ACCEL_HOPELESS_TRY);
}

void accel_read_spot_jobs(struct accel *accel, const struct job_key *key,
                          struct victim_reader *reader)
{
    victim_reader_open_spot(reader, &accel->index, key->quota->pool);
}

void accel_read_candidates(struct accel *accel, const struct equivalence_class *job_class,
                           const struct search *search, const struct quota_state *scope,
                           struct victim_reader *reader)
{
    struct victim_reach reach = {
        .key = &job_class->key, .claimant = search->claimant, .scope = scope};

    fit_class_add_victims(fit_of(accel, job_class), search->rule, reach.kinds);
    victim_reader_open(reader, &accel->index, &reach);
    accel->acceleration->fired[ACCEL_VICTIM_INDEX]++;
}

void accel_survey_nodes(struct accel *accel, const struct equivalence_class *job_class,
                        const struct victim_try *plan, int64_t worker_mgpus, node_leads *leads)
{
    struct node_survey survey = {.leads = leads, .id = ++accel->survey_count};

    fit_class_survey_nodes(fit_of(accel, job_class), accel->tree.basis, plan, worker_mgpus,
                           &survey);
    accel->acceleration->fired[ACCEL_FEW_NODES]++;
}

void accel_note_spent_node(struct accel *accel)
{
    accel->acceleration->fired[ACCEL_SPENT_NODE]++;
}

const struct quota_state *accel_search_scope(const struct job_key *key)
{
    const struct quota_state *highest = key->quota;

    if (!fit_can_be_placed(key))
        return key->quota->pool->root;
    for_each_raised_quota (step, fit_own_step(key))
        if (step.mgpus > quota_room_mgpus(step.quota))
            highest = step.quota;
    return highest;
}
