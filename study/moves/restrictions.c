#include "study/moves/restrictions.h"

#include <string.h>

#include "input/edit.h"
#include "study/tuning/adjustment.h"

/* The loader refuses a path that names nothing before it looks at the value. */
bool subject_has_path(const struct subject *subject, const char *path, struct error *error)
{
    struct arena arena = {0};
    struct subject probe = subject_with(subject, &(struct setting){path, "~"}, 1, &arena);
    struct simulation simulation = {0};
    bool ok = source_tree(probe.source, &probe.options, &arena, error) &&
              (simulation_load(&simulation, &probe, error) || !strstr(error->text, "unknown key"));
    const char *cause = ok ? NULL : strstr(error->text, "=~: ");

    if (cause)
        (void)error_input(error, "%s: %s", path, cause + strlen("=~: "));
    simulation_end(&simulation);
    arena_free(&arena);
    return ok;
}

bool restrictions_keep(struct restrictions *restrictions, const struct subject *subject,
                       const struct scenario *scenario, const char *path, struct error *error)
{
    const char *rest = path_after(path, "quotas");
    struct kept_path kept = {NULL, path};

    if (!subject_has_path(subject, path, error))
        return false;
    if (rest)
        kept = (struct kept_path){EVERY_QUOTA, *rest ? path_after(rest, EVERY_QUOTA) : ""};
    for (uint32_t id = 0; rest && id < scenario->quota_count; id++) {
        const char *name = scenario->quotas[id].name, *key = path_after(rest, name);

        if (key && (!kept.key || strlen(key) < strlen(kept.key)))
            kept = (struct kept_path){name, key};
    }
    if (!kept.key)
        return error_input(error, "%s names no quota; write one such as quotas.%s.gpus", path,
                           scenario->quotas[ROOT_QUOTA].name);
    vec_push(&restrictions->kept, kept);
    return true;
}

/* SIZE_MAX if the export fails. */
static size_t count_refusals(const struct export_target *target, const struct subject *subject,
                             const struct scenario *scenario, bool *refused)
{
    struct export export = {.target = target};
    struct error error;
    bool ok = export_policy(&export, subject->source, &subject->options, &error);
    size_t count = ok ? export_refusal_count(&export) : SIZE_MAX;

    for (size_t i = 0; ok && refused && i < export.settings.count; i++) {
        const struct policy_setting *setting = &export.settings.items[i];
        uint32_t id = setting->owner && setting->refusal
                          ? scenario_find_quota(scenario, setting->owner)
                          : NO_ID;

        if (id != NO_ID)
            refused[id] = true;
    }
    export_free(&export);
    return count;
}

void restrictions_set_target(struct restrictions *restrictions, const struct subject *subject,
                             const struct export_target *target)
{
    bool has_changes = subject->options.variant || subject->options.setting_count > 0;
    size_t count = has_changes ? count_refusals(target, subject, NULL, NULL) : 0;

    restrictions->target = target;
    restrictions->given_refusals = count == SIZE_MAX ? 0 : count;
}

void restrictions_free(struct restrictions *restrictions)
{
    free(restrictions->kept.items);
}

/* Is one key the other, or a part of it? In `kept`, `*` stands for any one name. */
static bool keys_overlap(const char *kept, const char *key)
{
    while (*kept && *key) {
        size_t kept_length = strcspn(kept, "."), length = strcspn(key, ".");

        if (!path_after(kept, "*") &&
            (kept_length != length || strncasecmp(kept, key, length) != 0))
            return false;
        kept += kept_length + (kept[kept_length] == '.');
        key += length + (key[length] == '.');
    }
    return true;
}

/* A module's default can be set at the top and on a quota, and either setting can undo the other.
 */
bool restrictions_fix(const struct restrictions *restrictions, const char *quota, const char *key)
{
    for (size_t i = 0; i < restrictions->kept.count; i++) {
        struct kept_path kept = restrictions->kept.items[i];
        bool is_same_place =
            !kept.quota || !quota
                ? kept.quota == quota || (path_after(key, "modules") && *kept.key)
                : strcmp(kept.quota, EVERY_QUOTA) == 0 || strcmp(kept.quota, quota) == 0;

        if (is_same_place && keys_overlap(kept.key, key))
            return true;
    }
    return false;
}

bool restrictions_can_export(const struct restrictions *restrictions, const struct subject *subject,
                             const struct scenario *scenario, bool *refused)
{
    return !restrictions->target || count_refusals(restrictions->target, subject, scenario,
                                                   refused) <= restrictions->given_refusals;
}
