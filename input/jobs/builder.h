/* builder.h - what the files that build a job table share. Nothing outside this folder uses it. */
#ifndef INPUT_JOBS_BUILDER_H
#define INPUT_JOBS_BUILDER_H

#include "base/random/distribution.h"
#include "input/jobs/arrivals.h"
#include "input/jobs/modules.h"
#include "input/jobs/utilization.h"
#include "input/replicas/scaler.h"

struct builder {
    struct load *load;
    const struct modules *modules;
    struct job_store *store;
    struct utilization *utilization;
    struct distribution *table_defaults; /* those of `modules`, read */
    struct intern labels;                /* of the entries, for their seeds */
    VEC(uint32_t) label_uses;
    int64_t earliest; /* dated submit, as job_time gives it; or NEVER_S */
    size_t job_count; /* of all entries */
    VEC(struct scaler) scalers;
    int64_t scaling_steps; /* that the services so far have gone through */
    struct arena scratch;
};

/* One item of `workloads`. */
struct entry {
    const struct yaml *map;
    enum { ENTRY_LISTED, ENTRY_GENERATED, ENTRY_REPLAYED } kind;
    bool has_replicas; /* as its own key, or as a column of its trace */
    uint64_t seed;
    int64_t scale_ppm;
    bool grows_in_place; /* the copies of a trace's jobs keep the times of their originals */
    struct packed_values values; /* the value of a key that is drawn is its place in `draws` */
    job_keys drawn;
    const struct distribution *draws;
    struct arrivals *arrivals; /* of one that is generated */
    job_list replayed;         /* the jobs of a trace, until the start is settled */
};

/* A listed service grows by its load or its number of replicas. A scale of 0 removes it. */
static inline bool entry_scales_replicas(const struct entry *entry)
{
    return entry->kind == ENTRY_LISTED && entry->has_replicas && entry->scale_ppm > 0;
}

/* A trace, a rate and a service are scaled in ways of their own. */
static inline bool entry_scales_count(const struct entry *entry)
{
    if (entry_scales_replicas(entry))
        return false;
    return entry->arrivals ? !arrivals_have_rate(entry->arrivals) : entry->kind == ENTRY_LISTED;
}

struct job_feed {
    struct builder *builder;
    const struct entry *entry;
    struct job_values defaults; /* the entry's values */
    job_list *jobs;
    bool may_repeat;   /* the entry may make other than one job of a row */
    uint32_t numbered; /* jobs so far that have the entry's name */
    int64_t limit;     /* how many more jobs it may add */
    job_keys started;  /* the keys whose stream has been started */
    struct random streams[JOB_KEY_COUNT];
};

/* entry.c */
bool entry_read(struct builder *builder, const struct yaml *map, struct entry *entry,
                struct error *error);
/* One key's value or draw. */
bool entry_read_key(struct builder *builder, enum job_field key, const struct yaml *node,
                    struct distribution *distribution, struct error *error);
/* A key's value or draw, or the constant `otherwise`. */
struct distribution entry_distribution(const struct entry *entry, enum job_field key,
                                       int64_t otherwise);

/* feed.c */
void job_feed_start(struct job_feed *feed, struct builder *builder, const struct entry *entry,
                    job_list *jobs);
/* Read the value of any key from its text. A failure has no place, as in value.h. Equal text gives
 * an equal value, so a caller may remember the answer.
 */
bool job_feed_parse(struct job_feed *feed, enum job_field key, const char *text, int64_t *value,
                    struct error *error);
/* Does the entry itself give this key, for the rows that do not? */
bool job_feed_has_default(const struct job_feed *feed, enum job_field key);
/* Add a row's jobs, in amortized constant time each. An error names no file or line. A row that is
 * at fault adds nothing, and the feed can go on. The values that the row does not give are
 * scratch space.
 */
bool job_feed_add(struct job_feed *feed, struct job_row *row, struct error *error);
/* The entry's own value of a key, drawn afresh if it is drawn. */
int64_t job_feed_draw(struct job_feed *feed, enum job_field key, int64_t otherwise);
/* As seconds from the start, which must be settled. An error names no file or line. */
bool builder_settle_submit(const struct builder *builder, int64_t *submit, struct error *error);
/* The limits on a table. An error names no file or line. */
bool builder_check_count(double job_count, struct error *error);
bool builder_refuse_names(struct error *error);

/* replayed.c: give the feed each job of the entry's trace, and note what was left out and why. */
bool replayed_read(struct load *load, const struct yaml *entry, struct job_feed *feed,
                   struct error *error);

/* scale.c: thin out or add to a trace's jobs, whose times are settled. An error names no file or
 * line. */
bool scale_replayed(struct builder *builder, struct entry *entry, struct error *error);

/* services.c */
bool services_read_replicas(struct builder *builder, const struct yaml *node, int64_t *value,
                            struct error *error);
/* For a service with no `submit` whose load is a file of dates: the first of them, as job_time
 * gives it. Otherwise NEVER_S.
 */
int64_t services_first_date(const struct builder *builder, const struct entry *entry);
/* Replace each service among the entry's jobs, which are the table's from `first_job` on, with its
 * replicas. An error names no file or line.
 */
bool services_expand(struct builder *builder, const struct entry *entry, size_t first_job,
                     struct error *error);

#endif
