#include "policy/accel/offered_classes.h"

#include "policy/queue.h"

struct offered_classes offered_classes_make(const struct cluster *cluster,
                                            const struct size_classes *sizes,
                                            struct fit_classes *fits)
{
    struct offered_classes offered = {.sizes = sizes, .fits = fits};

    offered.quotas = arena_alloc(&offered.arena, cluster->quotas.count, sizeof *offered.quotas);
    offered.pools =
        arena_alloc(&offered.arena, cluster->scenario->pool_count, sizeof *offered.pools);
    return offered;
}

void offered_classes_free(struct offered_classes *offered)
{
    free(offered->notes.items);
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

static void link_note(struct class_note **list, struct class_note *note)
{
    note->next = *list;
    note->link = list;
    if (note->next)
        note->next->link = &note->next;
    *list = note;
}

static void unlink_note(struct class_note *note)
{
    *note->link = note->next;
    if (note->next)
        note->next->link = note->link;
    note->link = NULL;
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
    const struct quota_state *quota = note->job_class->key.quota;
    unsigned size_class = offered_fit_class(offered, note)->size_class;
    struct class_list *list = list_of(offered, quota, size_class);
    uint64_t *sizes = &offered->quotas[quota->id].sizes;

    list->is_summed = false;
    if (is_offered && !note->link) {
        link_note(&list->first, note);
        offered->pools[quota->pool->id].listed_count++;
    } else if (!is_offered) {
        unlink_note(note);
        offered->pools[quota->pool->id].listed_count--;
    }
    *sizes = list->first ? *sizes | bit_of(size_class) : *sizes & ~bit_of(size_class);
}

void offered_classes_update(struct offered_classes *offered, struct class_note *note)
{
    const struct equivalence_class *job_class = note->job_class;
    bool is_offered = class_is_offered(job_class);

    if (!is_offered && !note->link)
        return;
    if (is_offered)
        note->fixed_rank = entry_fixed_rank(class_first(job_class));
    if (note->is_bounded && !job_class->key.is_spot)
        update_ordinary(offered, note, is_offered);
    else if (!is_offered)
        unlink_note(note);
    else if (!note->link)
        link_note(note->is_bounded ? &offered->pools[job_class->key.quota->pool->id].spot
                                   : &offered->unbounded,
                  note);
}

static void sum_list(struct class_list *list)
{
    list->is_summed = true;
    list->has[false] = list->has[true] = false;
    for (const struct class_note *note = list->first; note; note = note->next) {
        bool is_exempt = note->fit->key->is_exempt;
        struct offer_summary summary = note->fit->summary;

        summary.fixed_rank = note->fixed_rank;
        if (list->has[is_exempt])
            offer_summary_join(&list->sums[is_exempt], &summary);
        else
            list->sums[is_exempt] = summary;
        list->has[is_exempt] = true;
    }
}

bool offered_classes_bound(struct offered_classes *offered, const struct bound_basis *basis,
                           const struct quota_state *quota, unsigned size_class,
                           struct fit_bound *bound)
{
    if (!(offered->quotas[quota->id].sizes >> size_class & 1))
        return false;

    struct class_list *list = offered->quotas[quota->id].lists[size_class];
    struct fit_bound exempt;
    if (!list->is_summed)
        sum_list(list);

    bool has_any =
        list->has[false] && fit_bound_begin(bound, basis, quota, &list->sums[false], false);
    if (!list->has[true] || !fit_bound_begin(&exempt, basis, quota, &list->sums[true], true))
        return has_any;
    if (has_any)
        fit_bound_join(bound, &exempt);
    else
        *bound = exempt;
    return true;
}
