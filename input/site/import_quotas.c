/* The quota tree of an import. */
#include <string.h>

#include "input/cluster/quotas.h"
#include "input/derive/quotas.h"
#include "input/site/import.h"

struct draft *import_add_quota(struct import *import, struct site_quota quota)
{
    const char *id = quota.id ? quota.id : quota.name;
    const char *wanted = *quota.name ? quota.name : id;

    intern_add_text(&import->quota_ids, id);
    quota.id = arena_string(&import->arena, id);
    quota.name = intern_unique(&import->quota_names, wanted);
    quota.parent_id =
        quota.parent_id && *quota.parent_id ? arena_string(&import->arena, quota.parent_id) : NULL;
    quota.entry = draft_create(&import->arena);
    if (strcmp(quota.name, wanted) != 0)
        account_add(&import->account, ACCOUNT_APPROXIMATED, NULL,
                    "two quotas have the name %s, so the one with the id %s is called %s", wanted,
                    id, quota.name);
    draft_text(quota.entry, "name", quota.name);
    vec_push(&import->quotas, quota);
    return quota.entry;
}

const struct site_quota *import_find_quota(const struct import *import, const char *id)
{
    uint32_t index = id ? intern_find_text(&import->quota_ids, id) : NO_ID;

    return index == NO_ID ? NULL : &import->quotas.items[index];
}

static bool check_ancestors(struct import *import, const struct site_quota *quota,
                            struct error *error)
{
    /* Each level of the tree is two levels of YAML, and a quota's own keys need a few more. */
    enum { MOST_LEVELS = MAX_YAML_DEPTH / 2 - 4 };
    const struct site_quota *above = quota;

    for (int level = 0; above->parent_id; level++) {
        const struct site_quota *parent = import_find_quota(import, above->parent_id);

        if (!parent)
            return error_at(error, above->place,
                            "the parent of \"%s\", %s, is in none of the files; add the file that "
                            "has it%s",
                            above->name, above->parent_id, import_hint(import, ". To export it, "));
        if (parent == quota || level == MOST_LEVELS)
            return error_at(error, quota->place,
                            "the parents of \"%s\" form a cycle, or more than %d levels; correct "
                            "them, or export the quotas again",
                            quota->name, MOST_LEVELS);
        above = parent;
    }
    return true;
}

bool import_nest_quotas(struct import *import, struct error *error)
{
    struct draft *top = draft_list(import->scenario, "quotas");
    size_t top_count = 0;

    for (size_t i = 0; i < import->quotas.count; i++) {
        if (!check_ancestors(import, &import->quotas.items[i], error))
            return false;
        top_count += !import->quotas.items[i].parent_id;
    }
    /* The root that the loader puts above several quotas would clash with this name. */
    if (top_count > 1 && intern_find_text(&import->quota_names, DEFAULT_ROOT) != NO_ID) {
        struct draft *root = draft_map(top, NULL);

        draft_text(root, "name", intern_unique(&import->quota_names, DEFAULT_ROOT));
        top = draft_list(root, "children");
    }
    for (size_t i = 0; i < import->quotas.count; i++) {
        const struct site_quota *quota = &import->quotas.items[i];
        const struct site_quota *parent = import_find_quota(import, quota->parent_id);

        draft_append(parent ? draft_list(parent->entry, "children") : top, quota->entry);
    }
    return true;
}

/* The same tree as for a trace of no site. */
static bool write_teams(struct import *import, struct trace_survey *survey, int64_t reserved_mgpus,
                        struct error *error)
{
    char *text = NULL;
    size_t length;
    FILE *out = memory_stream(&text, &length);
    int64_t mgpus = 0;

    derive_write_quotas(survey, out);
    fclose(out);

    const struct yaml *quotas =
        yaml_get(yaml_read_value("--from", text, &import->arena, error), "quotas");
    free(text);
    if (!quotas ||
        !field_scaled(yaml_get(quotas->items, "gpus"), GPU_MGPUS, MAX_GPUS, &mgpus, error))
        return false;
    draft_gpus(draft_copy(import->scenario, "quotas", quotas)->first, "gpus",
               mgpus + reserved_mgpus);
    return true;
}

bool import_quotas_from_use(struct import *import, int64_t reserved_mgpus, struct error *error)
{
    const char *path;
    const struct yaml *entry = import_trace_entry(import, &path, error);
    struct trace_survey survey = {0};
    bool ok = entry && survey_take(&survey, path, entry, error) &&
              write_teams(import, &survey, reserved_mgpus, error);

    if (ok) {
        account_add(
            &import->account, ACCOUNT_WARNING, NULL,
            "no file holds the site's quotas, so each team gets one that covers its use for "
            "%d%% of the time, with no rules. Add the configuration%s",
            USUAL_PERCENT, import_hint(import, "; to export it, "));
    }
    survey_free(&survey);
    return ok;
}
