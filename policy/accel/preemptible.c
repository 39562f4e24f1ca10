#include "policy/accel/preemptible.h"

#include "policy/accel/standing_bounds.h"

static void note_rules(struct preemptible_index *index, const struct quota_state *quota)
{
    struct pool_victims *pool = &index->pools[quota->pool->id];

    for (uint32_t i = 0; i < quota->config->rules.count; i++) {
        const struct policy *rule = &quota->config->rules.items[i];
        enum victim_zone zone = rule_bound(rule).zone;

        pool->threatened |= rule_threatened_kinds(rule);
        pool->tracks_over_size |= zone == ZONE_OVER_SHARE || zone == ZONE_CLAIMED;
        if (zone == ZONE_BELOW)
            index->quotas[quota->id].armed |= rule_threatened_kinds(rule);
        if (zone == ZONE_SIBLINGS && quota->parent)
            index->quotas[quota->parent->id].armed |= rule_threatened_kinds(rule);
    }
}

static void add_quota(struct preemptible_index *index, const struct quota_state *quota)
{
    struct quota_victims *victims = &index->quotas[quota->id];

    victims->quota = quota;
    victims->victim_standing = NAN;
    victims->branch_bit = 1;
    victims->over_reach_id = NO_ID;
    if (quota->next_sibling) /* it was made before this one */
        victims->branch_bit = bit_of(
            (uint64_t)min64(63, 1 + lowest_bit(index->quotas[quota->next_sibling->id].branch_bit)));
    if (quota->parent)
        victims->parent = &index->quotas[quota->parent->id];
    note_rules(index, quota);
    index->pools[quota->pool->id].least_mgpus = UNLIMITED_MGPUS;
}

struct preemptible_index preemptible_make(const struct scheduling *scheduling)
{
    struct cluster *cluster = scheduling->cluster;
    const struct scenario *scenario = cluster->scenario;
    struct preemptible_index index = {
        .standings = scheduling->standings,
        .quotas = memory_zeroed(cluster->quotas.count, sizeof *index.quotas),
        .pools = memory_zeroed(scenario->pool_count, sizeof *index.pools),
    };

    for (size_t id = 0; id < cluster->quotas.count; id++)
        add_quota(&index, cluster->quotas.items[id]);
    for (size_t id = 0; id < cluster->quotas.count; id++)
        preemptible_update_path(&index, cluster->quotas.items[id]);
    for (uint32_t s = 0; s < scenario->spec_count; s++) {
        const struct job_spec *spec = &scenario->specs[s];
        unsigned kind = kind_of(&scenario->quotas[spec->quota], spec->priority, spec->module);

        for (uint32_t d = spec->first_demand; d < spec_demand_end(spec); d++) {
            struct pool_victims *pool = &index.pools[scenario->demands[d].pool];

            pool->present |= bit_of(kind);
            pool->least_mgpus = min64(pool->least_mgpus, scenario->demands[d].mgpus);
            if (pool->threatened || spec->spot != SPOT_NEVER)
                pool_track_tenants(cluster, &cluster->pools[scenario->demands[d].pool]);
        }
    }
    return index;
}

void preemptible_free(struct preemptible_index *index)
{
    free(index->quotas);
    free(index->pools);
    free(index->jobs.items);
    free(index->flipped.items);
    free(index->widened.items);
    arena_free(&index->arena);
}

static void usage_add(struct preemptible_usage *usage, uint64_t kind, int64_t mgpus)
{
    bool is_present = (usage->mgpus[kind] += mgpus) != 0;

    usage->present = (usage->present & ~bit_of(kind)) | (kind_set)is_present << kind;
}

/* The GPUs of a quota that is over size count in each ancestor, while those between are over too.
 */
static void add_over_size(struct quota_victims *victims, uint64_t kind, int64_t mgpus)
{
    do {
        victims = victims->parent;
        usage_add(&victims->over_size, kind, mgpus);
    } while (victims->is_over_size);
}

static void flip_over_size(struct preemptible_index *index, struct quota_victims *victims)
{
    int64_t sign = (victims->is_over_size ^= true) ? 1 : -1;

    if (!victims->is_flipped)
        vec_push(&index->flipped, victims);
    victims->is_flipped = true;
    for_each_bit (kind, victims->own.usage.present | victims->over_size.present)
        add_over_size(victims, kind,
                      sign * (victims->own.usage.mgpus[kind] + victims->over_size.mgpus[kind]));
}

void preemptible_update_path(struct preemptible_index *index, const struct quota_state *quota)
{
    if (!index->pools[quota->pool->id].tracks_over_size)
        return;
    for (struct quota_victims *victims = &index->quotas[quota->id]; victims->parent;
         victims = victims->parent) {
        victims->victim_standing = NAN;
        if (victims->is_over_size != quota_is_over_size(victims->quota))
            flip_over_size(index, victims);
    }
}

uint64_t preemptible_branches_above(const struct preemptible_index *index,
                                    const struct quota_state *quota, double standing)
{
    uint64_t branches = 0;

    for (const struct quota_state *child = quota->first_child; child; child = child->next_sibling) {
        struct quota_victims *victims = &index->quotas[child->id];

        if (isnan(victims->victim_standing))
            victims->victim_standing = victim_standing_at_most(
                index->standings, child, index->pools[quota->pool->id].least_mgpus);
        branches |= victims->victim_standing >= standing ? victims->branch_bit : 0;
    }
    return branches;
}

static void update_reach(struct preemptible_index *index, struct quota_victims *victims)
{
    const struct quota_victims *top = victims;
    const struct quota_state *was = victims->over_reach;

    while (top->is_over_size)
        top = top->parent;
    victims->over_reach = top == victims ? NULL : top->quota;
    victims->over_reach_id = top == victims ? NO_ID : top->quota->id;
    if (victims->over_reach == was)
        return;
    if (victims->over_reach && (!was || victims->over_reach->depth < was->depth))
        vec_push(&index->widened, victims);
    for (const struct quota_state *child = victims->quota->first_child; child;
         child = child->next_sibling)
        if (index->quotas[child->id].is_over_size)
            update_reach(index, &index->quotas[child->id]);
}

const struct quota_victims *preemptible_next_widened(struct preemptible_index *index)
{
    while (index->flipped.count > 0) {
        struct quota_victims *victims = index->flipped.items[--index->flipped.count];

        victims->is_flipped = false;
        update_reach(index, victims);
    }
    return index->widened.count > 0 ? index->widened.items[--index->widened.count] : NULL;
}

/* A job is nearly always the youngest of its kind when it becomes preemptible. */
static void link_job(struct preemptible_jobs *jobs, struct preemptible_job *job)
{
    struct preemptible_job **youngest = &jobs->youngest[job->kind];

    job->younger = NULL;
    job->older = *youngest;
    if (job->youth > jobs->greatest_youth)
        jobs->greatest_youth = job->youth;
    else
        for (; job->older && job->older->youth > job->youth; job->older = job->older->older)
            job->younger = job->older;
    *(job->younger ? &job->younger->older : youngest) = job;
    if (job->older)
        job->older->younger = job;
}

static void unlink_job(struct preemptible_job **youngest, const struct preemptible_job *job)
{
    *(job->younger ? &job->younger->older : youngest) = job->older;
    if (job->older)
        job->older->younger = job->younger;
}

/* Enter a job in the index, or remove it. */
static void toggle(struct preemptible_index *index, struct preemptible_job *job,
                   struct allocation *allocation)
{
    struct quota_victims *victims = &index->quotas[allocation->quota->id];
    struct pool_victims *pool = &index->pools[allocation->demand->pool];
    struct preemptible_jobs *jobs = allocation->attempt.is_spot ? &pool->spot : &victims->own;
    int64_t mgpus = job->allocation ? -allocation->mgpus : allocation->mgpus;

    if (job->allocation)
        unlink_job(&jobs->youngest[job->kind], job);
    else
        link_job(jobs, job);
    job->allocation = job->allocation ? NULL : allocation;
    usage_add(&jobs->usage, job->kind, mgpus);
    if (allocation->attempt.is_spot) {
        pool->spot_mgpus += mgpus;
        return;
    }
    if (victims->is_over_size)
        add_over_size(victims, job->kind, mgpus);
    while ((victims = victims->parent))
        usage_add(&victims->below, job->kind, mgpus);
}

void preemptible_update(struct preemptible_index *index, struct allocation *allocation)
{
    const struct quota_state *quota = allocation->quota;
    kind_set threatened =
        allocation->attempt.is_spot ? ALL_KINDS : index->pools[quota->pool->id].threatened;

    if (!threatened)
        return;
    while (index->jobs.count <= allocation->id)
        vec_push(&index->jobs, arena_alloc(&index->arena, 1, sizeof(struct preemptible_job)));

    struct preemptible_job *job = index->jobs.items[allocation->id];
    if (job->allocation && !allocation->is_preemptible) {
        toggle(index, job, allocation);
    } else if (!job->allocation && allocation->is_preemptible) {
        job->kind = kind_of(quota->config, allocation->priority, allocation->module);
        job->youth = allocation_youth(allocation);
        if (threatened >> job->kind & 1)
            toggle(index, job, allocation);
    }
    preemptible_update_path(index, quota);
}
