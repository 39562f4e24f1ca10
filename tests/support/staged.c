#include "tests/support/staged.h"

#include <string.h>

#include "model/state/accounting.h"
#include "policy/placement.h"
#include "tests/support/unit.h"

static void start_job(struct staged *staged, struct job_state *job)
{
    struct allocation *allocation = arena_alloc(&staged->arena, 1, sizeof *allocation);
    const struct demand *demand = &staged->loaded.scenario->demands[job->first_demand];
    bool is_spot = job->spec->spot == SPOT_ONLY;
    int64_t held_s = staged->cluster->now_s - job->input->submit_s;

    *allocation = (struct allocation){
        .job = job,
        .quota = staged->cluster->quota_of_demand[job->first_demand],
        .demand = demand,
        .mgpus = demand->mgpus,
        .id = job->id,
        .state = ALLOCATION_RUNNING,
        .priority = job->spec->priority,
        .module = job->spec->module,
        .is_new = true,
        .is_preemptible = (is_spot || job->spec->preemptible) && held_s >= job->spec->min_runtime_s,
        .attempt = {.start_s = job->input->submit_s,
                    .finish_s = job->input->submit_s + job->input->duration_s,
                    .job = job->id,
                    .demand = job->first_demand,
                    .is_spot = is_spot},
    };
    job->allocation = allocation;
    assert_true(placement_fits(allocation->quota->pool->placement, demand));
    placement_place(allocation->quota->pool->placement, demand, &allocation->footprint);
    if (!is_spot)
        quota_add_use(allocation->quota, allocation->mgpus);
    pool_list_allocation(allocation);
    policies_allocation_changed(&staged->policies, allocation);
    allocation->is_new = false;
}

static void add_job(struct staged *staged, uint32_t id)
{
    const struct scenario *scenario = staged->loaded.scenario;
    struct job_state *job = staged->cluster->jobs[id] = arena_alloc(&staged->arena, 1, sizeof *job);

    *job = (struct job_state){.input = scenario_job(scenario, id),
                              .spec = scenario_spec(scenario, id),
                              .queued_s = scenario_job(scenario, id)->submit_s,
                              .id = id,
                              .first_demand = scenario_spec(scenario, id)->first_demand,
                              .is_queued = strncmp(scenario_job_name(scenario, id), "new", 3) == 0};
    if (job->is_queued)
        enqueuer_add(&staged->enqueuer, job);
    else
        start_job(staged, job);
}

struct staged *staged_create(const char *yaml)
{
    struct staged *staged = memory_zeroed(1, sizeof *staged);

    staged->loaded = loaded_from(yaml, NULL);

    const struct scenario *scenario = staged->loaded.scenario;

    staged->cluster = cluster_create(scenario);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        staged->cluster->pools[pool].placement = placement_create(&scenario->pools[pool]);
    policies_start(&staged->policies, staged->cluster);
    staged->enqueuer = enqueuer_make(&staged->policies, NULL);
    staged->cluster->now_s = scenario_job(scenario, scenario->table.count - 1)->submit_s;
    for (uint32_t id = 0; id < scenario->table.count; id++)
        add_job(staged, id);
    return staged;
}

void staged_destroy(struct staged *staged)
{
    const struct scenario *scenario = staged->loaded.scenario;
    struct record *record = record_create(scenario, scenario->table.count);

    enqueuer_free(&staged->enqueuer);
    policies_end(&staged->policies, record);
    record_destroy(record);
    for (uint32_t id = 0; id < scenario->table.count; id++)
        if (staged->cluster->jobs[id]->allocation)
            footprint_free(&staged->cluster->jobs[id]->allocation->footprint);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        placement_destroy(staged->cluster->pools[pool].placement);
    cluster_destroy(staged->cluster);
    arena_free(&staged->arena);
    loaded_free(&staged->loaded);
    free(staged);
}

static const struct job_state *find_job(const struct staged *staged, const char *name)
{
    uint32_t id = 0;

    while (strcmp(scenario_job_name(staged->loaded.scenario, id), name) != 0)
        assert_true(++id < staged->loaded.scenario->table.count);
    return staged->cluster->jobs[id];
}

struct allocation *staged_allocation(const struct staged *staged, const char *name)
{
    assert_non_null(find_job(staged, name)->allocation);
    return find_job(staged, name)->allocation;
}

struct queue_entry *staged_entry(const struct staged *staged, const char *name)
{
    assert_true(find_job(staged, name)->is_queued);
    return job_entries(find_job(staged, name));
}
