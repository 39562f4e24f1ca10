/* A file of Run:ai's answers: alone, in a list, or inside whatever wraps them. */
#include <string.h>

#include "input/series/holders/runai.h"

static void note_failure(struct holders *holders, json_t *json)
{
    enum { FIRST_HTTP_ERROR = 400 };
    double code = json_number_value(json_object_get(json, "code"));

    if (code >= FIRST_HTTP_ERROR && json_object_get(json, "message"))
        note_list_add(&holders->notes, true,
                      "%s: one of its answers is Run:ai's error %g, so its holder is missing; "
                      "repeat that request",
                      basename(holders->path), code);
}

/* The REST API answers with a measurement that has no list of values, if it could not get them. */
static void note_missing_values(struct holders *holders, json_t *all)
{
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *measurement = json_array_get(all, i);
        const char *type = json_string_value(json_object_get(measurement, "type"));

        if (type && strstr(type, "GPU") &&
            !json_is_array(json_member(measurement, WORDS("values", "points", "data"))))
            note_list_add(&holders->notes, true,
                          "%s: the data is partial, since an answer has no values for %.60s; "
                          "repeat that request",
                          basename(holders->path), type);
    }
}

/* What the answers of one file have under a key. */
struct key_census {
    const json_t *first;
    bool varies, has_null;
};

static void count_values(json_t *json, const char *const *keys, struct key_census *census)
{
    const json_t *value = json_member(json, keys);

    if (value) {
        census->first = census->first ? census->first : value;
        census->varies |= !json_equal(census->first, value);
        census->has_null |= json_is_null(value);
        return;
    }
    if (json_member(json, WORDS("series", "measurements")))
        return;
    for (size_t i = 0; i < json_array_size(json); i++)
        count_values(json_array_get(json, i), keys, census);
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        count_values(json_object_iter_value(at), keys, census);
}

/* Do the answers differ in a key? A null node pool stands for all pools, so its answer includes the
 * others, and the key then does not separate holders. */
static bool tells_apart(json_t *documents, const char *const *keys)
{
    struct key_census census = {0};

    count_values(documents, keys, &census);
    return census.varies && !census.has_null;
}

static const char *const id_keys[] = {"orgId", "workloadId", NULL};
static const char *const pool_keys[] = {"nodePool", NULL};

struct answer_file {
    struct holders *holders;
    bool has_several_ids, has_several_pools;
};

static bool read_answer(const struct answer_file *file, json_t *json, json_t *all, const char *name,
                        struct error *error)
{
    struct json_buffer id_buffer, pool_buffer;
    const char *id = json_as_text(json_member(json, id_keys), &id_buffer);
    const char *pool = json_as_text(json_member(json, pool_keys), &pool_buffer);
    struct error in_pool = {0};

    if (!name && *id && file->has_several_ids)
        name = id;
    if (name && *pool && file->has_several_pools) {
        error_append(&in_pool, "%s/%s", name, pool);
        name = in_pool.text;
    }
    return runai_read_answer(file->holders, name, all, error);
}

/* Read every answer in `json`. One that has no name of its own takes `name`, which may be NULL. */
static bool read_within(const struct answer_file *file, json_t *json, const char *name,
                        struct error *error)
{
    json_t *own_name = json_member(
        json, WORDS("orgName", "workloadName", "projectName", "departmentName", "holder", "name"));
    json_t *all = json_member(json, WORDS("series", "measurements"));
    struct json_buffer buffer;

    if (own_name && *json_as_text(own_name, &buffer))
        name = json_as_text(own_name, &buffer);
    note_missing_values(file->holders, all);
    all = all ? all : json;
    if (runai_has_points(all) || (own_name && all != json))
        return read_answer(file, json, all, name, error);
    note_failure(file->holders, json);
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!read_within(file, json_array_get(json, i), name, error))
            return false;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        json_t *member = json_object_iter_value(at);
        const char *key = json_object_iter_key(at);
        bool is_keyed = json_is_object(member) && !heading_is_any(key, WORDS("data", "result"));

        if (!read_within(file, member, is_keyed ? key : name, error))
            return false;
    }
    return true;
}

static bool settle_scope(struct holders *holders, uint32_t id, struct error *error)
{
    struct holder_tracks *holder = &holders->tracks.items[id];
    struct track *total = &holder->of[QUANTITY_TOTAL];
    const char *name = holders->names.keys.items[id].bytes;

    if (holder->scope == HOLDER_SCOPE_OWN) {
        free(total->items);
        *total = (struct track){0};
    }
    if (total->count > 0 || holder->scope < HOLDER_SCOPE_EITHER)
        return true;
    if (holder->scope == HOLDER_SCOPE_CLUSTER)
        return error_at(error, (struct place){.file = holders->path},
                        "allocatedGpu of \"%s\" is cluster-wide, so its utilization is over all "
                        "GPUs; export totalGpu with it",
                        name);
    note_list_add(
        &holders->notes, true,
        "%s: ALLOCATED_GPU with no TOTAL_GPU is read as a workload's, whose utilization "
        "is over the GPUs that it holds. For a cluster or a node pool, export TOTAL_GPU too",
        basename(holders->path));
    return true;
}

bool holders_read_json(struct holders *holders, struct text_file *file, struct error *error)
{
    json_t *documents = json_file_read(file, holders->path, error);
    struct answer_file answers = {holders, tells_apart(documents, id_keys),
                                  tells_apart(documents, pool_keys)};
    bool is_read = documents && read_within(&answers, documents, NULL, error);

    json_note_partial(documents, holders->path, &holders->notes);
    json_decref(documents);
    holders_name_unnamed(holders);
    for (uint32_t id = 0; is_read && id < holders->tracks.count; id++)
        is_read = settle_scope(holders, id, error);
    if (!is_read || holders->tracks.count > 0)
        return is_read;
    (void)error_at(error, (struct place){.file = holders->path},
                   "this JSON has no \"series\" with gpuAllocation and gpuUtilization; "
                   "export those from Run:ai, or give a table");
    for (size_t i = 0; i < holders->notes.notes.count; i++)
        error_append(error, ". %s", holders->notes.notes.items[i].text);
    return false;
}
