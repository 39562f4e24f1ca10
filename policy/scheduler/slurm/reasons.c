#include "policy/scheduler/slurm/reasons.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "policy/scheduler/slurm/preempt.h"

_Static_assert(sizeof((struct wait *)0)->text == REFUSAL_BYTES, "one function writes both texts");

/* Add to a text of REFUSAL_BYTES. It always returns true. */
__attribute__((format(printf, 2, 3))) static bool say(char *text, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text + length, REFUSAL_BYTES - length, format, arguments);
    va_end(arguments);
    return true;
}

static const char *const qos_codes[SCOPE_COUNT][SLURM_RESOURCE_COUNT] = {
    [SCOPE_TOTAL] = {"QOSGrpGRES", "QOSGrpCpuLimit", "QOSGrpMemLimit", "QOSGrpJobsLimit"},
    [SCOPE_USER] = {"QOSMaxGRESPerUser", "QOSMaxCpuPerUserLimit", "QOSMaxMemoryPerUser",
                    "QOSMaxJobsPerUserLimit"},
    [SCOPE_ACCOUNT] = {"MaxGRESPerAccount", "MaxCpuPerAccount", "MaxMemoryPerAccount",
                       "MaxJobsPerAccount"},
    [SCOPE_JOB] = {"QOSMaxGRESPerJob", "QOSMaxCpuPerJobLimit", "QOSMaxMemoryPerJob",
                   "QOSMaxNodePerJobLimit"},
};

static const char *code_of(struct excess excess)
{
    static const char *const account_codes[] = {"AssocGrpGRES", "AssocGrpCpuLimit",
                                                "AssocGrpMemLimit", "AssocGrpJobsLimit"};
    const struct counter *counter = excess.counter;

    if (counter->qos)
        return qos_codes[counter->scope][excess.resource];
    return counter->scope == SCOPE_USER && excess.resource == SLURM_JOBS
               ? "AssocMaxJobsLimit"
               : account_codes[excess.resource];
}

/* In GPUs, CPUs, GiB, and jobs or nodes. */
static double in_units(const struct slurm_amounts *amounts, enum slurm_resource resource)
{
    static const double units[] = {GPU_MGPUS, CPU_MICROCPUS, 1 << 30, 1};

    return (double)amounts->of[resource] / units[resource];
}

/* For example: "QOS normal allows user ann 16 GPUs". */
static void say_limit(char *text, const struct scenario *scenario, struct excess excess)
{
    static const char *const nouns[] = {"GPU", "CPU", "GiB of memory", "running job"};
    const struct counter *counter = excess.counter;
    double cap = in_units(&counter->caps, excess.resource);
    bool is_of_job = counter->scope == SCOPE_JOB;

    if (counter->qos)
        say(text, "QOS %.50s allows ", counter->qos->name);
    else
        say(text, "account %.50s allows ", scenario->quotas[counter->quota].name);
    if (counter->user != NO_ID)
        say(text, "user %.50s ", scenario->table.users[counter->user]);
    else if (counter->scope == SCOPE_ACCOUNT)
        say(text, "account %.50s ", scenario->quotas[counter->quota].name);
    say(text, "%s%.9g %s%s", is_of_job ? "a job " : "", cap,
        is_of_job && excess.resource == SLURM_NODES ? "node" : nouns[excess.resource],
        cap == 1 || excess.resource == SLURM_MEMORY ? "" : "s");
}

static bool refuse_by_limit(char *cause, const struct scenario *scenario, struct excess excess)
{
    say_limit(cause, scenario, excess);
    return say(cause, " (%s)", code_of(excess));
}

static int64_t node_count_of(const struct request *request)
{
    return request->pool->state->config->kind == POOL_FLAT ? 1 : need_node_count(&request->need);
}

static bool is_refused_by_partition(const struct job_state *job, const struct shape *shape,
                                    const struct request *request, char *cause)
{
    const struct partition *partition = shape->partition;
    const struct node_need *need = &request->need;

    if (!partition->nodes[request->pool->state->id])
        return say(cause, "partition %.60s has no node in pool %.60s (PartitionConfig)",
                   partition->name, request->pool->state->config->name);
    if (!request->nodes && request->pool->state->config->kind == POOL_FLAT)
        return say(cause, "the pool has only %u (PartitionConfig)", request->pool->node_count);
    if (!request->nodes)
        return say(cause,
                   "partition %.60s lacks %u different node%s with room for a worker of %lld "
                   "GPU%s%s (PartitionConfig)",
                   partition->name, need_node_count(need), need_node_count(need) == 1 ? "" : "s",
                   (long long)need->worker.gpus, need->worker.gpus == 1 ? "" : "s",
                   host_is_empty(need->worker.host) ? "" : " and its CPUs and memory");
    if (node_count_of(request) > slurm_number_or(partition->keys, PARTITION_MAX_NODES, INT64_MAX))
        return say(cause, "it needs more nodes than partition %.60s allows (PartitionNodeLimit)",
                   partition->name);
    return job->spec->max_runtime_s >
               slurm_number_or(partition->keys, PARTITION_MAX_TIME, NEVER_S) &&
           say(cause, "its time limit is longer than partition %.60s allows (PartitionTimeLimit)",
               partition->name);
}

/* The limits on one job. Of two QOS that cap the same thing, the stronger decides. */
static bool is_refused_by_qos(const struct scenario *scenario, const struct job_state *job,
                              const struct shape *shape, const struct request *request, char *cause)
{
    const struct qos *ordered[2];
    struct slurm_amounts asked = request->amounts;

    asked.of[SLURM_NODES] = node_count_of(request);
    slurm_limits_order_qos(shape, ordered);
    for (enum slurm_resource i = 0; i < SLURM_RESOURCE_COUNT; i++) {
        const struct qos *qos =
            ordered[ordered[1] && ordered[0]->limits[SCOPE_JOB].of[i] == SLURM_NO_LIMIT];
        struct counter limit = {
            .caps = qos->limits[SCOPE_JOB], .qos = qos, .scope = SCOPE_JOB, .user = NO_ID};

        if (asked.of[i] > limit.caps.of[i])
            return refuse_by_limit(cause, scenario, (struct excess){&limit, i});
    }

    const struct qos *qos =
        ordered[ordered[1] && !slurm_number_or(ordered[0]->keys, QOS_MAX_TIME, 0)];
    return job->spec->max_runtime_s > slurm_number_or(qos->keys, QOS_MAX_TIME, NEVER_S) &&
           say(cause,
               "its time limit is longer than QOS %.60s allows (QOSMaxWallDurationPerJobLimit)",
               qos->name);
}

bool slurm_explain_refusal(struct controller *controller, const struct job_state *job,
                           uint32_t demand, const struct feasibility *feasibility,
                           char cause[REFUSAL_BYTES])
{
    const struct scenario *scenario = controller->site.scenario;
    const struct job_kind *kind = slurm_queue_kind_of(&controller->queue, job);
    const struct request *request = &kind->shape->requests[demand - job->spec->first_demand];
    const struct limit_checks *checks = &kind->checks[demand - job->spec->first_demand];

    cause[0] = '\0';
    if (is_refused_by_partition(job, kind->shape, request, cause) ||
        is_refused_by_qos(scenario, job, kind->shape, request, cause))
        return true;
    for (size_t i = 0; i < checks->count; i++) {
        const struct counter *counter = checks->items[i].counter;

        for_each_bit (resource, checks->items[i].resources) {
            bool may_change = scenario->changes.resize_count > 0 && resource == SLURM_GPUS &&
                              !counter->qos &&
                              (!counter->limit || counter->limit->share_ppm != NO_SHARE);

            if (!may_change && request->amounts.of[resource] > counter->caps.of[resource])
                return refuse_by_limit(cause, scenario,
                                       (struct excess){counter, (enum slurm_resource)resource});
            if (may_change && !counter->limit && feasibility->quota == counter->quota &&
                job->input->submit_s >= feasibility->fits_until_s)
                return say(cause, "account %.60s never allows that many again (AssocGrpGRES)",
                           scenario->quotas[counter->quota].name);
        }
    }
    return false;
}

static void describe_excess(const struct scenario *scenario, struct excess excess,
                            const struct request *request, struct wait *wait)
{
    double used = in_units(&excess.counter->used, excess.resource);

    wait->reason = code_of(excess);
    wait->quota = excess.counter->quota;
    say(wait->text, "(%s) ", wait->reason);
    say_limit(wait->text, scenario, excess);
    say(wait->text, ", and has %.9g", used);
    if (excess.resource != SLURM_JOBS)
        say(wait->text, " in use; the job needs %.9g",
            in_units(&request->amounts, excess.resource));
    wait->figures[0] = (struct wait_figure){"used", used};
    wait->figures[1] =
        (struct wait_figure){"limit", in_units(&excess.counter->caps, excess.resource)};
}

static bool shares_nodes(const struct partition *partition, const struct request *request)
{
    const uint64_t *nodes = partition->nodes[request->pool->state->id];

    for (uint32_t word = 0; nodes && word < request->pool->word_count; word++)
        if (nodes[word] & request->nodes[word])
            return true;
    return false;
}

/* The first job ahead that is not skipped, and whose partition shares nodes with a request. */
static const struct pending *find_blocker(struct controller *controller,
                                          const struct pending *pending,
                                          const struct request *request)
{
    bool limits_block = policy_number(controller->settings, SLURM_LIMITS_BLOCK);
    const struct pending *other;

    slurm_queue_begin_walk(&controller->queue);
    while ((other = slurm_queue_next(&controller->queue)) && other != pending) {
        enum standing standing = kind_standing(other->kind);

        if ((standing == STANDING_ALLOWED || (standing == STANDING_OVER_LIMIT && limits_block)) &&
            shares_nodes(other->kind->shape->partition, request))
            return other;
        slurm_queue_skip_class(&controller->queue);
    }
    return NULL;
}

static void describe_blocker(const struct controller *controller, const struct pending *pending,
                             const struct pending *blocker, struct wait *wait)
{
    const struct shape *own = pending->kind->shape, *other = blocker->kind->shape;
    uint32_t own_priority = slurm_queue_priority(&controller->queue, pending);
    uint32_t other_priority = slurm_queue_priority(&controller->queue, blocker);

    wait->reason = "Priority";
    wait->head = blocker->job->id;
    wait->figures[1] = (struct wait_figure){"head_priority", other_priority};
    say(wait->text, "(Priority) it is behind %.60s, which ",
        scenario_job_name(controller->site.scenario, wait->head));
    if (other->qos->preempts && other->qos->preempts[own->qos->id])
        say(wait->text, "has a QOS that may preempt its own");
    else if (other->partition->tier > own->partition->tier)
        say(wait->text, "is in partition %.40s, of a higher tier", other->partition->name);
    else
        say(wait->text, other_priority > own_priority ? "has a higher priority" : "came first");
}

static void describe_shortage(struct controller *controller, const struct shape *shape,
                              const struct request *request, struct wait *wait)
{
    struct node_pool *pool = request->pool;
    uint32_t nodes = need_node_count(&request->need);

    wait->reason = "Resources";
    if (pool->state->config->kind == POOL_FLAT)
        say(wait->text, "(Resources) it needs %u GPU%s, and the pool has %u free", nodes,
            nodes == 1 ? "" : "s", pool->worker_count);
    else
        say(wait->text, "(Resources) it needs %u node%s with %lld GPU%s%s free, and has %u", nodes,
            nodes == 1 ? "" : "s", (long long)request->need.worker.gpus,
            request->need.worker.gpus == 1 ? "" : "s",
            host_is_empty(request->need.worker.host) ? "" : " and enough CPUs and memory",
            pool->worker_count);
    if (shape->may_evict)
        say(wait->text, preempt_remove_candidates(controller, shape, pool, false)
                            ? ". It is waiting for victims to leave, or for a pass that evicts"
                            : ". The jobs that it may preempt would not make room");
}

static void describe_plan(const struct backfill *backfill, bool fits, struct wait *wait)
{
    int64_t start_s = backfill->watched_start_s;

    if (!backfill->keys || start_s <= wait->at_s)
        return;
    if (fits)
        say(wait->text, ". It fits now, but its time limit would run into a reservation");
    if (start_s == NEVER_S) {
        say(wait->text, ". Backfill finds no start within its window");
    } else {
        say(wait->text, ". Backfill expects it to start");
        wait->until_s = start_s;
    }
}

struct wait slurm_explain_wait(struct backfill *backfill, const struct pending *pending,
                               uint32_t request)
{
    struct controller *controller = backfill->controller;
    const struct request *asked = &pending->kind->shape->requests[request];
    struct excess excess = slurm_limits_excess(&pending->kind->checks[request], &asked->amounts);
    struct wait wait = {.at_s = controller->cluster->now_s,
                        .kind = asked->pool->state->is_open ? WAIT_POLICY : WAIT_POOL_CLOSED,
                        .demand = pending->job->spec->first_demand + request,
                        .head = NO_ID,
                        .quota = NO_ID};

    if (wait.kind == WAIT_POOL_CLOSED)
        return wait;
    if (excess.counter) {
        describe_excess(controller->site.scenario, excess, asked, &wait);
        return wait;
    }

    const struct pending *blocker = find_blocker(controller, pending, asked);
    controller_find_usable(controller, asked, NULL);
    trial_begin(asked->pool, &asked->need, controller->usable);

    bool fits = trial_fits(asked->pool);
    wait.figures[0] =
        (struct wait_figure){"priority", slurm_queue_priority(&controller->queue, pending)};
    if (blocker) {
        describe_blocker(controller, pending, blocker, &wait);
    } else if (!fits) {
        describe_shortage(controller, pending->kind->shape, asked, &wait);
    } else {
        wait.reason = "None";
        say(wait.text, "(None) it fits, and is waiting for the next pass that reaches it");
        return wait;
    }
    describe_plan(backfill, fits, &wait);
    return wait;
}

static enum fate fate_of(const struct running_job *running, const struct victims *victims,
                         enum fate of_candidates)
{
    const struct allocation *allocation = running->job->allocation;

    for (size_t i = 0; victims && i < victims->count; i++)
        if (victims->items[i].allocation == allocation)
            return FATE_EVICTED;
    if (!running->job->spec->preemptible)
        return FATE_NOT_PREEMPTIBLE;
    if (running->is_leaving)
        return FATE_IN_HANDOVER;
    return running->is_candidate ? of_candidates : FATE_MIN_RUNTIME;
}

void slurm_explain_victims(const struct controller *controller, const struct shape *shape,
                           uint32_t request, const struct victims *victims, enum fate of_candidates,
                           const struct observer *observer)
{
    const struct slurm_site *site = &controller->site;

    for (struct treap_node *node = shape->requests[request].pool->by_limit_end.first; node;
         node = treap_next(node)) {
        const struct running_job *running = owner_of(node, struct running_job, by_limit_end);

        if (!running->job->allocation) /* a later order of this pass starts it */
            continue;

        struct appraisal candidate = {
            .attempt = &running->job->allocation->attempt,
            .fate = site->preemption ? FATE_CONDITION : FATE_NO_RULE,
            .rule = (uint8_t)site->preempt_by,
            .condition = site->preempt_by == PREEMPT_BY_QOS
                             ? "takes only the QOS in the preemptor's `preempt` list"
                             : "takes only from a lower tier that allows it",
            .until_s = running->start_s + running->job->spec->min_runtime_s};
        if (shape_may_preempt(site, shape, running->shape))
            candidate.fate = fate_of(running, victims, of_candidates);
        observer->candidate(observer->context, &candidate);
    }
}
