#include "study/tuning/sample.h"

static bool is_counted(const struct scenario *scenario, uint32_t job,
                       bool (*counts)(const struct scenario *scenario, uint32_t job))
{
    int64_t submit_s = scenario_job(scenario, job)->submit_s;

    return scenario->measure.from_s <= submit_s &&
           submit_s < min64(scenario->measure.to_s, scenario->duration_s) &&
           (!counts || counts(scenario, job));
}

uint32_t sample_find_middle(const struct scenario *scenario, uint32_t least,
                            bool (*counts)(const struct scenario *scenario, uint32_t job))
{
    uint32_t total = 0, before = 0, middle = NO_ID, smaller_half = least - 1;

    for (uint32_t job = 0; job < scenario->table.count; job++)
        total += is_counted(scenario, job, counts);
    /* Jobs of one second stay together, since `measure` cannot separate them. */
    for (uint32_t job = 0; job < scenario->table.count; job++) {
        uint32_t smaller = (uint32_t)min64(before, total - before);

        if (smaller > smaller_half &&
            scenario_job(scenario, job - 1)->submit_s < scenario_job(scenario, job)->submit_s) {
            middle = job;
            smaller_half = smaller;
        }
        before += is_counted(scenario, job, counts);
    }
    return middle;
}

static bool choose_part(struct scenario *scenario, struct sample sample, struct error *error)
{
    if (sample.part == PART_WHOLE)
        return true;
    if (sample.middle_job >= scenario->table.count)
        return error_input(error, "the change leaves out jobs, so it cannot be compared");

    int64_t middle_s = scenario_job(scenario, sample.middle_job)->submit_s;
    if (sample.part == PART_SECOND) {
        scenario->measure.from_s = middle_s;
        return true;
    }
    scenario->measure.to_s = middle_s;
    if (sample.part == PART_FIRST)
        scenario->table.count = sample.middle_job;
    return true;
}

bool sample_run(struct sample_run *run, const struct subject *subject, struct sample sample,
                const struct sim_options *options, struct error *error)
{
    struct subject seeded = subject_under_seed(subject, sample.seed);
    struct simulation *simulation = &run->simulation;

    if (!simulation_load(simulation, &seeded, error))
        return false;
    run->part = *simulation->scenario;
    if (!choose_part(&run->part, sample, error) ||
        !(simulation->record = sim_run(&run->part, options, error)))
        return false;
    simulation->analysis = analysis_create(simulation->record, WITHOUT_WASTE);
    return true;
}
