/* host.h - CPUs and host memory, which a job needs beside its GPUs. */
#ifndef MODEL_HOST_H
#define MODEL_HOST_H

#include <stdbool.h>
#include <stdint.h>

#define CPU_MICROCPUS INT64_C(1000000)
#define UNLIMITED_HOST (INT64_MAX / 2) /* of a resource that is not counted */

struct host {
    int64_t microcpus, memory_bytes;
};

static inline bool host_is_empty(struct host host)
{
    return (host.microcpus | host.memory_bytes) == 0;
}

static inline bool host_fits(struct host need, struct host room)
{
    return need.microcpus <= room.microcpus && need.memory_bytes <= room.memory_bytes;
}

/* Add with `sign` 1, or subtract with -1. */
static inline void host_add(struct host *sum, struct host host, int64_t sign)
{
    sum->microcpus += sign * host.microcpus;
    sum->memory_bytes += sign * host.memory_bytes;
}

#endif
