/* service.h - a service that has `replicas`.
 *
 * The loader makes one ordinary job for each replica, so the engine knows nothing of services. This
 * record lets the reports put the replicas together again.
 */
#ifndef MODEL_SERVICE_H
#define MODEL_SERVICE_H

#include <stdint.h>

#define MAX_REPLICAS 1000000 /* of one service at one time */

enum scaling { SCALING_FIXED, SCALING_LOAD, SCALING_SCHEDULE, SCALING_COUNT };
extern const char *const scaling_names[SCALING_COUNT];

/* What decides the number of replicas, as the scenario states it. */
struct scaling_rule {
    enum scaling kind;
    int64_t min, max;   /* `max` is 0 where none is stated */
    int64_t target_ppm; /* of SCALING_LOAD */
    int64_t scale_down_after_s;
};

struct service {
    uint32_t name; /* offset in the job table's `names` */
    uint32_t spec; /* of every replica */
    /* Its replicas are the `job_count` jobs that follow each other in input order from
     * `first_order`. That is also the order in which they were submitted.
     */
    uint32_t first_order, job_count;
    int64_t submit_s, duration_s;
    struct scaling_rule rule;
    int64_t capped_s; /* how long it needed more replicas than `max`, before the scenario's end */
};

#endif
