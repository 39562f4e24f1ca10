/* job_key.h - the keys of a job. Every value, whatever its kind, is held in one int64_t. */
#ifndef INPUT_JOB_KEY_H
#define INPUT_JOB_KEY_H

#include "base/parse/value.h"

enum job_field {
    /* Many jobs share the values of these keys. Together they make a request (jobs/requests.h). */
    JOB_QUOTA,
    JOB_POOL,
    JOB_QOS, /* this and the next are the ids of names in the job terms */
    JOB_PARTITION,
    JOB_MODULE,
    JOB_PRIORITY,
    JOB_GPUS, /* in thousandths */
    JOB_GPU_MEMORY,
    JOB_CPUS, /* in millionths, as is the next */
    JOB_CPUS_PER_GPU,
    JOB_MEMORY, /* of the host, in bytes, as is the next */
    JOB_MEMORY_PER_GPU,
    JOB_WORKERS,
    JOB_TOPOLOGY,
    JOB_SLICES,
    JOB_RETRY_ON_FAILURE,
    JOB_SPOT,
    JOB_PREEMPTIBLE,
    JOB_ON_PREEMPT,
    JOB_CHECKPOINT, /* this and the next three are 0 for none */
    JOB_MAX_RUNTIME,
    JOB_CANCEL_AFTER,
    JOB_IDLE_TIMEOUT,
    JOB_STARTUP,
    JOB_GRACE,
    JOB_MIN_RUNTIME,
    JOB_IDLE_THRESHOLD,
    JOB_REPLICAS, /* see services.c */
    /* These are stored for each job. */
    JOB_NAME,
    JOB_USER,
    JOB_SUBMIT,      /* as job_time gives it */
    JOB_DURATION,    /* in seconds, at least 1 */
    JOB_UTILIZATION, /* in millionths, where it is one number */
    JOB_COUNT,
    JOB_KEY_COUNT,
};
#define SHARED_KEY_COUNT JOB_NAME

/* A set of keys has one bit for each. */
typedef uint64_t job_keys;
_Static_assert(JOB_KEY_COUNT <= 64, "a set of keys must have a bit for every key");
#define KEY_BIT(key) (UINT64_C(1) << (key))

/* The keys of each of these three sets give the same thing in different ways. */
#define SIZE_KEYS (KEY_BIT(JOB_GPUS) | KEY_BIT(JOB_GPU_MEMORY) | KEY_BIT(JOB_TOPOLOGY))
#define CPU_KEYS (KEY_BIT(JOB_CPUS) | KEY_BIT(JOB_CPUS_PER_GPU))
#define MEMORY_KEYS (KEY_BIT(JOB_MEMORY) | KEY_BIT(JOB_MEMORY_PER_GPU))

#define HOST_KEYS (CPU_KEYS | MEMORY_KEYS)
/* Only a scheduler that has QOS and partitions takes these keys, or reads their columns. */
#define LABEL_KEYS (KEY_BIT(JOB_QOS) | KEY_BIT(JOB_PARTITION))
/* The keys that a scenario may not count. */
#define OPTIONAL_KEYS (HOST_KEYS | LABEL_KEYS)
/* A trace gives these keys only where the entry's `columns` names their column. */
#define NAMED_COLUMN_KEYS (KEY_BIT(JOB_REPLICAS) | KEY_BIT(JOB_CANCEL_AFTER))

static inline bool job_keys_have(job_keys keys, enum job_field key)
{
    return keys >> key & 1;
}

/* The first key of a set that is not empty: for (left = set; left; left &= left - 1). */
static inline enum job_field job_keys_first(job_keys keys)
{
    return (enum job_field)__builtin_ctzll(keys);
}

enum on_preempt { ON_PREEMPT_REQUEUE, ON_PREEMPT_STOP };

extern const char *const job_key_names[JOB_KEY_COUNT];

/* The scenario's start may depend on its jobs, so until they are all known a time is either
 * seconds from the start or, above DATED_S / 2, seconds from 1970 plus DATED_S.
 */
#define DATED_S (INT64_C(1) << 50)

static inline int64_t job_time(int64_t at_s, bool is_dated)
{
    return is_dated ? at_s + DATED_S : at_s;
}

static inline bool job_time_is_dated(int64_t time)
{
    return time > DATED_S / 2;
}

static inline int64_t job_time_from_start_s(int64_t time, int64_t start_unix_s)
{
    return job_time_is_dated(time) ? time - DATED_S - start_unix_s : time;
}

/* The values of some keys. */
struct job_values {
    job_keys given; /* bit k: `of[k]` holds a value */
    int64_t of[JOB_KEY_COUNT];
};

static inline void job_values_set(struct job_values *values, enum job_field key, int64_t value)
{
    values->given |= KEY_BIT(key);
    values->of[key] = value;
}

static inline bool job_values_have(const struct job_values *values, enum job_field key)
{
    return job_keys_have(values->given, key);
}

static inline int64_t job_values_or(const struct job_values *values, enum job_field key,
                                    int64_t otherwise)
{
    return job_values_have(values, key) ? values->of[key] : otherwise;
}

/* The values of only the keys that are given, in order of key. A million entries would take too
 * much memory with a `job_values` each. */
struct packed_values {
    job_keys given;
    const int64_t *words;
};

struct job_values job_values_unpack(struct packed_values packed);

/* Of a set of keys, the one that says how large the job is. */
static inline enum job_field job_size_key(job_keys keys)
{
    return job_keys_first(keys & SIZE_KEYS ? keys & SIZE_KEYS : SIZE_KEYS);
}

/* Take from `defaults` what `values` lacks. An amount that is given in one way rules out the
 * other ways of giving it.
 */
void job_values_inherit(struct job_values *values, const struct job_values *defaults);

/* Of the keys `offered`, those that a job which has the keys `given` takes as defaults. */
static inline job_keys job_keys_inherited(job_keys given, job_keys offered)
{
    return offered & ~(given | (given & SIZE_KEYS ? SIZE_KEYS : 0) |
                       (given & CPU_KEYS ? CPU_KEYS : 0) | (given & MEMORY_KEYS ? MEMORY_KEYS : 0));
}

#endif
