#include "input/override.h"

#include <string.h>

#include "base/suggest.h"
#include "input/cluster/pools.h"
#include "input/cluster/quotas.h"
#include "input/edit.h"

/* The quotas, pools or workloads that a path selects. */
struct chosen {
    const char *name; /* of those to change; NULL for all */
    const char *rest; /* of the path, after that */
};

typedef VEC(const char *) name_list;

static const char *name_of(const struct yaml *entry)
{
    const struct yaml *name = yaml_get(entry, "name");

    return name && name->kind == YAML_SCALAR ? name->text : NULL;
}

static void collect_names(const struct yaml *list, name_list *names)
{
    struct yaml_items entries = yaml_as_list(list);

    for (uint32_t i = 0; i < entries.count; i++) {
        if (name_of(&entries.items[i]))
            vec_push(names, name_of(&entries.items[i]));
        collect_names(yaml_get(&entries.items[i], "children"), names);
    }
}

static void make_list(const struct edit *edit, struct yaml *node)
{
    struct yaml only = *node;

    if (only.kind == YAML_LIST)
        return;
    *node = edit_make_node(edit, node->key, YAML_LIST);
    if (!yaml_is_null(&only))
        edit_add(edit, node, only);
}

/* `*` selects the entries that the file has, and so never a default root that spell_out added. */
static bool is_chosen(const struct chosen *chosen, const struct yaml *entry)
{
    if (chosen->name)
        return name_of(entry) && strcmp(name_of(entry), chosen->name) == 0;
    return !quotas_is_default_root(entry);
}

/* A root with no `gpus` has all of every pool, and keeps the others when one pool's size is set. */
static bool set_entry(struct edit *edit, struct yaml *entry, const char *path)
{
    struct yaml_items tops = yaml_as_list(yaml_get(edit->top, "quotas"));
    const char *pool = path_after(path, "gpus");

    if (tops.count == 1 && tops.items == entry && pool && pool[0] && !yaml_get(entry, "gpus") &&
        yaml_as_list(yaml_get(edit->top, "pools")).count > 0)
        edit_value(edit, entry, "gpus")->text = "100%";
    return edit_set(edit, entry, path);
}

static bool set_entries(struct edit *edit, const struct chosen *chosen, struct yaml *list)
{
    bool is_quota = edit->is_in_quota;

    make_list(edit, list);
    struct yaml *entries = edit_items(edit, list);

    for (struct yaml *entry = entries; entry < entries + list->count; entry++) {
        if (yaml_get(entry, "children") &&
            !set_entries(edit, chosen, edit_value(edit, entry, "children")))
            return false;
        if (is_chosen(chosen, entry) && !set_entry(edit, entry, chosen->rest))
            return false;
        edit->is_in_quota = is_quota;
    }
    return true;
}

/* Write out the root or the pool that the file leaves implied, if the path names it, and give that
 * name; else NULL.
 */
static const char *spell_out(struct edit *edit, struct yaml *list, const char *path)
{
    if (edit->is_in_quota && list->count != 1 && path_after(path, DEFAULT_ROOT)) {
        *list = *quotas_default_root(list, edit->arena);
        return DEFAULT_ROOT;
    }
    if (strcmp(list->key, "pools") == 0 && list->count == 0 && path_after(path, DEFAULT_POOL)) {
        *list = edit_make_node(edit, list->key, YAML_MAP);
        edit_value(edit, list, "name")->text = DEFAULT_POOL;
        return DEFAULT_POOL;
    }
    return NULL;
}

static bool refuse_name(struct edit *edit, const char *kind, const char *path,
                        const name_list *names)
{
    const char *name = edit_first_part(edit, path);

    edit_refuse(edit, "none of the %s is named \"%s\"", kind, name);
    if (names->count > 0)
        return suggest_in_error(edit->error, name, names->items, names->count);
    error_append(edit->error, "; give one a name, or write * for all of them");
    return false;
}

static bool set_by_name(struct edit *edit, struct yaml *list, const char *path,
                        const name_list *names)
{
    const char *name = NULL;
    int64_t index;

    make_list(edit, list);
    for (size_t i = 0; i < names->count; i++)
        if (path_after(path, names->items[i]) && (!name || strlen(names->items[i]) > strlen(name)))
            name = names->items[i];
    if (!name)
        name = spell_out(edit, list, path);
    if (!name && !edit->is_in_quota && edit_find_index(edit, list, path, &index))
        return edit_set(edit, list, path);
    if (!name && list->count == 0)
        return edit_refuse(edit, "the scenario lists no %s, so the path names nothing", list->key);

    struct chosen chosen = {name, path_after(path, name ? name : "*")};
    return chosen.rest ? set_entries(edit, &chosen, list)
                       : refuse_name(edit, list->key, path, names);
}

void quota_index_free(struct quota_index *index)
{
    intern_free(&index->names);
    free(index->entries.items);
    *index = (struct quota_index){0};
}

/* The lists are copied here, so pointers to their entries stay valid until a list is replaced. */
static void index_quotas(struct edit *edit, struct yaml *list, struct quota_index *index)
{
    make_list(edit, list);
    struct yaml *entries = edit_items(edit, list);

    for (struct yaml *entry = entries; entry < entries + list->count; entry++) {
        const char *name = name_of(entry);

        if (name && intern_add_text(&index->names, name) == index->entries.count)
            vec_push(&index->entries, entry);
        else if (name)
            index->has_repeats = true;
        if (yaml_get(entry, "children"))
            index_quotas(edit, edit_value(edit, entry, "children"), index);
    }
}

/* The quota whose name is the longest that begins `*path`, which moves on to what follows the name.
 * NULL if there is none, or if the change could rename or replace quotas. */
static struct yaml *find_indexed(struct edit *edit, struct yaml *top, const char **path,
                                 struct quota_index *index)
{
    if (!index->is_built && yaml_get(top, "quotas"))
        index_quotas(edit, edit_value(edit, top, "quotas"), index);
    index->is_built = true;
    for (size_t length = strlen(*path); length > 0 && !index->has_repeats; length--) {
        const char *rest = *path + length;
        uint32_t id = *rest == '.' || !*rest ? intern_find(&index->names, *path, length) : NO_ID;

        if (id == NO_ID)
            continue;
        if (!*rest || path_after(rest + 1, "name") || path_after(rest + 1, "children"))
            return NULL;
        *path = rest + 1;
        return index->entries.items[id];
    }
    return NULL;
}

static bool check_path(struct edit *edit, const char *path)
{
    int dots = 0;

    for (const char *at = path; *at; at++)
        dots += *at == '.';
    if (dots >= MAX_YAML_DEPTH)
        return edit_refuse(edit, "the path is more than %d levels deep; shorten it",
                           MAX_YAML_DEPTH);
    if (!path[0] || path[0] == '.' || path[strlen(path) - 1] == '.')
        return edit_refuse(edit, "\"%s\" is not a path; write one such as quotas.vision.gpus",
                           path);
    return !path_after(path, "variants") ||
           edit_refuse(edit, "a change cannot alter `variants`; give the path that it should set");
}

bool override_apply(struct yaml *top, const struct yaml *value, struct quota_index *index,
                    struct arena *arena, struct error *error)
{
    static const char *const named_lists[] = {"quotas", "pools", "workloads"};
    struct edit edit = {.top = top, .value = value, .arena = arena, .error = error};
    const char *path = value->key;

    if (!check_path(&edit, path))
        return false;

    const char *in_quota = path_after(path, "quotas");
    edit.is_in_quota = in_quota && in_quota[0];

    struct yaml *quota = edit.is_in_quota ? find_indexed(&edit, top, &in_quota, index) : NULL;
    if (quota)
        return set_entry(&edit, quota, in_quota);
    if (in_quota)
        quota_index_free(index);
    for (size_t i = 0; i < COUNT_OF(named_lists); i++) {
        const char *rest = path_after(path, named_lists[i]);
        name_list names = {0};

        if (!rest || !rest[0])
            continue;
        collect_names(yaml_get(top, named_lists[i]), &names);

        bool ok = set_by_name(&edit, edit_value(&edit, top, named_lists[i]), rest, &names);
        free(names.items);
        return ok;
    }
    return edit_set(&edit, top, path);
}
