/* size_classes.h - sort each pool's jobs by size into a few classes, smallest first. */
#ifndef POLICY_ACCEL_SIZE_CLASSES_H
#define POLICY_ACCEL_SIZE_CLASSES_H

#include "model/state/cluster.h"

#define MAX_SIZE_CLASSES 64
#define ALL_SIZES UINT64_MAX /* a set of size classes has bit c for class c */

/* So many whole GPUs on one node, as in placement.h, with some of its CPUs and memory. */
struct slot {
    int64_t gpus;
    struct host host;
};

static inline bool slot_equals(struct slot a, struct slot b)
{
    return a.gpus == b.gpus && a.host.microcpus == b.host.microcpus &&
           a.host.memory_bytes == b.host.memory_bytes;
}

struct size_class {
    struct demand sample; /* one of its jobs, with nothing but GPUs */
    bool is_uniform;      /* all its jobs have that very gang */
    bool is_one_worker;   /* each of its jobs is one worker on a node */
    /* Each of its jobs needs at least so many slots of at least this size. It is 0 slots where the
     * number of free GPUs says as much.
     */
    int64_t slots;
    struct slot slot;
};

struct pool_sizes {
    struct size_class classes[MAX_SIZE_CLASSES];
    unsigned count;
    uint64_t by_slot_size[32]; /* the classes, by the highest bit of their slot's GPUs */
};

struct size_classes {
    struct pool_sizes *pools; /* by pool */
    uint8_t *of_demand;       /* only for the first demand of each shape */
};

/* The slot of a worker of a demand. It has no GPUs if the worker has less than one. */
struct slot slot_of_worker(const struct pool *pool, const struct demand *demand, int64_t mgpus);

/* The class that has only this demand. */
struct size_class size_class_of(const struct pool *pool, const struct demand *demand);

/* Jobs share a class if their GPUs, and each worker's GPUs, CPUs and memory, lie between the same
 * powers of two. If that makes too many classes, neighbours share.
 */
struct size_classes size_classes_make(const struct cluster *cluster);
void size_classes_free(struct size_classes *sizes);

#endif
