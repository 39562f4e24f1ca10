/* fit_classes.h - group the equivalence classes that find room or fail alike.
 *
 * Classes differ in much that only queues and limits read, such as the user or the time waited. And
 * jobs of several priorities can often evict the very same jobs. One test then serves them all.
 */
#ifndef POLICY_ACCEL_FIT_CLASSES_H
#define POLICY_ACCEL_FIT_CLASSES_H

#include "policy/accel/fit_bound.h"

struct fit_class {
    const struct job_key *key;    /* of one of its classes */
    struct offer_summary summary; /* with a `fixed_rank` of 0 */
    const kind_set *rule_kinds;   /* whom each rule might take, by its place in the quota's list */
    unsigned size_class;
    struct size_class size; /* of its own shape alone */

    /* Versions of its pool. */
    uint64_t failed_version;  /* at which it last found no room */
    uint64_t fitting_version; /* at which it last fitted with nobody evicted */
    uint64_t passed_version;  /* at which it last fitted, or its bound reached the pool */
};

struct fit_classes {
    const struct scenario *scenario;
    const struct preemptible_index *index;
    const struct size_classes *sizes;
    struct intern ids;
    VEC(struct fit_class *) by_id;
    struct arena arena;
};

/* Have all the rules that a job may use opted in to the accelerators? */
bool rules_are_bounded(const struct job_key *key);

/* For a spot offer, or one whose rules are bounded. The key must not move. */
struct fit_class *fit_class_of(struct fit_classes *fits, const struct job_key *key);

/* Add the kinds that one rule might take; or with NULL, the rules that have no tries of their own.
 */
void fit_class_add_victims(const struct fit_class *fit, const struct policy *rule,
                           kind_set kinds[ZONE_COUNT]);

static inline bool fit_class_has_shared_victims(const struct fit_class *fit)
{
    const kind_set *victims = fit->summary.victims;

    return victims[ZONE_OWN_QUOTA] | victims[ZONE_BELOW] | victims[ZONE_SIBLINGS];
}

/* False if the fit bound shows that this try must fail. */
bool fit_class_try_climbs(const struct fit_class *fit, struct bound_basis basis,
                          const struct victim_try *plan);

/* Survey the nodes on which a try that need not fail might make room for one more of the job's
 * workers of some size.
 */
void fit_class_survey_nodes(const struct fit_class *fit, struct bound_basis basis,
                            const struct victim_try *plan, int64_t worker_mgpus,
                            struct node_survey *survey);

void fit_classes_free(struct fit_classes *fits);

#endif
