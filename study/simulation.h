/* simulation.h - one run of a study: load a scenario with some changes, simulate it and analyse it.
 *
 * Any number of threads may simulate one subject at once.
 */
#ifndef STUDY_SIMULATION_H
#define STUDY_SIMULATION_H

#include "input/source.h"
#include "report/store/store.h"

#define MAX_SEEDS 10000

/* What is studied: a scenario file, as the command line has changed it. */
struct subject {
    struct source *source;
    struct load_options options;
};

/* The subject with more settings after its own, which go in `arena`. */
struct subject subject_with(const struct subject *subject, const struct setting *settings,
                            size_t count, struct arena *arena);
struct subject subject_under_seed(const struct subject *subject, uint64_t seed);

/* The variant that it names; NULL for the base, or where the file has no such variant. */
const struct variant *subject_variant(const struct subject *subject);

/* All zeroes is a simulation that has nothing to release. */
struct simulation {
    struct source *source;
    struct scenario *scenario;
    struct record *record;
    struct analysis *analysis;
};

/* Only load the scenario. Call simulation_end whether or not any of these functions succeeds. */
bool simulation_load(struct simulation *simulation, const struct subject *subject,
                     struct error *error);
/* Simulate and analyse the loaded scenario, or one made from it that outlives the simulation. */
bool simulation_run_scenario(struct simulation *simulation, const struct scenario *scenario,
                             struct error *error);
/* Load, simulate and analyse. */
bool simulation_run(struct simulation *simulation, const struct subject *subject,
                    struct error *error);
void simulation_end(struct simulation *simulation);

/* Simulate a subject, and save it as `run` would. */
bool subject_save(const struct subject *subject, struct store *store, struct run_entry *saved,
                  struct error *error);

#endif
