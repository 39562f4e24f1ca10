#include <stdarg.h>
#include <string.h>

#include "base/suggest.h"
#include "input/cluster/quotas.h"
#include "input/site/export.h"

const struct export_target *export_target_find(const char *name, struct error *error)
{
    struct intern names = {0};

    for (const struct site *const *site = sites; *site; site++)
        if ((*site)->target && value_is_word(name, (*site)->target->name))
            return (*site)->target;
    for (const struct site *const *site = sites; *site; site++)
        if ((*site)->target)
            intern_add_text(&names, (*site)->target->name);
    (void)error_input(error, "there is no target named \"%s\"", name);
    suggest_name_in_error(error, name, &names);
    intern_free(&names);
    return NULL;
}

static bool path_matches(const char *pattern, const char *path)
{
    while (*pattern == '*' || (*pattern && *pattern == *path))
        path += *pattern++ == '*' ? strcspn(path, ".") : 1;
    return !*pattern && !*path;
}

static bool target_carries(const struct export_target *target, const char *path)
{
    const char *const *pattern = target->paths;

    while (*pattern && !path_matches(*pattern, path))
        pattern++;
    return *pattern != NULL;
}

static struct policy_setting name_setting(struct arena *arena, const char *quota, const char *key)
{
    key = arena_string(arena, key);
    return quota ? policy_setting_make(arena, "quotas", arena_string(arena, quota), key)
                 : policy_setting_make(arena, key, NULL, "");
}

bool export_refuse_listed(struct export *export, const char *quota, const char *key,
                          const char *why)
{
    const char *path = name_setting(&export->arena, quota, key).path;
    size_t length = strlen(path);
    bool is_listed = false;

    for (size_t i = 0; i < export->settings.count; i++) {
        struct policy_setting *setting = &export->settings.items[i];

        if (strncmp(setting->path, path, length) != 0 || !strchr(".", setting->path[length]) ||
            (quota && (!setting->owner || strcmp(setting->owner, quota) != 0)))
            continue;
        setting->refusal = arena_string(&export->arena, why);
        is_listed = true;
    }
    return is_listed;
}

void export_refuse(struct export *export, const char *quota, const char *key, const char *format,
                   ...)
{
    struct policy_setting named = name_setting(&export->arena, quota, key);
    va_list arguments;

    va_start(arguments, format);
    named.refusal = arena_vprintf(&export->arena, format, arguments);
    va_end(arguments);
    if (!export_refuse_listed(export, quota, key, named.refusal))
        vec_push(&export->settings, named);
}

bool export_root_is_written(const struct export *export)
{
    struct yaml_items top = yaml_as_list(yaml_get(export->tree, "quotas"));

    return top.count == 1 && !quotas_is_default_root(top.items);
}

void export_warn(struct export *export, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vec_push(&export->warnings, arena_vprintf(&export->arena, format, arguments));
    va_end(arguments);
}

static void refuse_unlisted(struct export *export)
{
    const char *refusal =
        arena_printf(&export->arena, "the export to %s has no such setting", export->target->title);

    for (size_t i = 0; i < export->settings.count; i++) {
        struct policy_setting *setting = &export->settings.items[i];
        const char *general = policy_setting_make(&export->arena, setting->section,
                                                  setting->owner ? "*" : NULL, setting->key)
                                  .path;

        if (!target_carries(export->target, general))
            setting->refusal = refusal;
    }
}

static bool write_text(struct export *export, struct error *error)
{
    size_t length;

    export->out = memory_stream(&export->text, &length);
    bool ok = export->target->write(export, error);
    fclose(export->out);
    export->out = NULL;
    return ok;
}

bool export_policy(struct export *export, struct source *source, const struct load_options *change,
                   struct error *error)
{
    const struct site *site = site_of_source(source);
    bool is_change = change->variant || change->setting_count > 0;
    struct scenario *wanted = source_load(source, change, error);
    struct scenario *base =
        wanted && is_change ? source_load(source, &(struct load_options){0}, error) : NULL;
    bool ok = wanted && (base || !is_change) &&
              (export->tree = source_tree(source, change, &export->arena, error));

    if (ok) {
        export->base = base;
        export->wanted = wanted;
        export->site =
            site && site->target == export->target ? yaml_get(export->tree, "site") : NULL;
        export_list_settings(export, is_change ? source_base_tree(source) : NULL);
        refuse_unlisted(export);
        ok = write_text(export, error);
    }
    export->base = export->wanted = NULL;
    if (base)
        source_unload(source, base);
    if (wanted)
        source_unload(source, wanted);
    return ok;
}

size_t export_refusal_count(const struct export *export)
{
    size_t count = 0;

    for (size_t i = 0; i < export->settings.count; i++)
        count += export->settings.items[i].refusal != NULL;
    return count;
}

void export_free(struct export *export)
{
    free(export->settings.items);
    free((void *)export->warnings.items);
    free(export->text);
    arena_free(&export->arena);
}
