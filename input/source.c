#include "input/source.h"

#include <string.h>

#include "base/parse/text.h"
#include "base/suggest.h"
#include "base/system/path.h"
#include "input/named_files.h"
#include "input/override.h"
#include "input/top.h"

struct source {
    const char *path, *name;
    char *text;
    const struct yaml *top;
    struct variant *variants;
    size_t variant_count;
    struct job_cache *cache;
    struct arena arena;
};

/* The scenario's YAML as changes are made to it. */
struct source_draft {
    struct yaml top;
    struct arena *arena;
    struct quota_index quotas;
    VEC(char) workload_changes; /* with no NUL until it is complete */
};

static bool read_variant(struct source *source, const struct yaml *map, struct variant *variant,
                         struct error *error)
{
    struct setting *settings = arena_alloc(&source->arena, map->count, sizeof *settings);

    if (map->kind != YAML_MAP && !yaml_is_null(map))
        return field_error(error, map,
                           "a variant maps paths to values, as in {quotas.lab.gpus: 16}");
    for (uint32_t i = 0; i < map->count; i++)
        settings[i] =
            (struct setting){map->items[i].key, yaml_write_in(&source->arena, &map->items[i])};
    *variant = (struct variant){map->key, settings, map->count};
    return true;
}

static bool read_variants(struct source *source, struct error *error)
{
    const struct yaml *map = yaml_get(source->top, "variants");

    if (!field_map(map, error))
        return false;
    source->variant_count = map ? map->count : 0;
    source->variants = arena_alloc(&source->arena, source->variant_count, sizeof(struct variant));
    for (uint32_t i = 0; map && i < map->count; i++)
        if (!read_variant(source, &map->items[i], &source->variants[i], error))
            return false;
    return true;
}

/* "plans/lab.yaml" is "lab". */
static const char *name_of_file(struct arena *arena, const char *path)
{
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');

    return arena_text(arena, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
}

/* YAML copied from a web page has no-break spaces in its indents and after its colons. */
static void replace_no_break_spaces(char *text)
{
    static const char no_break[] = "\u00a0";
    char *out = text;

    for (const char *in = text; *in; in++, out++) {
        *out = *in;
        if (*in == no_break[0] && in[1] == no_break[1] && out > text && strchr(" \n:,-", out[-1])) {
            *out = ' ';
            in++;
        }
    }
    *out = '\0';
}

const struct yaml *source_parse(const char *path, char *text, struct arena *arena,
                                struct error *error)
{
    replace_no_break_spaces(text);
    return yaml_read(path, text, arena, error);
}

/* The source takes over `text`. */
static struct source *source_create(const char *path, char *text, struct error *error)
{
    struct source *source = memory_zeroed(1, sizeof *source);

    source->text = text;
    source->path = arena_string(&source->arena, path);
    source->name = name_of_file(&source->arena, path);
    source->cache = job_cache_create();
    source->top = source_parse(source->path, text, &source->arena, error);
    if (source->top && top_check_keys(source->top, error) && read_variants(source, error))
        return source;
    /* Manifests are often several documents, and then the parser refuses them first. */
    if (!source->top && (strstr(text, "apiVersion:") == text || strstr(text, "\napiVersion:")))
        top_refuse_file((struct place){.file = path}, "this is not a scenario", error);
    source_close(source);
    return NULL;
}

struct source *source_open(const char *path, struct error *error)
{
    if (path_is_folder(path)) {
        top_refuse_file((struct place){.file = path}, "this is a folder", error);
        return NULL;
    }

    char *text = text_load(path, MAX_YAML_BYTES, NULL, error);
    return text ? source_create(path, text, error) : NULL;
}

struct source *source_open_text(const char *path, const char *text, struct error *error)
{
    return source_create(path, memory_copy_text(text), error);
}

void source_close(struct source *source)
{
    if (!source)
        return;
    job_cache_destroy(source->cache);
    arena_free(&source->arena);
    free(source->text);
    free(source);
}

const struct variant *source_variants(const struct source *source, size_t *count)
{
    *count = source->variant_count;
    return source->variants;
}

static void note_change(struct source_draft *draft, const char *text)
{
    for (; *text; text++)
        vec_push(&draft->workload_changes, *text);
    vec_push(&draft->workload_changes, '\n');
}

static bool change(struct source_draft *draft, const struct yaml *value, struct error *error)
{
    if (strncmp(value->key, "workloads", strlen("workloads")) == 0) {
        note_change(draft, value->key);
        note_change(draft, yaml_write_in(draft->arena, value));
    }
    return override_apply(&draft->top, value, &draft->quotas, draft->arena, error);
}

static bool refuse_variant(const struct source *source, const char *name, struct error *error)
{
    const char **names = memory_zeroed(source->variant_count, sizeof *names);

    for (size_t i = 0; i < source->variant_count; i++)
        names[i] = source->variants[i].name;
    error_at(error, (struct place){.file = source->path}, "there is no variant named \"%s\"", name);
    if (source->variant_count > 0)
        suggest_in_error(error, name, names, source->variant_count);
    else
        error_append(error, "; add it under `variants`");
    free(names);
    return false;
}

static bool apply_variant(const struct source *source, const char *name, struct source_draft *draft,
                          struct scenario *scenario, struct error *error)
{
    const struct yaml *map = yaml_get(yaml_get(source->top, "variants"), name);

    if (!map)
        return refuse_variant(source, name, error);
    scenario->variant = map->key;
    for (uint32_t i = 0; i < map->count; i++)
        if (!change(draft, &map->items[i], error))
            return false;
    return true;
}

static bool apply_setting(struct setting setting, struct source_draft *draft, struct error *error)
{
    const char *label = arena_printf(draft->arena, "%s=%s", setting.path, setting.value);
    const struct yaml *read = yaml_read_value(label, setting.value, draft->arena, error);

    if (!read)
        return false;

    struct yaml value = *read;
    value.key = arena_string(draft->arena, setting.path);
    return change(draft, &value, error);
}

static bool load_scenario(struct source *source, const struct load_options *options,
                          struct source_draft *draft, struct load *load, struct error *error)
{
    struct scenario *scenario = load->scenario;

    if (options->variant && !apply_variant(source, options->variant, draft, scenario, error))
        return false;
    for (size_t i = 0; i < options->setting_count; i++)
        if (!apply_setting(options->settings[i], draft, error))
            return false;
    scenario->settings = settings_copy(&scenario->arena, options->settings, options->setting_count);
    scenario->setting_count = options->setting_count;
    vec_push(&draft->workload_changes, '\0');
    if (!top_read(load, &draft->top, options->has_seed ? &options->seed : NULL, source->cache,
                  draft->workload_changes.items, error))
        return false;
    scenario->note_count = (uint32_t)load->notes.count;
    scenario->notes =
        arena_copy(&scenario->arena, load->notes.items, load->notes.count, sizeof(struct note));
    return true;
}

struct scenario *source_load(struct source *source, const struct load_options *options,
                             struct error *error)
{
    struct load load = {.scenario = scenario_create(), .path = source->path};
    struct source_draft draft = {.top = *source->top, .arena = &load.scenario->arena};

    load.scenario->name = source->name;
    load.scenario->text = source->text;
    bool ok = load_scenario(source, options, &draft, &load, error);

    free(draft.workload_changes.items);
    quota_index_free(&draft.quotas);
    intern_free(&load.quota_names);
    intern_free(&load.pool_names);
    free(load.notes.items);
    if (ok)
        return load.scenario;
    if (load.scenario->variant)
        error_append(error, " (in variant \"%s\")", load.scenario->variant);
    source_unload(source, load.scenario);
    return NULL;
}

void source_unload(struct source *source, struct scenario *scenario)
{
    if (scenario)
        job_cache_release(source->cache, &scenario->table);
    scenario_destroy(scenario);
}

const struct yaml *source_base_tree(const struct source *source)
{
    return source->top;
}

const struct yaml *source_tree(const struct source *source, const struct load_options *options,
                               struct arena *arena, struct error *error)
{
    struct source_draft draft = {.top = *source->top, .arena = arena};
    bool ok = !options->variant ||
              apply_variant(source, options->variant, &draft, &(struct scenario){0}, error);

    for (size_t i = 0; ok && i < options->setting_count; i++)
        ok = apply_setting(options->settings[i], &draft, error);
    free(draft.workload_changes.items);
    quota_index_free(&draft.quotas);
    return ok ? arena_copy(arena, &draft.top, 1, sizeof draft.top) : NULL;
}

void source_list_files(const struct source *source, const struct load_options *options,
                       struct named_files *files)
{
    struct arena arena = {0};
    const struct yaml *top = source_tree(source, options, &arena, &(struct error){0});

    files->scenario_path = source->path;
    for (uint32_t i = 0; top && i < top->count; i++)
        if (strcmp(top->items[i].key, "variants") != 0)
            named_files_add(files, &top->items[i]);
    arena_free(&arena);
}
