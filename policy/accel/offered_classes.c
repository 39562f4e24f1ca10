#include "policy/accel/offered_classes.h"

#include "policy/queue.h"

struct offered_classes offered_classes_make(const struct cluster *cluster,
                                            const struct size_classes *sizes,
                                            struct fit_classes *fits, bool has_hold_backs)
{
    struct offered_classes offered = {
        .sizes = sizes, .fits = fits, .has_hold_backs = has_hold_backs};

    offered.quotas = arena_alloc(&offered.arena, cluster->quotas.count, sizeof *offered.quotas);
    offered.pools =
        arena_alloc(&offered.arena, cluster->scenario->pool_count, sizeof *offered.pools);
    return offered;
}

void offered_classes_free(struct offered_classes *offered)
{
    free(offered->notes.items);
    intern_free(&offered->group_ids);
    free(offered->groups.items);
    arena_free(&offered->arena);
}

void offered_classes_add(struct offered_classes *offered, struct equivalence_class *job_class)
{
    struct class_note *note = arena_alloc(&offered->arena, 1, sizeof *note);

    note->job_class = job_class;
    note->is_bounded = job_class->key.is_spot || (job_class->queue->ops->offers_in_submit_order &&
                                                  rules_are_bounded(&job_class->key));
    vec_push(&offered->notes, note);
}

static struct class_group *group_of(struct offered_classes *offered, struct class_note *note)
{
    const struct job_key *own = &note->job_class->key;
    struct {
        const struct fit_class *fit;
        struct job_key job;
    } key = {offered_fit_class(offered, note), {.pool_list = own->pool_list}};

    if (note->job_class->queue->ops->rank_term)
        key.job.user = own->user;
    if (offered->has_hold_backs) {
        key.job.marks = own->marks;
        key.job.end_kind = own->end_kind;
        key.job.priority = own->priority == own->queue_priority ? 0 : own->priority;
    }

    uint32_t id = intern_add(&offered->group_ids, &key, sizeof key);
    if (id == offered->groups.count)
        vec_push(&offered->groups,
                 arena_copy(&offered->arena, &(struct class_group){.fit = note->fit}, 1,
                            sizeof(struct class_group)));
    return offered->groups.items[id];
}

static void link_group(struct class_group **list, struct class_group *group)
{
    while (*list && (*list)->fit->size.slots < group->fit->size.slots)
        list = &(*list)->next;
    group->next = *list;
    group->link = list;
    if (group->next)
        group->next->link = &group->next;
    *list = group;
}

static void unlink_group(struct class_group *group)
{
    *group->link = group->next;
    if (group->next)
        group->next->link = group->link;
    group->link = NULL;
}

static struct class_list *list_of(struct offered_classes *offered, const struct quota_state *quota,
                                  unsigned size_class)
{
    struct quota_classes *own = &offered->quotas[quota->id];

    if (!own->lists)
        own->lists = arena_alloc(&offered->arena, offered->sizes->pools[quota->pool->id].count,
                                 sizeof *own->lists);
    if (!own->lists[size_class])
        own->lists[size_class] = arena_alloc(&offered->arena, 1, sizeof(struct class_list));
    return own->lists[size_class];
}

static void update_ordinary(struct offered_classes *offered, struct class_note *note,
                            bool is_offered)
{
    const struct equivalence_class *job_class = note->job_class;
    const struct quota_state *quota = job_class->key.quota;
    struct class_group *group = note->group ? note->group : (note->group = group_of(offered, note));
    unsigned size_class = group->fit->size_class;
    struct class_list *list = list_of(offered, quota, size_class);
    uint64_t *sizes = &offered->quotas[quota->id].sizes;

    if (note->is_listed)
        treap_remove(&group->classes, &note->node);
    if (is_offered)
        treap_add(&group->classes, &note->node, (uint64_t)entry_fixed_rank(class_first(job_class)),
                  job_class->entries.root->least);
    offered->pools[quota->pool->id].listed_count += (size_t)is_offered - note->is_listed;
    if (group->classes.root && !group->link)
        link_group(&list->first, group);
    else if (!group->classes.root)
        unlink_group(group);
    list->is_summed = false;
    *sizes = list->first ? *sizes | bit_of(size_class) : *sizes & ~bit_of(size_class);
}

void offered_classes_update(struct offered_classes *offered, struct class_note *note)
{
    const struct equivalence_class *job_class = note->job_class;
    bool is_offered = class_is_offered(job_class);
    struct treap *others = note->is_bounded ? &offered->pools[job_class->key.quota->pool->id].spot
                                            : &offered->unbounded;

    if (!is_offered && !note->is_listed)
        return;
    if (note->is_bounded && !job_class->key.is_spot)
        update_ordinary(offered, note, is_offered);
    else if (!is_offered)
        treap_remove(others, &note->node);
    else if (!note->is_listed)
        treap_add(others, &note->node, job_class->id, 0);
    note->is_listed = is_offered;
}

static void sum_list(struct class_list *list)
{
    list->is_summed = true;
    list->has[false] = list->has[true] = false;
    for (const struct class_group *group = list->first; group; group = group->next) {
        bool is_exempt = group->fit->key->is_exempt;
        struct offer_summary summary = group->fit->summary;

        summary.fixed_rank = (int64_t)group->classes.first->key;
        if (list->has[is_exempt])
            offer_summary_join(&list->sums[is_exempt], &summary);
        else
            list->sums[is_exempt] = summary;
        list->has[is_exempt] = true;
    }
}

static bool begin_bound(struct fit_bound *bound, const struct bound_basis *basis,
                        const struct quota_state *quota, const struct class_list *list,
                        bool is_exempt, int64_t least_slots)
{
    if (!list->has[is_exempt])
        return false;

    struct offer_summary summary = list->sums[is_exempt];
    summary.slots = max64(summary.slots, least_slots);
    summary.mgpus = max64(summary.mgpus, least_slots * basis->size->slot.gpus * GPU_MGPUS);
    return fit_bound_begin(bound, basis, quota, &summary, is_exempt);
}

bool offered_classes_bound(struct offered_classes *offered, const struct bound_basis *basis,
                           const struct quota_state *quota, unsigned size_class,
                           int64_t least_slots, struct fit_bound *bound)
{
    if (!(offered->quotas[quota->id].sizes >> size_class & 1))
        return false;

    struct class_list *list = offered->quotas[quota->id].lists[size_class];
    struct fit_bound exempt;
    if (!list->is_summed)
        sum_list(list);

    bool has_any = begin_bound(bound, basis, quota, list, false, least_slots);
    if (!begin_bound(&exempt, basis, quota, list, true, least_slots))
        return has_any;
    if (has_any)
        fit_bound_join(bound, &exempt);
    else
        *bound = exempt;
    return true;
}
