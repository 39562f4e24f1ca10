/* host.h - read amounts of CPUs and of host memory, wherever a scenario gives them. */
#ifndef INPUT_HOST_H
#define INPUT_HOST_H

#include "input/load.h"

/* The most that one job, limit or pool may have. Both are well below UNLIMITED_HOST. */
#define MAX_CPUS INT64_C(1000000000)
#define MAX_HOST_BYTES INT64_C(1000000000000000000)

/* A number of CPUs, such as 8, 0.5 or Kubernetes' 500m. An error names no file or line. */
bool host_parse_cpus(const char *text, int64_t *microcpus, struct error *error);
/* A size with its unit, or a plain 0. An error names no file or line. */
bool host_parse_memory(const char *text, int64_t *bytes, struct error *error);

/* Read what a node or a pool has, or what a limit allows. A node that is NULL or `none` leaves its
 * member as it is. Any other makes the scenario count that resource.
 */
bool host_read(struct load *load, const struct yaml *cpus, const struct yaml *memory,
               struct host *host, struct error *error);

#endif
