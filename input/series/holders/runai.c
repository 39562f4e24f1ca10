#include "input/series/holders/runai.h"

#include <string.h>

#include "input/series/reading.h"

/* Of each quantity, the first name that an answer has is read. */
static const char *const *const series_names[QUANTITY_COUNT] = {
    [QUANTITY_HELD] = WORDS("gpuAllocation", "allocatedGpu"),
    [QUANTITY_TOTAL] = WORDS("totalGpu"),
    [QUANTITY_GPU] = WORDS("gpuUtilization", "avgGpuUtilization", "gpuUtilizationPerGpu"),
    [QUANTITY_MEMORY] =
        WORDS("gpuMemoryUtilization", "avgGpuMemoryUtilization", "gpuMemoryUtilizationPerGpu"),
};

/* Only a cluster or a node pool has these. */
static const char *const *const cluster_series =
    WORDS("totalGpu", "totalGpuNodes", "unallocatedGpu", "gpuQuota", "cpuUtilization",
          "avgWorkloadWaitTime", "gpuUtilizationDistribution");

struct measurement {
    json_t *points;
    json_t *groups; /* its groups and labels, as one object */
};
typedef VEC(struct measurement) measurement_list;

struct runai_answer {
    struct holders *holders;
    const char *name; /* or NULL */
    measurement_list of[QUANTITY_COUNT];
    json_t *holder_keys; /* the groups that tell its holders apart; borrowed, or NULL */
};

static json_t *groups_of(json_t *series)
{
    json_t *all = json_object(), *groups = json_object_get(series, "groups");

    json_object_update(all, json_object_get(series, "labels"));
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *group = json_array_get(groups, i);
        const char *key = json_string_value(json_object_get(group, "key"));

        json_object_set(all, key ? key : "", json_object_get(group, "value"));
    }
    return all;
}

/* Series are members of an object, or else are listed, each with its name and its points. Returns
 * the name that was found, or NULL. `found` may be NULL.
 */
static const char *find_series(json_t *all, const char *const *names, measurement_list *found)
{
    for (; *names; names++) {
        json_t *member = json_member(all, WORDS(*names));
        bool is_found = member;

        if (member && found)
            vec_push(found, (struct measurement){member, json_object()});
        for (size_t i = 0; i < json_array_size(all); i++) {
            json_t *series = json_array_get(all, i);
            const char *type =
                json_string_value(json_member(series, WORDS("type", "name", "metric")));
            json_t *points = json_member(series, WORDS("values", "points", "data"));

            if (!type || !heading_is(type, *names) || !points)
                continue;
            is_found = true;
            if (found)
                vec_push(found, (struct measurement){points, groups_of(series)});
        }
        if (is_found)
            return *names;
    }
    return NULL;
}

static bool add_point(struct holders *holders, json_t *json, enum quantity quantity,
                      struct track *track, struct error *error)
{
    bool is_pair = json_is_array(json);
    json_t *time = is_pair ? json_array_get(json, 0) : json_member(json, WORDS("t", "timestamp"));
    json_t *value = is_pair ? json_array_get(json, 1) : json_member(json, WORDS("v", "value"));
    struct json_buffer buffer;
    struct moment moment;
    int64_t mgpus = 0;
    int32_t ppm = 0;

    if (!time || !value)
        return error_input(error, "write it as {\"t\": TIME, \"v\": NUMBER}");
    /* The API allows a point with no time. */
    if (json_is_null(time))
        return true;
    if (!json_as_moment(time, holders->spelling, &moment, error) ||
        !time_kind_accept(&holders->time_kind, moment, error))
        return false;

    const char *text = json_as_text(value, &buffer);
    if (quantity < QUANTITY_GPU ? !holders_parse_gpus(text, &mgpus, error)
                                : !reading_parse(text, PERCENT_PPM, &ppm, error))
        return false;
    vec_push(track, (struct point){moment.at_s, quantity < QUANTITY_GPU ? mgpus : ppm});
    return true;
}

static bool add_points(struct holders *holders, const char *name, json_t *points,
                       enum quantity quantity, struct track *track, struct error *error)
{
    struct place place = {.file = holders->path};

    name = *name ? name : WHOLE_CLUSTER;
    if (!json_is_array(points) && !json_is_null(points))
        return error_at(error, place,
                        "%s of \"%s\" is no list; write [{\"t\": TIME, \"v\": NUMBER}]",
                        series_names[quantity][0], name);
    for (size_t i = 0; i < json_array_size(points); i++)
        if (!add_point(holders, json_array_get(points, i), quantity, track, error))
            return error_at(error, place, "%s of \"%s\", point %zu: %s", series_names[quantity][0],
                            name, i + 1, error->text);
    return true;
}

/* The answer's name, and the value of each group that tells holders apart, with "/" between. A
 * label `gpu` only says which of a holder's GPUs is meant.
 */
static void name_holder(const struct runai_answer *answer, json_t *groups, struct error *name)
{
    json_t *keys = answer->holder_keys;
    struct json_buffer buffer;

    error_append(name, "%s", answer->name ? answer->name : "");
    for (void *at = json_object_iter(keys); at; at = json_object_iter_next(keys, at)) {
        const char *key = json_object_iter_key(at);
        const char *value = json_as_text(json_object_get(groups, key), &buffer);

        if (*value && !value_is_word(key, "gpu"))
            error_append(name, "%s%s", *name->text ? "/" : "", value);
    }
}

/* Add up the GPUs of a holder's parts at each time, or average their percentages. */
static void combine(struct track *track, enum quantity quantity)
{
    size_t kept = 0;

    track_sort(track);
    for (size_t first = 0, end = 0; first < track->count; first = end) {
        int64_t at_s = track->items[first].at_s, total = 0, count = 0;

        for (; end < track->count && track->items[end].at_s == at_s; end++) {
            total += max64(track->items[end].value, 0);
            count += track->items[end].value != NO_READING;
        }
        if (count > 0)
            track->items[kept++] =
                (struct point){at_s, quantity < QUANTITY_GPU ? total : (total + count / 2) / count};
    }
    track->count = kept;
}

/* Is it one of several measurements of its holder, such as that of one GPU? */
static bool is_part(const struct runai_answer *answer, json_t *groups)
{
    for (void *at = json_object_iter(groups); at; at = json_object_iter_next(groups, at))
        if (value_is_word(json_object_iter_key(at), "gpu") ||
            !json_object_get(answer->holder_keys, json_object_iter_key(at)))
            return true;
    return false;
}

static bool is_repeat(const measurement_list *list, const struct measurement *own)
{
    for (const struct measurement *other = list->items; other < own; other++)
        if (json_equal(own->groups, other->groups) && json_equal(own->points, other->points))
            return true;
    return false;
}

static bool read_quantity(const struct runai_answer *answer, enum quantity quantity,
                          struct holders *parts, struct error *error)
{
    const measurement_list *list = &answer->of[quantity];
    bool has_groups = false, has_parts = false;

    for (size_t i = 0; i < list->count; i++) {
        has_groups |= json_object_size(list->items[i].groups) > 0;
        has_parts |= is_part(answer, list->items[i].groups);
    }
    for (size_t i = 0; i < list->count; i++) {
        struct error name = {0};

        /* A measurement with no groups, beside others that have some, is their total. */
        if ((has_groups && json_object_size(list->items[i].groups) == 0) ||
            (has_parts && is_repeat(list, &list->items[i])))
            continue;
        name_holder(answer, list->items[i].groups, &name);
        if (!add_points(answer->holders, name.text, list->items[i].points, quantity,
                        &holders_find(parts, name.text)->of[quantity], error))
            return false;
    }
    for (size_t i = 0; has_parts && i < parts->tracks.count; i++)
        combine(&parts->tracks.items[i].of[quantity], quantity);
    return true;
}

/* The groups of the utilization are the holders. An allocation in finer groups is added up. */
static json_t *find_holder_keys(const struct runai_answer *answer)
{
    const measurement_list *list =
        &answer->of[answer->of[QUANTITY_GPU].count > 0 ? QUANTITY_GPU : QUANTITY_HELD];

    list = list->count > 0 ? list : &answer->of[QUANTITY_TOTAL];
    for (size_t i = 0; i < list->count; i++)
        if (json_object_size(list->items[i].groups) > 0)
            return list->items[i].groups;
    return NULL;
}

/* A cluster's `allocatedGpu` comes with a utilization over all its GPUs. A workload's has the same
 * name, but no total, and a utilization over the GPUs that it holds.
 */
static enum holder_scope scope_of(const struct runai_answer *answer, json_t *all)
{
    const char *held = find_series(all, series_names[QUANTITY_HELD], NULL);

    if (!held)
        return HOLDER_SCOPE_UNSAID;
    if (strcmp(held, "gpuAllocation") == 0)
        return HOLDER_SCOPE_OWN;
    if (find_series(all, cluster_series, NULL) || answer->holder_keys ||
        (json_is_object(all) && !answer->name))
        return HOLDER_SCOPE_CLUSTER;
    return HOLDER_SCOPE_EITHER;
}

/* The REST API divides whatever time is asked for into a number of samples, so each of its answers
 * has a step of its own.
 */
static int64_t step_of(struct holders *parts)
{
    struct track *held = memory_zeroed(parts->tracks.count, sizeof *held);

    for (size_t i = 0; i < parts->tracks.count; i++) {
        held[i] = parts->tracks.items[i].of[QUANTITY_HELD];
        track_sort(&held[i]);
    }
    int64_t step_s = tracks_median_step_s(held, parts->tracks.count);
    free(held);
    return step_s;
}

bool runai_read_answer(struct holders *holders, const char *name, json_t *all, struct error *error)
{
    struct runai_answer answer = {holders, .name = name};
    struct holders parts = {0};
    bool is_read = true;

    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        find_series(all, series_names[quantity], &answer.of[quantity]);
    answer.holder_keys = find_holder_keys(&answer);
    for (enum quantity quantity = 0; is_read && quantity < QUANTITY_COUNT; quantity++)
        is_read = read_quantity(&answer, quantity, &parts, error);
    if (name && parts.tracks.count == 0)
        holders_find(&parts, name);

    enum holder_scope scope = scope_of(&answer, all);
    int64_t step_s = json_is_array(all) ? step_of(&parts) : 0;
    for (size_t i = 0; is_read && i < parts.tracks.count; i++) {
        parts.tracks.items[i].scope = scope;
        parts.tracks.items[i].step_s = step_s;
        if (name)
            holders_add(holders, parts.names.keys.items[i].bytes, &parts.tracks.items[i]);
        else
            holders_add_unnamed(holders, parts.names.keys.items[i].bytes, &parts.tracks.items[i]);
    }
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        for (size_t i = 0; i < answer.of[quantity].count; i++)
            json_decref(answer.of[quantity].items[i].groups);
        free(answer.of[quantity].items);
    }
    holders_free(&parts);
    return is_read;
}

bool runai_has_points(json_t *all)
{
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        if (json_is_array(all) ? find_series(all, series_names[quantity], NULL) != NULL
                               : json_is_array(json_member(all, series_names[quantity])))
            return true;
    return false;
}
