/* offered_classes.h - the classes that have an offer now, listed by quota and by size class. */
#ifndef POLICY_ACCEL_OFFERED_CLASSES_H
#define POLICY_ACCEL_OFFERED_CLASSES_H

#include "policy/accel/fit_classes.h"

/* What the accelerators know of one class. */
struct class_note {
    struct equivalence_class *job_class;
    struct fit_class *fit;           /* NULL until it is first needed */
    struct class_note *next, **link; /* in its list; `link` is NULL while it is in none */
    int64_t fixed_rank;              /* of its first offer, while it is in a list */
    bool is_bounded; /* its queue and all its rules have opted in. If not, nothing is filtered */
    bool is_fresh;   /* it is in its pool's `fresh` */
};

/* The offered classes of one quota and one size class. */
struct class_list {
    struct class_note *first;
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
    struct class_note *spot;
};

struct offered_classes {
    const struct size_classes *sizes;
    struct fit_classes *fits;
    VEC(struct class_note *) notes; /* by the class's id */
    struct quota_classes *quotas;   /* by the id of the quota's state */
    struct pool_classes *pools;     /* by pool */
    struct class_note *unbounded;
    struct arena arena;
};

struct offered_classes offered_classes_make(const struct cluster *cluster,
                                            const struct size_classes *sizes,
                                            struct fit_classes *fits);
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

/* The joint bound of a quota's offers of one size class. Returns false if none can start. */
bool offered_classes_bound(struct offered_classes *offered, const struct bound_basis *basis,
                           const struct quota_state *quota, unsigned size_class,
                           struct fit_bound *bound);

#endif
