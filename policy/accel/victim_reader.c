#include "policy/accel/victim_reader.h"

#include "policy/accel/standing_bounds.h"

static void open_empty(struct victim_reader *reader, const struct preemptible_index *index)
{
    reader->index = index;
    reader->sources.count = reader->merge.count = 0;
    reader->unread = 0;
}

static void add_source(struct victim_reader *reader, struct victim_source source)
{
    source.kinds &= source.jobs->usage.present;
    if (source.kinds) {
        vec_push(&reader->sources, source);
        reader->unread |= source.kinds;
    }
}

void victim_reader_open_spot(struct victim_reader *reader, const struct preemptible_index *index,
                             const struct pool_state *pool)
{
    open_empty(reader, index);
    add_source(reader,
               (struct victim_source){.jobs = &index->pools[pool->id].spot, .kinds = ALL_KINDS});
}

static void add_branch(struct victim_reader *reader, const struct quota_state *quota,
                       struct victim_source source);

/* Add the children of `parent` but `skipped`, and all the quotas below them. */
static void add_children(struct victim_reader *reader, const struct quota_state *parent,
                         const struct quota_state *skipped, struct victim_source source)
{
    const struct quota_victims *victims = &reader->index->quotas[parent->id];

    if (!(source.kinds & (source.over_size_for ? victims->over_size : victims->below).present))
        return;
    for (const struct quota_state *child = parent->first_child; child;
         child = child->next_sibling) {
        if (child == skipped || (source.over_size_for && !quota_is_over_size(child)))
            continue;
        add_branch(reader, child, source);
    }
}

static void add_branch(struct victim_reader *reader, const struct quota_state *quota,
                       struct victim_source source)
{
    source.quota = quota;
    source.jobs = &reader->index->quotas[quota->id].own;
    add_source(reader, source);
    if (quota->first_child)
        add_children(reader, quota, NULL, source);
}

/* Add the branches that are over size, outside `quota` but within the scope. */
static void add_over_size(struct victim_reader *reader, const struct quota_state *quota,
                          const struct quota_state *scope, kind_set kinds)
{
    for (; kinds && quota->depth > scope->depth; quota = quota->parent)
        add_children(reader, quota->parent, quota,
                     (struct victim_source){.kinds = kinds, .over_size_for = quota});
}

/* The same for the branches whose standing is high enough. Victims inside the job's own branch can
 * lower that branch's standing before the others have their turn.
 */
static void add_over_share(struct victim_reader *reader, const struct job_key *key,
                           const struct quota_state *scope, kind_set kinds)
{
    const struct preemptible_index *index = reader->index;
    int64_t least_mgpus = index->pools[key->quota->pool->id].least_mgpus, inside_mgpus = 0;

    for (const struct quota_state *ours = key->quota; kinds && ours != scope; ours = ours->parent) {
        double standing = standing_at_least(
            index->standings, ours, inside_mgpus > 0 ? -inside_mgpus : fit_raise_mgpus(key, ours));
        struct victim_source source = {.kinds = kinds, .over_size_for = ours};
        size_t first = reader->sources.count;

        for (const struct quota_state *theirs = ours->parent->first_child; theirs;
             theirs = theirs->next_sibling)
            if (theirs != ours &&
                victim_standing_at_most(index->standings, theirs, least_mgpus) >= standing)
                add_branch(reader, theirs, source);
        for (size_t i = first; i < reader->sources.count; i++)
            inside_mgpus += usage_sum(&reader->sources.items[i].jobs->usage, kinds);
    }
}

void victim_reader_open(struct victim_reader *reader, const struct preemptible_index *index,
                        const struct victim_reach *reach)
{
    const struct quota_state *own = reach->key->quota;
    const kind_set *kinds = reach->kinds;

    open_empty(reader, index);
    add_source(reader, (struct victim_source){.jobs = &index->quotas[own->id].own,
                                              .kinds = kinds[ZONE_OWN_QUOTA]});
    add_children(reader, own, NULL, (struct victim_source){.kinds = kinds[ZONE_BELOW]});
    if (reach->scope != own)
        add_children(reader, own->parent, own,
                     (struct victim_source){.kinds = kinds[ZONE_SIBLINGS]});
    add_over_share(reader, reach->key, reach->scope, kinds[ZONE_OVER_SHARE]);
    add_over_size(reader, reach->claimant ? reach->claimant : own, reach->scope,
                  kinds[ZONE_CLAIMED]);
}

/* Once this is false of a source it stays so, since removing victims only lowers use. */
static bool is_still_wanted(const struct victim_source *source)
{
    return !source->over_size_for || branch_is_over_size(source->quota, source->over_size_for);
}

static void open_next_priority(struct victim_reader *reader)
{
    kind_set kinds = kinds_of_priority(kind_priority(lowest_bit(reader->unread)));

    reader->unread &= ~kinds;
    reader->cursors.count = 0;
    for (size_t i = 0; i < reader->sources.count; i++) {
        const struct victim_source *source = &reader->sources.items[i];

        for_each_bit (kind, source->kinds & kinds && is_still_wanted(source) ? source->kinds & kinds
                                                                             : 0) {
            const struct preemptible_job *job = source->jobs->youngest[kind];

            heap_push(&reader->merge, -(int64_t)job->youth, reader->cursors.count);
            vec_push(&reader->cursors, (struct victim_cursor){job, source});
        }
    }
}

struct allocation *victim_reader_next(struct victim_reader *reader)
{
    while (reader->merge.count > 0 || reader->unread) {
        if (reader->merge.count == 0) {
            open_next_priority(reader);
            continue;
        }

        size_t number = heap_pop(&reader->merge).value;
        struct victim_cursor *cursor = &reader->cursors.items[number];
        const struct preemptible_job *job = cursor->job;
        if (!is_still_wanted(cursor->source))
            continue;
        cursor->job = job->older;
        if (job->older)
            heap_push(&reader->merge, -(int64_t)job->older->youth, number);
        return job->allocation;
    }
    return NULL;
}

void victim_reader_free(struct victim_reader *reader)
{
    free(reader->sources.items);
    free(reader->cursors.items);
    free(reader->merge.items);
}
