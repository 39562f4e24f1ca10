/* offered_classes.h - the classes that have an offer now, listed by quota and by size class. */
#ifndef POLICY_ACCEL_OFFERED_CLASSES_H
#define POLICY_ACCEL_OFFERED_CLASSES_H

#include "policy/accel/fit_classes.h"

/* Classes of one fit class that rank among themselves by their fixed ranks, and that a queue or a
 * limit holds back alike. Only the first of them need be tested.
 */
struct class_group {
    struct fit_class *fit;
    /* Those that are listed. Their keys are the fixed ranks of their first entries, and their
     * values are no more than their least `end`.
     */
    struct treap classes;
    struct class_group *next, **link; /* in its `class_list`, while it has classes */
};

/* What the accelerators know of one class. */
struct class_note {
    struct equivalence_class *job_class;
    struct fit_class *fit;     /* NULL until it is first needed */
    struct class_group *group; /* NULL until it is first listed */
    bool is_bounded; /* its queue and all its rules have opted in. If not, nothing is filtered */
    bool is_fresh;   /* it is in its pool's `fresh` */
    bool is_listed;
    struct treap_node node; /* in its group; or in a set of spot or unbounded classes, by id */
};

static inline struct class_note *note_of_node(const struct treap_node *node)
{
    return node ? owner_of(node, struct class_note, node) : NULL;
}

/* The offered classes of one quota and one size class. */
struct class_list {
    struct class_group *first; /* those that need the fewest slots come first */
    unsigned open_count;       /* for class_reader.c: the groups that it has not ruled out */
    bool is_summed;
    bool has[2];                  /* by whether they are exempt */
    struct offer_summary sums[2]; /* likewise */
};

struct quota_classes {
    uint64_t sizes;            /* the size classes that have an offered class */
    struct class_list **lists; /* by size class; each is made when it is first needed */
};

struct pool_classes {
    size_t listed_count; /* in the lists of its quotas */
    struct treap spot;
};

struct offered_classes {
    const struct size_classes *sizes;
    struct fit_classes *fits;
    VEC(struct class_note *) notes; /* by the class's id */
    struct quota_classes *quotas;   /* by the id of the quota's state */
    struct pool_classes *pools;     /* by pool */
    struct treap unbounded;
    struct intern group_ids;
    VEC(struct class_group *) groups;
    bool has_hold_backs;
    struct arena arena;
};

struct offered_classes offered_classes_make(const struct cluster *cluster,
                                            const struct size_classes *sizes,
                                            struct fit_classes *fits, bool has_hold_backs);
void offered_classes_free(struct offered_classes *offered);

/* Make the note of the next class. They must be added in the order of their ids. */
void offered_classes_add(struct offered_classes *offered, struct equivalence_class *job_class);

/* Only for a bounded class. */
static inline struct fit_class *offered_fit_class(struct offered_classes *offered,
                                                  struct class_note *note)
{
    if (!note->fit)
        note->fit = fit_class_of(offered->fits, &note->job_class->key);
    return note->fit;
}

/* Put a class in its list if it has an offer, and otherwise take it out. */
void offered_classes_update(struct offered_classes *offered, struct class_note *note);

/* The joint bound of a quota's offers of one size class that need `least_slots` or more. Returns
 * false if none can start. */
bool offered_classes_bound(struct offered_classes *offered, const struct bound_basis *basis,
                           const struct quota_state *quota, unsigned size_class,
                           int64_t least_slots, struct fit_bound *bound);

#endif
