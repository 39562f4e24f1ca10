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

/* The settings of its variant, and then its own. Of two with one path, only the later is kept. All
 * of the result is in `arena`.
 */
const struct setting *subject_settings(const struct subject *subject, struct arena *arena,
                                       size_t *count);

/* The YAML of a subject that has been loaded once, with its changes made. */
const struct yaml *subject_tree(const struct subject *subject, struct arena *arena);
/* The mapping of each quota in that YAML, by id. It is NULL for a root that the file leaves out. */
const struct yaml **quota_mappings(const struct yaml *tree, uint32_t quota_count,
                                   struct arena *arena);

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
