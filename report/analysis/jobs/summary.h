/* summary.h - the figures of a set of jobs: those submitted within the measured time, over their
 * whole lives. Downtime and evictions also cover what earlier services had in the measured time.
 */
#ifndef REPORT_ANALYSIS_JOBS_SUMMARY_H
#define REPORT_ANALYSIS_JOBS_SUMMARY_H

#include "model/figure.h"
#include "model/record.h"
#include "report/analysis/common/bounds.h"
#include "report/analysis/common/measured.h"

/* By enum figure, in its unit. NAN is a figure that does not exist, as the wait of no jobs. */
struct summary {
    double figures[SUMMARY_FIGURE_COUNT];
};

/* Has it no jobs, and nothing of an earlier service either? */
static inline bool summary_is_empty(const struct summary *summary)
{
    return summary->figures[FIGURE_JOBS] == 0 && summary->figures[FIGURE_DOWNTIME] == 0 &&
           summary->figures[FIGURE_PREEMPTIONS] == 0;
}

/* What is known of a figure. Whatever shows a figure to people, or judges it, starts from this. */
struct bounds summary_bounds(const struct summary *summary, enum figure figure);

enum grouping { BY_QUOTA, BY_PRIORITY, BY_MODULE, BY_USER, GROUPING_COUNT };
extern const char *const grouping_names[GROUPING_COUNT];

struct group {
    const char *name; /* static, or borrowed from the scenario */
    struct summary summary;
};

/* By quota: every quota, by id, each with the jobs in it and below it. Otherwise the groups that
 * are not empty: priorities from 9 down, modules in their order, users by id and then "(none)".
 * Only quotas have over-quota and denied time. Takes linear time. Release the array with free().
 */
struct group *summary_groups(const struct record *record, enum grouping grouping, size_t *count);

/* One summary of the jobs that are chosen, by job. Takes linear time. */
struct summary summary_of_jobs(const struct record *record, const bool *is_chosen);

/* The jobs that have no user form one more group, after the last user. */
static inline uint32_t user_group_of(const struct scenario *scenario, const struct job *job)
{
    return job->user == NO_ID ? scenario->table.user_count : job->user;
}

static inline const char *user_group_name(const struct scenario *scenario, uint32_t group)
{
    return group < scenario->table.user_count ? scenario->table.users[group] : "(none)";
}

struct attempt_usage;

/* The exact sums behind the summaries, for a caller that makes its own pass over the attempts.
 * Opening them counts the jobs. Add every attempt, and then close them to get the summaries.
 */
struct group_sums {
    const struct record *record;
    enum grouping grouping;
    struct job_interval jobs;
    struct figure_sums *sums; /* by group */
    uint32_t group_count;
    bool has_prices;
    /* By job, or NULL. If it is set, group 1 has the chosen jobs and group 0 has the rest. */
    const bool *is_chosen;
};

struct group_sums group_sums_open(const struct record *record, enum grouping grouping);
void group_sums_add(struct group_sums *groups, const struct attempt_usage *used);
/* By group, empty ones included. Release them with free(). */
struct summary *group_sums_close(struct group_sums *groups);

#endif
