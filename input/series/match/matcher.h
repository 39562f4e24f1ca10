/* matcher.h - a match while it is being worked out. Nothing outside this folder uses it. */
#ifndef INPUT_SERIES_MATCH_MATCHER_H
#define INPUT_SERIES_MATCH_MATCHER_H

#include "input/series/identity.h"
#include "input/series/match/job_index.h"
#include "input/series/series.h"
#include <stddef.h>

/* A job is known by its name, and then by each of its aliases. */
enum { KEY_COUNT = 1 + ALIAS_COUNT };

/* One way to match: a label of the sources is compared with one key of the jobs. */
struct way {
    const struct naming_label *label;
    int key;
    bool is_spent;
};

struct link {
    uint32_t job, source;
    bool is_shared;
};
typedef VEC(struct link) link_list;

struct matcher {
    const struct series_set *set;
    const struct job_identity *jobs;
    size_t job_count;
    bool is_aligned;
    struct job_index indexes[KEY_COUNT];
    struct intern teams;
    bool *has_namespace;                    /* by team: some source is in its namespace */
    uint32_t *source_teams;                 /* by source: the team of its namespace, or NO_ID */
    const struct naming_label **decided_by; /* by source: the label that is trusted, or NULL */
    bool *is_taken;                         /* by source */
    VEC(struct indexed_job) owners;         /* of the current source */
    struct match *matches;
    struct arena *arena;
};

static inline bool are_near(struct interval one, struct interval other, int64_t margin_s)
{
    return one.from_s < other.to_s + margin_s && other.from_s < one.to_s + margin_s;
}

/* The team whose namespace this is, or NO_ID. */
uint32_t matcher_team_of(const struct matcher *matcher, const char *namespace);

/* Add a link for each job that has no readings yet and owns this source, going by one way. Jobs
 * that cannot be told apart are marked as ambiguous instead.
 */
void matcher_link_source(struct matcher *matcher, const struct way *way, uint32_t source,
                         link_list *links);

/* The length of the first `length` bytes of a pod's name without their last part, if that is an
 * index, a role or a random suffix; otherwise 0. So "train-worker-0" gives "train-worker", that
 * gives "train", and "train-large" gives nothing.
 */
size_t pod_name_shorten(const char *name, size_t length);

#endif
