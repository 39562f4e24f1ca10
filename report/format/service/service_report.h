/* service_report.h - services with replicas, for people and for programs.
 *
 * docs/services.md gives the JSON's shapes.
 */
#ifndef REPORT_FORMAT_SERVICE_SERVICE_REPORT_H
#define REPORT_FORMAT_SERVICE_SERVICE_REPORT_H

#include "report/analysis/jobs/services.h"
#include "report/format/report_table.h"

/* service_words.c */

static inline double replica_hours(int64_t replica_s)
{
    return (double)replica_s / HOUR_S;
}

/* "3", or "2 to 12". */
struct word word_replica_range(const struct service_result *result);
/* A phrase on what decides the number: "its load, at a target of 70%, with 2 to 12 replicas". */
void say_scaling_rule(struct prose *prose, const struct scaling_rule *rule);
/* Sentences on the replica-hours that were wanted and missed, and why they were missed. */
void say_replica_time(struct prose *prose, struct replica_time time);
/* For a replica, sentences on its service and on why it was added and removed; else nothing. */
void say_replica(struct prose *prose, const struct scenario *scenario, uint32_t job);

/* The services that lived in the window, in the scenario's order; or those that missed the most, if
 * there are more than `most`. `results` may be NULL. Release the items with free().
 */
struct service_choice {
    uint32_t *items;
    size_t count, left_out;
};
struct service_choice services_choose(const struct service_results *results, size_t most);

/* service_table.c: the table of a run's report. A row's id is a service. */

struct report_table service_table(const struct service_results *results,
                                  const struct service_choice *choice, bool is_for_page);
void services_print(const struct terminal *terminal, const struct record *record,
                    struct row_limit limit);

/* service_json.c: each adds members to an object that the caller has opened. */

/* What the scenario states of a service, and what it wants. */
void service_put_demand(struct json_writer *json, const struct service_results *results,
                        uint32_t service);
/* The same, and what it got. */
void service_put_result(struct json_writer *json, const struct service_results *results,
                        uint32_t service);
/* "services", with the result of each over the measured time. */
void services_put_json(struct json_writer *json, const struct record *record);

#endif
