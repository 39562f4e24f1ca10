#include "input/jobs/specs.h"

#include <inttypes.h>
#include <string.h>

#include "input/capacity/topology.h"
#include "policy/scheduler.h"

#define DEFAULT_IDLE_THRESHOLD_PPM (5 * PERCENT_PPM)
#define MAX_DEMANDS 10000000

/* A request with its defaults filled in, and what it asks of each pool. */
struct resolved {
    struct job_values values;
    int64_t shape;               /* of its slices; 0 if it has no TPU pool */
    const char *qos, *partition; /* borrowed from the job terms; or NULL */
    uint32_t demand_count;
    struct demand demands[MAX_POOLS];
};

static bool divide_into_slices(struct resolved *job, struct demand *demand, struct error *error)
{
    const struct job_values *values = &job->values;
    bool has_topology = job_values_have(values, JOB_TOPOLOGY);
    int64_t slices =
        job_values_or(values, JOB_SLICES, has_topology ? 1 : job_values_or(values, JOB_WORKERS, 1));
    int64_t mgpus = job_values_or(values, JOB_GPUS, GPU_MGPUS);

    if (has_topology)
        job->shape = values->of[JOB_TOPOLOGY];
    else if (mgpus % slices != 0)
        return error_input(error,
                           "gpus: %.12g chips do not make %" PRId64 " equal slices; give a "
                           "topology",
                           mgpus_to_gpus(mgpus), slices);
    else if (!topology_of_size(mgpus / slices, &job->shape, error))
        return error_input(error, "gpus: %s", error->text);
    demand->gang = topology_gang(job->shape, slices);
    demand->mgpus = demand->gang.workers * demand->gang.worker_mgpus;
    if (demand->mgpus > MAX_GPUS * GPU_MGPUS)
        return error_input(error, "slices: that is more than 100 million chips; ask for fewer");
    if (job_values_or(values, JOB_GPUS, demand->mgpus) != demand->mgpus)
        return error_input(error, "gpus: the topology makes %.12g chips, not %.12g; leave gpus out",
                           mgpus_to_gpus(demand->mgpus), mgpus_to_gpus(mgpus));
    return job_values_or(values, JOB_WORKERS, slices) == slices ||
           error_input(error,
                       "workers: the topology and `slices` divide a TPU job; leave workers out");
}

/* Its size in a pool of GPUs; 0 where a worker needs more memory than one of them has. */
static int64_t size_in_pool(const struct job_values *values, const struct pool *pool)
{
    if (job_values_have(values, JOB_GPU_MEMORY)) {
        int64_t workers = job_values_or(values, JOB_WORKERS, 1);
        int64_t share = divide_up(divide_up(values->of[JOB_GPU_MEMORY] * GPU_MGPUS, workers),
                                  pool->gpu_memory_bytes);

        return share <= GPU_MGPUS ? share * workers : 0;
    }
    if (job_values_have(values, JOB_TOPOLOGY) && !job_values_have(values, JOB_GPUS)) {
        struct gang gang =
            topology_gang(values->of[JOB_TOPOLOGY], job_values_or(values, JOB_SLICES, 1));

        return gang.workers * gang.worker_mgpus;
    }
    return job_values_or(values, JOB_GPUS, GPU_MGPUS);
}

static bool divide_into_workers(const struct job_values *values, const struct pool *pool,
                                struct demand *demand, struct error *error)
{
    int64_t workers = job_values_or(values, JOB_WORKERS, 0);

    if (job_values_have(values, JOB_GPU_MEMORY) && pool->gpu_memory_bytes == 0)
        return error_input(error,
                           "gpu_memory: pool \"%s\" does not say how much memory its GPUs have; "
                           "give it a gpu_memory, as in `gpu_memory: 80GB`",
                           pool->name);
    demand->mgpus = size_in_pool(values, pool);
    if (demand->mgpus == 0 || gang_divide(pool, demand->mgpus, workers, &demand->gang))
        return true;
    if (workers > 1)
        return error_input(
            error,
            "gpus: %.12g does not divide among %" PRId64
            " workers, each of which takes whole GPUs or less than one; change gpus or workers",
            mgpus_to_gpus(demand->mgpus), workers);
    return error_input(error,
                       "gpus: a worker takes whole GPUs or less than one, so it cannot take %.12g; "
                       "round it, or divide it with `workers`",
                       mgpus_to_gpus(demand->mgpus));
}

/* What a job asks for of CPUs or of memory. A trace may give both keys, and then the total wins. */
static bool count_host(const struct job_values *values, enum job_field total,
                       enum job_field per_gpu, int64_t mgpus, int64_t *amount, struct error *error)
{
    int128 product = (int128)job_values_or(values, per_gpu, 0) * mgpus;
    int128 asked =
        job_values_have(values, total) ? values->of[total] : (product + GPU_MGPUS - 1) / GPU_MGPUS;

    if (asked > job_key_range(total).most)
        return error_input(error, "%s: for %.12g GPUs that makes more than %s; ask for less",
                           job_key_names[per_gpu], mgpus_to_gpus(mgpus),
                           total == JOB_CPUS ? "1,000 million CPUs" : "1000PB");
    *amount = (int64_t)asked;
    return true;
}

static bool add_host(const struct job_values *values, struct demand *demand, struct error *error)
{
    return count_host(values, JOB_CPUS, JOB_CPUS_PER_GPU, demand->mgpus, &demand->host.microcpus,
                      error) &&
           count_host(values, JOB_MEMORY, JOB_MEMORY_PER_GPU, demand->mgpus,
                      &demand->host.memory_bytes, error);
}

static bool wants_slices(const struct job_values *values)
{
    return values->given & (KEY_BIT(JOB_TOPOLOGY) | KEY_BIT(JOB_SLICES));
}

/* Those that the scheduler chooses; else the first pool, or for a slice the first that has slices.
 * Returns how many there are.
 */
static uint32_t default_pools(const struct scenario *scenario, const struct resolved *job,
                              uint32_t pools[MAX_POOLS])
{
    if (scheduler_ops_of(scenario)->default_pools)
        return scheduler_ops_of(scenario)->default_pools(scenario, job->partition, pools);
    for (pools[0] = 0; wants_slices(&job->values) && pools[0] < scenario->pool_count; pools[0]++)
        if (scenario->pools[pools[0]].kind == POOL_CUBES)
            return 1;
    pools[0] = 0;
    return 1;
}

/* A job's `qos` or `partition`. `own_keys` are those that it did not take from `modules`. */
static const char *label_of(const struct modules *modules, const struct job_store *store,
                            const struct job_values *values, job_keys own_keys, enum job_field key)
{
    const struct job_terms *terms = job_keys_have(own_keys, key) ? &store->terms : &modules->terms;
    const struct intern *names = key == JOB_QOS ? &terms->qos_names : &terms->partition_names;
    int64_t id = job_values_or(values, key, NO_ID);

    return id == NO_ID ? NULL : names->keys.items[id].bytes;
}

static bool add_demands(const struct scenario *scenario, const uint32_t *pools, uint32_t count,
                        struct resolved *job, struct error *error)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct pool *pool = &scenario->pools[pools[i]];
        struct demand *demand = &job->demands[job->demand_count];

        demand->pool = pools[i];
        if (pool->kind == POOL_CUBES ? !divide_into_slices(job, demand, error)
                                     : !divide_into_workers(&job->values, pool, demand, error))
            return false;
        if (!add_host(&job->values, demand, error))
            return false;
        job->demand_count += demand->mgpus > 0;
    }
    if (job->demand_count == 0)
        return error_input(
            error,
            "gpu_memory: that is more than one GPU of pool \"%s\" has; ask for whole "
            "`gpus`, or divide it with `workers`",
            scenario->pools[pools[0]].name);
    if (wants_slices(&job->values) && !job->shape)
        return error_input(
            error,
            "topology: only a TPU pool has slices, and \"%s\" is none; name a pool of "
            "type tpu7x, or ask for `gpus`",
            scenario->pools[pools[0]].name);
    return true;
}

/* `job->values` holds the request. */
static bool resolve(const struct load *load, const struct modules *modules,
                    const struct job_store *store, struct resolved *job, struct error *error)
{
    struct job_values *values = &job->values;
    job_keys own_keys = values->given;
    const struct job_terms *terms =
        job_values_have(values, JOB_POOL) ? &store->terms : &modules->terms;

    if (job_values_have(values, JOB_REPLICAS) && values->of[JOB_MODULE] != MODULE_EAS)
        return error_input(error,
                           "replicas: only a service has them, and this is a %s job; write "
                           "`module: EAS`, or ask for several jobs with `count`",
                           module_names[values->of[JOB_MODULE]]);
    job_values_inherit(values, modules_defaults(modules, values));
    /* A trace may have a column for each; the size that counts GPUs is the one that was granted. */
    if (job_values_have(values, JOB_GPUS))
        values->given &= ~KEY_BIT(JOB_GPU_MEMORY);
    values->given &= ~HOST_KEYS | job_keys_counted(load);
    job->shape = job->demand_count = 0;
    job->qos = label_of(modules, store, values, own_keys, JOB_QOS);
    job->partition = label_of(modules, store, values, own_keys, JOB_PARTITION);
    if ((job->qos || job->partition) && !(job_keys_counted(load) & LABEL_KEYS))
        return error_input(error,
                           "%s: the %s scheduler cannot honour this setting; set `scheduler.kind: "
                           "slurm`, or write `%s: none`",
                           job->qos ? "qos" : "partition", load->scenario->scheduler.items[0].name,
                           job->qos ? "qos" : "partition");

    uint32_t defaults[MAX_POOLS], count = 0;
    const uint32_t *pools = defaults;
    if (job_values_have(values, JOB_POOL))
        pools = job_terms_pools(terms, values->of[JOB_POOL], &count);
    else
        count = default_pools(load->scenario, job, defaults);
    return add_demands(load->scenario, pools, count, job, error);
}

static bool check_demand_count(size_t count, struct error *error)
{
    return count <= MAX_DEMANDS ||
           error_input(error, "the jobs have more than 10 million different settings, counted once "
                              "for each pool that they list; draw settings with `choice`, or list "
                              "fewer pools");
}

bool specs_check(const struct load *load, const struct modules *modules, struct job_store *store,
                 const struct job_values *values, struct error *error)
{
    struct resolved job;

    job.values = *values;
    return resolve(load, modules, store, &job, error) &&
           check_demand_count(store->demand_count += job.demand_count, error);
}

static struct job_spec make_spec(const struct job_values *values)
{
    int64_t module = job_values_or(values, JOB_MODULE, MODULE_DLC);
    int64_t on_preempt = module == MODULE_DSW ? ON_PREEMPT_STOP : ON_PREEMPT_REQUEUE;

    return (struct job_spec){
        .quota = (uint32_t)job_values_or(values, JOB_QUOTA, ROOT_QUOTA),
        .idle_threshold_ppm =
            (int32_t)job_values_or(values, JOB_IDLE_THRESHOLD, DEFAULT_IDLE_THRESHOLD_PPM),
        .priority = (uint8_t)job_values_or(values, JOB_PRIORITY, MIN_PRIORITY),
        .module = (uint8_t)module,
        .spot = (uint8_t)job_values_or(values, JOB_SPOT, SPOT_NEVER),
        .preemptible = job_values_or(values, JOB_PREEMPTIBLE, true),
        .requeues = job_values_or(values, JOB_ON_PREEMPT, on_preempt) == ON_PREEMPT_REQUEUE,
        .retry_on_failure = job_values_or(values, JOB_RETRY_ON_FAILURE, false),
        .checkpoint_s = job_values_or(values, JOB_CHECKPOINT, 0),
        .max_runtime_s = job_values_or(values, JOB_MAX_RUNTIME, 0),
        .idle_timeout_s = job_values_or(values, JOB_IDLE_TIMEOUT, 0),
        .cancel_after_s = job_values_or(values, JOB_CANCEL_AFTER, 0),
        .startup_s = job_values_or(values, JOB_STARTUP, 0),
        .grace_s = job_values_or(values, JOB_GRACE, 0),
        .min_runtime_s = job_values_or(values, JOB_MIN_RUNTIME, 0),
    };
}

static void note_uncounted(struct load *load, job_keys given)
{
    job_keys uncounted = given & HOST_KEYS & ~job_keys_counted(load);

    if (uncounted)
        load_note(load, false,
                  "jobs ask for %s, which no pool or limit states, so that is not counted",
                  !(uncounted & MEMORY_KEYS) ? "CPUs"
                  : uncounted & CPU_KEYS     ? "CPUs and memory"
                                             : "memory");
}

/* Let the scheduler fill in a spec. Returns whether that gave it a time limit. */
static bool complete_spec(const struct scenario *scenario, struct job_spec *spec)
{
    int64_t own_s = spec->max_runtime_s;

    if (scheduler_ops_of(scenario)->complete_spec)
        scheduler_ops_of(scenario)->complete_spec(scenario, spec);
    return spec->max_runtime_s != own_s;
}

/* Reports name `max_runtime` as what stopped these jobs, though the scenario gives them none. */
static void warn_of_default_limits(struct load *load, const bool *has_default_limit)
{
    const struct scenario *scenario = load->scenario;

    for (uint32_t id = 0; id < scenario->table.count; id++) {
        const struct job *job = scenario_job(scenario, id);

        if (has_default_limit[job->spec] &&
            job->duration_s > scenario->specs[job->spec].max_runtime_s) {
            load_note(
                load, true,
                "some jobs have no `max_runtime` and need longer than the time limit that their "
                "partition or QOS gives them, so they are stopped early; shorten the jobs, or "
                "raise "
                "its `default_time` or `max_time`");
            return;
        }
    }
}

bool specs_resolve(struct load *load, const struct modules *modules, const struct job_store *store,
                   struct error *error)
{
    struct scenario *scenario = load->scenario;
    uint32_t count = (uint32_t)store->requests.list.count, id;
    struct job_spec *specs = arena_alloc(&scenario->arena, count, sizeof *specs);
    VEC(struct demand) demands = {0};
    bool *has_default_limit = memory_zeroed(count, sizeof *has_default_limit);
    job_keys given = modules->given;
    struct resolved job;

    for (id = 0; id < count; id++) {
        requests_get(&store->requests, id, &job.values);
        given |= job.values.given;
        if (!resolve(load, modules, store, &job, error) ||
            !check_demand_count(demands.count + job.demand_count, error))
            break;
        specs[id] = make_spec(&job.values);
        specs[id].first_demand = (uint32_t)demands.count;
        specs[id].demand_count = job.demand_count;
        specs[id].topology = job.shape ? topology_name(&scenario->arena, job.shape) : NULL;
        specs[id].qos = arena_string(&scenario->arena, job.qos);
        specs[id].partition = arena_string(&scenario->arena, job.partition);
        has_default_limit[id] = complete_spec(scenario, &specs[id]);
        for (uint32_t i = 0; i < job.demand_count; i++)
            vec_push(&demands, job.demands[i]);
    }
    note_uncounted(load, given);
    scenario->specs = specs;
    scenario->spec_count = count;
    scenario->demands =
        arena_copy(&scenario->arena, demands.items, demands.count, sizeof *demands.items);
    scenario->demand_count = (uint32_t)demands.count;
    if (id == count && scheduler_ops_of(scenario)->complete_spec)
        warn_of_default_limits(load, has_default_limit);
    free(has_default_limit);
    free(demands.items);
    return id == count ? spec_limits_check(scenario, store, error)
                       : error_at(error, store->requests.places.items[id], "%s", error->text);
}
