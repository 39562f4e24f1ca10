#include "policy/scheduler/slurm/site.h"

#define GIB_BYTES 1073741824.0

static struct slurm_amounts read_limits(const struct policy *group)
{
    static const int64_t units[SLURM_RESOURCE_COUNT] = {GPU_MGPUS, CPU_MICROCPUS, 1, 1};
    struct slurm_amounts limits;

    for (size_t i = 0; i < SLURM_RESOURCE_COUNT; i++) {
        int64_t number = slurm_number_or(group, i, -1);

        limits.of[i] = number < 0 ? SLURM_NO_LIMIT : number * units[i];
    }
    return limits;
}

static uint32_t row_id(const struct slurm_site *site, size_t table, const struct policy *row)
{
    return row ? (uint32_t)(row - slurm_table(site->scenario, table).items) : 0;
}

static struct qos *qos_named(const struct slurm_site *site, const char *name)
{
    return &site->qos[row_id(site, SLURM_QOS,
                             policy_list_find(slurm_table(site->scenario, SLURM_QOS), name))];
}

static void read_qos(struct slurm_site *site, struct qos *qos, const struct policy *keys)
{
    struct policy_list victims = keys ? keys->values[QOS_PREEMPT].items : (struct policy_list){0};

    qos->keys = keys;
    qos->name = keys ? keys->name : SLURM_DEFAULT_QOS;
    qos->id = (uint32_t)(qos - site->qos);
    for (size_t scope = 0; scope < SCOPE_COUNT; scope++)
        qos->limits[scope] = read_limits(keys ? slurm_group(keys, QOS_TOTAL + scope) : NULL);
    if (!site->preemption || site->preempt_by != PREEMPT_BY_QOS || victims.count == 0)
        return;
    qos->preempts = arena_alloc(&site->arena, site->qos_count, sizeof *qos->preempts);
    for (uint32_t i = 0; i < victims.count; i++) {
        struct qos *victim = qos_named(site, victims.items[i].name);

        qos->preempts[victim - site->qos] = victim->is_preempted = true;
    }
}

static void add_nodes(struct slurm_site *site, struct partition *partition, struct node_range range)
{
    const struct node_pool *pool = &site->pools[range.pool];
    uint64_t **nodes = &partition->nodes[range.pool];
    /* A study may run a checked scenario with fewer nodes than a range lists. */
    int64_t last = min64(range.last < 0 ? INT64_MAX : range.last, (int64_t)pool->node_count - 1);

    if (!*nodes)
        *nodes = arena_alloc(&site->arena, pool->word_count, sizeof **nodes);
    for (uint32_t node = (uint32_t)max64(range.first, 0); node <= last; node++) {
        struct node_room room = node_capacity(pool->state->config, node);
        int64_t added[] = {room.gpus * GPU_MGPUS, room.host.microcpus, room.host.memory_bytes, 1};

        for (size_t i = 0; i < SLURM_RESOURCE_COUNT && !nodes_have(*nodes, node); i++)
            partition->size.of[i] = min64(partition->size.of[i] + added[i], SLURM_NO_LIMIT);
        nodes_put(*nodes, node, true);
    }
}

static void read_partition(struct slurm_site *site, struct partition *partition,
                           const struct policy *keys)
{
    struct policy_list nodes = keys ? keys->values[PARTITION_NODES].items : (struct policy_list){0};
    const char *qos = keys ? keys->values[PARTITION_QOS].text : NULL;
    struct node_range range;

    *partition = (struct partition){
        .keys = keys,
        .name = keys ? keys->name : "default",
        .id = (uint32_t)(partition - site->partitions),
        .tier = (uint32_t)slurm_number_or(keys, PARTITION_TIER, 1),
        .qos = qos ? qos_named(site, qos) : NULL,
        .nodes = arena_alloc(&site->arena, site->scenario->pool_count, sizeof *partition->nodes)};
    for (uint32_t i = 0; i < nodes.count; i++)
        if (slurm_parse_range(site->scenario, nodes.items[i].name, &range))
            add_nodes(site, partition, range);
    for (uint32_t pool = 0; nodes.count == 0 && pool < site->scenario->pool_count; pool++)
        add_nodes(site, partition, (struct node_range){pool, -1, -1});
}

void slurm_site_start(struct slurm_site *site, const struct cluster *cluster)
{
    const struct scenario *scenario = cluster->scenario;
    struct policy_list qos = slurm_table(scenario, SLURM_QOS);
    struct policy_list partitions = slurm_table(scenario, SLURM_PARTITIONS);
    struct arena *arena = &site->arena;

    *site =
        (struct slurm_site){.scenario = scenario,
                            .preemption = slurm_group(slurm_settings(scenario), SLURM_PREEMPTION),
                            .qos_count = qos.count ? qos.count : 1,
                            .partition_count = partitions.count ? partitions.count : 1};
    site->preempt_by = (enum preempt_by)slurm_number_or(site->preemption, PREEMPTION_BY, 0);
    site->pools = arena_alloc(arena, scenario->pool_count, sizeof *site->pools);
    site->qos = arena_alloc(arena, site->qos_count, sizeof *site->qos);
    site->partitions = arena_alloc(arena, site->partition_count, sizeof *site->partitions);
    site->shape_of_spec = arena_alloc(arena, scenario->spec_count, sizeof *site->shape_of_spec);
    for (uint32_t id = 0; id < scenario->pool_count; id++)
        node_pool_start(&site->pools[id], &cluster->pools[id], arena);
    for (uint32_t id = 0; id < site->qos_count; id++)
        read_qos(site, &site->qos[id], qos.count ? &qos.items[id] : NULL);
    for (uint32_t id = 0; id < site->partition_count; id++)
        read_partition(site, &site->partitions[id],
                       partitions.count ? &partitions.items[id] : NULL);
}

void slurm_site_end(struct slurm_site *site)
{
    for (uint32_t id = 0; id < site->scenario->pool_count; id++)
        node_pool_end(&site->pools[id]);
    intern_free(&site->shape_ids);
    free(site->shapes.items);
    arena_free(&site->arena);
}

/* The sum, or the largest, of each resource times its weight. */
static double billing_of(const struct partition *partition, const struct request *request)
{
    const struct policy *weights =
        partition->keys ? slurm_group(partition->keys, PARTITION_BILLING) : NULL;
    double gpus = mgpus_to_gpus(request->amounts.of[SLURM_GPUS]), billing = 0;

    if (!weights)
        return gpus;

    const struct policy *of_pool =
        policy_list_find(weights->values[BILLING_POOLS].items, request->pool->state->config->name);
    double terms[] = {gpus * (double)policy_number(weights, BILLING_GPUS),
                      gpus * (double)slurm_number_or(of_pool, POOL_BILLING_GPUS, 0),
                      (double)request->amounts.of[SLURM_CPUS] / CPU_MICROCPUS *
                          (double)policy_number(weights, BILLING_CPUS),
                      (double)request->amounts.of[SLURM_MEMORY] / GIB_BYTES *
                          (double)policy_number(weights, BILLING_MEMORY)};

    for (size_t i = 0; i < COUNT_OF(terms); i++)
        if (!policy_number(weights, BILLING_LARGEST))
            billing += terms[i];
        else if (terms[i] > billing)
            billing = terms[i];
    return billing / PPM;
}

static struct request make_request(struct slurm_site *site, const struct shape *shape,
                                   const struct demand *demand)
{
    struct request request = {
        .id = site->request_count++,
        .pool = &site->pools[demand->pool],
        .nodes = shape->partition->nodes[demand->pool],
        .need = node_need_of(&site->scenario->pools[demand->pool], demand),
        .amounts = {{demand->mgpus, demand->host.microcpus, demand->host.memory_bytes, 1}}};

    if (request.nodes && !nodes_could_hold(request.pool, &request.need, request.nodes))
        request.nodes = NULL;
    request.billing = billing_of(shape->partition, &request) *
                      (double)slurm_number_or(shape->qos->keys, QOS_USAGE_FACTOR, PPM) / PPM;
    return request;
}

/* A victim's rank is the number of QOS with a lower priority, or of partitions with a lower tier.
 */
static void settle_preemption(const struct slurm_site *site, struct shape *shape)
{
    int64_t mode = PREEMPT_NEVER;

    if (site->preemption && site->preempt_by == PREEMPT_BY_QOS) {
        shape->may_evict = shape->qos->preempts != NULL;
        if (shape->qos->is_preempted)
            mode = policy_number(shape->qos->keys, QOS_PREEMPT_MODE);
        for (uint32_t id = 0; id < site->qos_count; id++)
            shape->victim_rank += slurm_number_or(site->qos[id].keys, QOS_PRIORITY, 0) <
                                  slurm_number_or(shape->qos->keys, QOS_PRIORITY, 0);
    } else if (site->preemption) {
        for (uint32_t id = 0; id < site->partition_count; id++) {
            shape->victim_rank += site->partitions[id].tier < shape->partition->tier;
            if (site->partitions[id].tier > shape->partition->tier)
                mode = policy_number(shape->partition->keys, PARTITION_PREEMPT_MODE);
        }
        shape->may_evict = shape->victim_rank > 0;
    }
    shape->as_victim = (enum preempt_mode)(
        mode == PREEMPT_AS_CLUSTER ? policy_number(site->preemption, PREEMPTION_MODE) : mode);
}

static uint32_t find_shape_id(struct slurm_site *site, const struct job_spec *spec, uint32_t qos,
                              uint32_t partition)
{
    VEC(int64_t) key = {0};

    vec_push(&key, (int64_t)qos * SLURM_MAX_ROWS + partition);
    for (uint32_t d = spec->first_demand; d < spec_demand_end(spec); d++) {
        const struct demand *demand = &site->scenario->demands[d];
        int64_t parts[] = {demand->pool,           demand->mgpus,
                           demand->gang.workers,   demand->gang.rest_mgpus,
                           demand->host.microcpus, demand->host.memory_bytes};

        for (size_t i = 0; i < COUNT_OF(parts); i++)
            vec_push(&key, parts[i]);
    }

    uint32_t id = intern_add(&site->shape_ids, key.items, key.count * sizeof *key.items);
    free(key.items);
    return id;
}

const struct shape *slurm_site_shape(struct slurm_site *site, const struct job_spec *spec)
{
    const struct scenario *scenario = site->scenario;
    struct shape **known = &site->shape_of_spec[spec - scenario->specs];

    if (*known)
        return *known;

    uint32_t qos = row_id(site, SLURM_QOS, slurm_qos_of(scenario, spec));
    uint32_t partition =
        row_id(site, SLURM_PARTITIONS, slurm_partition_named(scenario, spec->partition));
    uint32_t id = find_shape_id(site, spec, qos, partition);
    if (id < site->shapes.count)
        return *known = site->shapes.items[id];

    struct shape *shape = arena_alloc(&site->arena, 1, sizeof *shape);
    *shape = (struct shape){
        .id = id,
        .qos = &site->qos[qos],
        .partition = &site->partitions[partition],
        .requests = arena_alloc(&site->arena, spec->demand_count, sizeof *shape->requests),
        .request_count = spec->demand_count};
    for (uint32_t i = 0; i < spec->demand_count; i++)
        shape->requests[i] = make_request(site, shape, &scenario->demands[spec->first_demand + i]);
    settle_preemption(site, shape);
    vec_push(&site->shapes, shape);
    return *known = shape;
}
