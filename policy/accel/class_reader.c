#include "policy/accel/class_reader.h"

void class_reader_free(struct class_reader *reader)
{
    free(reader->leads.items);
    free(reader->by_rank.items);
}

void class_reader_clear(struct class_reader *reader)
{
    reader->leads.count = reader->by_rank.count = 0;
}

static void add_lead(struct class_reader *reader, int64_t rank, struct lead lead)
{
    heap_push(&reader->by_rank, rank, reader->leads.count);
    vec_push(&reader->leads, lead);
}

void class_reader_add_unfiltered(struct class_reader *reader, struct class_note *note, int64_t rank)
{
    add_lead(reader, rank, (struct lead){.note = note});
}

static bool fits_now(struct node_index *nodes, const struct fit_class *fit)
{
    const struct job_key *key = fit->key;
    const struct size_class *size = &fit->size;

    if (fit_blocking_step(key).quota ||
        (size->slots > 0 &&
         node_index_free_slots(nodes, key->quota->pool, size->slot, size->slots) < size->slots))
        return false;
    return (size->slots > 0 && size->is_one_worker) || fit_can_be_placed(key);
}

/* The bound of a fit class is worked out once for each version of its pool. */
static bool may_start(struct class_reader *reader, struct fit_class *fit, bool is_listed)
{
    uint64_t version = class_reader_version(reader, fit->key->quota->pool);
    struct bound_basis basis = reader->tree->basis;
    const struct quota_state *own = fit->key->quota;
    struct fit_bound bound;

    if (fit->failed_version == version || fit->passed_version == version)
        return fit->failed_version != version;
    if (fits_now(basis.nodes, fit)) {
        fit->passed_version = fit->fitting_version = version;
        return true;
    }
    basis.size = &fit->size;
    basis.is_asked_once = !is_listed;
    if (!fit_bound_begin(&bound, &basis, own, &fit->summary, fit->key->is_exempt) ||
        !fit_bound_climb(&bound, &basis, own->parent)) {
        fit->failed_version = version;
        return false;
    }
    fit->passed_version = version;
    return true;
}

void class_reader_add_class(struct class_reader *reader, struct class_note *note)
{
    const struct job_key *key = &note->job_class->key;

    if (!fit_now(key)) {
        node_index_refresh(reader->tree->basis.nodes);
        if (!may_start(reader, offered_fit_class(reader->tree->offered, note), note->is_listed))
            return;
    }
    class_reader_add_unfiltered(reader, note, 0);
}

void class_reader_add_pool(struct class_reader *reader, const struct pool_state *pool)
{
    struct bound_tree *tree = reader->tree;
    const struct bound_node *root = tree->of_quota[pool->root->id];
    struct fit_bound bound;

    for_each_bit (size_class, bound_tree_renew(tree, pool))
        if (bound_tree_above(tree, root, (unsigned)size_class, &bound))
            add_lead(reader, bound.rank,
                     (struct lead){.node = root, .size_class = (unsigned)size_class});
}

static void add_children(struct class_reader *reader, struct lead lead)
{
    const struct bound_node *node = lead.node, *owner = node;

    while (!owner->quota)
        owner = owner->parent;

    struct bound_basis basis = bound_tree_basis(reader->tree, owner->quota->pool, lead.size_class);
    for_each_bit (place, node->live_children[lead.size_class]) {
        struct fit_bound bound = node->of_child[(size_t)lead.size_class * node->width + place];

        lead.node = node->children[place];
        if (fit_bound_climb(&bound, &basis, owner->quota))
            add_lead(reader, bound.rank, lead);
        else if (!node->quota && !lead.node->quota)
            basis.acceleration->fired[ACCEL_QUOTA_GROUP]++;
    }
}

/* Might one of a quota's offers of a size class start, of those that need `slots` or more? */
static bool larger_may_start(const struct class_reader *reader, const struct quota_state *quota,
                             unsigned size_class, int64_t slots)
{
    struct bound_basis basis = bound_tree_basis(reader->tree, quota->pool, size_class);
    struct fit_bound bound;

    return (offered_classes_bound(reader->tree->offered, &basis, quota, size_class, slots,
                                  &bound) &&
            fit_bound_climb(&bound, &basis, quota->parent)) ||
           ruled_out_by(basis.acceleration, ACCEL_LARGER_GANGS);
}

static void add_own_classes(struct class_reader *reader, const struct quota_state *quota,
                            unsigned size_class)
{
    const struct quota_classes *own = &reader->tree->offered->quotas[quota->id];

    if (!(own->sizes >> size_class & 1))
        return;

    struct class_list *list = own->lists[size_class];
    int64_t slots = list->first->fit->size.slots;
    list->open_count = 0;
    for (const struct class_group *group = list->first; group; group = group->next) {
        if (group->fit->size.slots > slots &&
            !larger_may_start(reader, quota, size_class, group->fit->size.slots))
            return;
        slots = group->fit->size.slots;
        add_lead(reader,
                 fit_borrowed_levels(group->fit->key) * RANKS_PER_LEVEL +
                     (int64_t)group->classes.first->key,
                 (struct lead){.note = note_of_node(group->classes.first), .is_filtered = true});
        list->open_count++;
    }
}

/* Replace the lead of a node by those of its children and of its own classes. If it has neither,
 * its bound may rest on a count of slots that has since fallen, so that bound is renewed.
 */
static void expand(struct class_reader *reader, struct lead lead)
{
    const struct quota_state *quota = lead.node->quota;
    size_t count = reader->leads.count;

    if (lead.node->width > 0)
        add_children(reader, lead);
    if (quota)
        add_own_classes(reader, quota, lead.size_class);
    if (quota && reader->leads.count == count)
        bound_tree_mark(reader->tree, quota, bit_of(lead.size_class));
}

/* The bound is renewed for the same reason when the last of a quota's groups is ruled out. */
static bool group_may_start(struct class_reader *reader, struct fit_class *fit)
{
    const struct quota_state *quota = fit->key->quota;

    if (may_start(reader, fit, true))
        return true;
    if (--reader->tree->offered->quotas[quota->id].lists[fit->size_class]->open_count == 0)
        bound_tree_mark(reader->tree, quota, bit_of(fit->size_class));
    return false;
}

struct class_note *class_reader_next(struct class_reader *reader, int64_t horizon)
{
    while (reader->by_rank.count > 0 && reader->by_rank.items[0].key <= horizon) {
        struct lead lead = reader->leads.items[heap_pop(&reader->by_rank).value];

        if (!lead.note)
            expand(reader, lead);
        else if (!lead.is_filtered || group_may_start(reader, lead.note->fit))
            return lead.note;
    }
    return NULL;
}
