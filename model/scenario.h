/* scenario.h - a cluster, its policy and its work, with every name and default resolved.
 *
 * A scenario never changes once it is loaded, so threads share it.
 */
#ifndef MODEL_SCENARIO_H
#define MODEL_SCENARIO_H

#include "base/arena.h"
#include "base/units.h"
#include "model/change.h"
#include "model/job.h"
#include "model/pool.h"
#include "model/quota.h"
#include "model/setting.h"

#define MAX_RULE_NAMES 256 /* an attempt names its rule in one byte */

/* Something that the user should know about the input. */
struct note {
    bool is_warning; /* otherwise a plain fact, such as how many rows were used */
    const char *text;
};

/* The warning that begins with these words is part of every report, and not only of its messages.
 */
#define RANDOM_SERIES_NOTE "series were dealt at random"

struct scenario {
    const char *name;
    const char *variant;            /* NULL for the base */
    const char *text;               /* the YAML as it was written */
    const struct setting *settings; /* the changes that were made after the variant, as by --set */
    size_t setting_count;
    const char *currency; /* the label of the pools' prices, or NULL */
    uint64_t seed;
    int64_t start_unix_s;    /* the date of second 0 */
    const struct zone *zone; /* for display */
    int64_t duration_s;      /* NEVER_S: until the work is done */
    struct interval measure; /* {0, NEVER_S} unless set */
    /* The keys under `scheduler`: first the scheduler's own, then those of each policy it runs. */
    struct policy_list scheduler;
    const char *const *rule_names; /* what an eviction can be credited to */
    uint32_t rule_name_count;

    const struct pool *pools;
    const struct quota *quotas;
    uint32_t pool_count, quota_count;
    struct change_plan changes;

    bool has_trace; /* some of its jobs are replayed from one */
    struct job_table table;
    const struct job_spec *specs;
    const struct demand *demands;
    uint32_t spec_count, demand_count;

    const struct goal *goals; /* `expect` */
    const struct note *notes;
    uint32_t goal_count, note_count;

    struct arena arena; /* holds all of the above that is not shared with other scenarios */
};

/* An empty scenario with every default set, for a reader to fill. */
struct scenario *scenario_create(void);
void scenario_destroy(struct scenario *scenario);

/* The id of the quota or the pool with this name, or NO_ID. They take linear time. */
uint32_t scenario_find_quota(const struct scenario *scenario, const char *name);
uint32_t scenario_find_pool(const struct scenario *scenario, const char *name);

/* Has any quota a preemption rule? */
bool scenario_has_rules(const struct scenario *scenario);

/* The size of all pools together. */
int64_t scenario_capacity_mgpus(const struct scenario *scenario);
/* A quota's size in all pools together, before any change. */
int64_t scenario_quota_mgpus(const struct scenario *scenario, uint32_t quota);

static inline const struct job *scenario_job(const struct scenario *scenario, uint32_t job)
{
    return &scenario->table.jobs[job];
}

static inline const struct job_spec *scenario_spec(const struct scenario *scenario, uint32_t job)
{
    return &scenario->specs[scenario->table.jobs[job].spec];
}

static inline const char *scenario_job_name(const struct scenario *scenario, uint32_t job)
{
    return scenario->table.names + scenario->table.jobs[job].name;
}

#endif
