#include "input/jobs/series_cache.h"

#include <pthread.h>
#include <string.h>

#include "base/zone.h"

struct series_cache {
    pthread_mutex_t lock;
    struct intern keys;
    VEC(struct series_set *) sets; /* by key; NULL where reading failed */
};

struct series_cache *series_cache_create(void)
{
    struct series_cache *cache = memory_zeroed(1, sizeof *cache);

    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void series_cache_destroy(struct series_cache *cache)
{
    for (size_t i = 0; i < cache->sets.count; i++)
        series_set_destroy(cache->sets.items[i]);
    free(cache->sets.items);
    intern_free(&cache->keys);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

/* The mapping less its `series`. */
static const struct yaml *for_all_series(const struct yaml *map, struct arena *arena)
{
    struct yaml *all = arena_copy(arena, map, 1, sizeof *map);
    struct yaml *items = arena_alloc(arena, map->count, sizeof *items);

    all->items = items;
    all->count = 0;
    for (uint32_t i = 0; i < map->count; i++)
        if (strcmp(map->items[i].key, "series") != 0)
            items[all->count++] = map->items[i];
    return all;
}

static const struct series_set *find_or_read(struct series_cache *cache, const struct load *load,
                                             const char *path, const struct yaml *map,
                                             struct error *error)
{
    struct scenario *scenario = load->scenario;
    const char *written = yaml_write_in(&scenario->arena, map);
    const char *key = arena_printf(&scenario->arena, "%s %s", zone_name(scenario->zone), written);
    uint32_t id = intern_add_text(&cache->keys, key);

    if (id == cache->sets.count)
        vec_push(&cache->sets, NULL);
    if (!cache->sets.items[id])
        cache->sets.items[id] = series_set_read_for(load->path, path, map, scenario->zone, error);
    return cache->sets.items[id];
}

const struct series_set *series_cache_get(struct series_cache *cache, struct load *load,
                                          const struct yaml *map, struct error *error)
{
    const struct yaml *file = field_required(map, "file", "utilization.csv", error);
    struct scenario *scenario = load->scenario;
    const char *path = NULL;

    if (!file || !load_paths(load, file, &path, error))
        return NULL;

    pthread_mutex_lock(&cache->lock);
    const struct series_set *set =
        find_or_read(cache, load, path, for_all_series(map, &scenario->arena), error);
    /* A fault in the rows of another series is no fault of an entry that names its own. */
    if (!set && yaml_get(map, "series"))
        set = find_or_read(cache, load, path, map, &(struct error){0});
    pthread_mutex_unlock(&cache->lock);
    return set;
}
