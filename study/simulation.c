#include "study/simulation.h"

#include <string.h>

#include "input/yaml.h"
#include "sim/sim.h"

struct subject subject_with(const struct subject *subject, const struct setting *settings,
                            size_t count, struct arena *arena)
{
    struct subject changed = *subject;
    size_t own_count = subject->options.setting_count;
    struct setting *all = arena_alloc(arena, own_count + count, sizeof *all);

    for (size_t i = 0; i < own_count + count; i++)
        all[i] = i < own_count ? subject->options.settings[i] : settings[i - own_count];
    changed.options.settings = all;
    changed.options.setting_count += count;
    return changed;
}

struct subject subject_under_seed(const struct subject *subject, uint64_t seed)
{
    struct subject changed = *subject;

    changed.options.has_seed = true;
    changed.options.seed = seed;
    return changed;
}

const struct variant *subject_variant(const struct subject *subject)
{
    size_t count;
    const struct variant *variants = source_variants(subject->source, &count);

    for (size_t i = 0; subject->options.variant && i < count; i++)
        if (strcmp(variants[i].name, subject->options.variant) == 0)
            return &variants[i];
    return NULL;
}

const struct setting *subject_settings(const struct subject *subject, struct arena *arena,
                                       size_t *count)
{
    const struct variant *variant = subject_variant(subject);
    struct subject all = {0};

    if (variant)
        all = subject_with(&all, variant->settings, variant->setting_count, arena);
    all = subject_with(&all, subject->options.settings, subject->options.setting_count, arena);
    *count = all.options.setting_count;
    return settings_in_effect(arena, all.options.settings, count);
}

const struct yaml *subject_tree(const struct subject *subject, struct arena *arena)
{
    return source_tree(subject->source, &subject->options, arena, &(struct error){0});
}

/* The file lists quotas in the order of their ids. Returns the id after the last one. */
static uint32_t list_mappings(const struct yaml **mappings, struct yaml_items list, uint32_t id)
{
    for (uint32_t i = 0; i < list.count; i++) {
        mappings[id] = &list.items[i];
        id = list_mappings(mappings, yaml_as_list(yaml_get(&list.items[i], "children")), id + 1);
    }
    return id;
}

const struct yaml **quota_mappings(const struct yaml *tree, uint32_t quota_count,
                                   struct arena *arena)
{
    const struct yaml **mappings = arena_alloc(arena, quota_count, sizeof *mappings);
    struct yaml_items top_level = yaml_as_list(yaml_get(tree, "quotas"));

    list_mappings(mappings, top_level, top_level.count != 1);
    return mappings;
}

bool simulation_load(struct simulation *simulation, const struct subject *subject,
                     struct error *error)
{
    *simulation =
        (struct simulation){.source = subject->source,
                            .scenario = source_load(subject->source, &subject->options, error)};
    return simulation->scenario != NULL;
}

bool simulation_run_scenario(struct simulation *simulation, const struct scenario *scenario,
                             struct error *error)
{
    analysis_destroy(simulation->analysis);
    record_destroy(simulation->record);
    simulation->record = sim_run(scenario, &(struct sim_options){0}, error);
    simulation->analysis =
        simulation->record ? analysis_create(simulation->record, WITHOUT_WASTE) : NULL;
    return simulation->record != NULL;
}

bool simulation_run(struct simulation *simulation, const struct subject *subject,
                    struct error *error)
{
    return simulation_load(simulation, subject, error) &&
           simulation_run_scenario(simulation, simulation->scenario, error);
}

void simulation_end(struct simulation *simulation)
{
    analysis_destroy(simulation->analysis);
    record_destroy(simulation->record);
    if (simulation->scenario)
        source_unload(simulation->source, simulation->scenario);
    *simulation = (struct simulation){0};
}

bool subject_save(const struct subject *subject, struct store *store, struct run_entry *saved,
                  struct error *error)
{
    struct simulation simulation;
    bool is_saved = simulation_run(&simulation, subject, error) &&
                    store_save(store, simulation.analysis, &(struct save_options){0}, saved, error);

    simulation_end(&simulation);
    return is_saved;
}
