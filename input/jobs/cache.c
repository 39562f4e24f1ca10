#include "input/jobs/cache.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/zone.h"
#include "input/jobs/workloads.h"

/* The limits on the tables that no scenario uses. The most recent one is kept, however large it is.
 */
#define MAX_IDLE_TABLES 64
#define MAX_IDLE_JOBS 4000000

struct cache_slot {
    struct cache_slot *next; /* used less recently */
    char *key;
    uint64_t seed;
    struct job_store *store; /* NULL while a thread builds it */
    uint32_t users;
};

struct job_cache {
    pthread_mutex_t lock;
    pthread_cond_t built;
    struct cache_slot *slots;
    struct series_cache *series;
};

struct job_cache *job_cache_create(void)
{
    struct job_cache *cache = memory_zeroed(1, sizeof *cache);

    pthread_mutex_init(&cache->lock, NULL);
    pthread_cond_init(&cache->built, NULL);
    cache->series = series_cache_create();
    return cache;
}

static void drop(struct cache_slot **link)
{
    struct cache_slot *slot = *link;

    *link = slot->next;
    job_store_destroy(slot->store);
    free(slot->key);
    free(slot);
}

void job_cache_destroy(struct job_cache *cache)
{
    while (cache->slots)
        drop(&cache->slots);
    series_cache_destroy(cache->series);
    pthread_cond_destroy(&cache->built);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

static void write_names(FILE *out, const struct intern *names)
{
    for (size_t i = 0; i < names->keys.count; i++)
        fprintf(out, "%zu:%s", names->keys.items[i].length, names->keys.items[i].bytes);
    fputc('\n', out);
}

/* The time limit of a job that is carried over is shortened in the table, and it may be a default.
 */
static void write_time_limits(FILE *out, const struct scenario *scenario,
                              const struct modules *modules)
{
    if (!job_keys_have(modules->given, JOB_MAX_RUNTIME))
        return;
    for (size_t i = 0; i < (size_t)scenario->quota_count * MODULE_COUNT; i++)
        fprintf(out, "%" PRId64 " ", job_values_or(modules->defaults[i], JOB_MAX_RUNTIME, 0));
}

/* A text that has everything that a table depends on, except the seed. */
static char *make_key(const struct load *load, const struct modules *modules, const char *changes)
{
    const struct scenario *scenario = load->scenario;
    char *key = NULL;
    size_t length;
    FILE *out = memory_stream(&key, &length);

    fprintf(out, "%s %d %" PRId64 " %" PRId64 "\n%s", zone_name(scenario->zone), load->has_start,
            scenario->start_unix_s, scenario->duration_s, changes);
    fprintf(out, "%" PRIx64 " %" PRIx64 "\n", job_keys_counted(load), modules->given & HOST_KEYS);
    write_time_limits(out, scenario, modules);
    write_names(out, &load->pool_names);
    write_names(out, &load->quota_names);
    for (uint32_t quota = 0; modules->table_defaults.count && quota < scenario->quota_count;
         quota++)
        fprintf(out, "%u ", scenario->quotas[quota].parent);
    for (size_t i = 0; i < modules->table_defaults.count; i++) {
        struct table_default setting = modules->table_defaults.items[i];
        char *value = yaml_write(setting.node);

        fprintf(out, "%u %d %d %s\n", setting.quota, setting.module, setting.key, value);
        free(value);
    }
    fclose(out);
    return key;
}

static struct cache_slot *find(const struct job_cache *cache, const char *key, uint64_t seed)
{
    for (struct cache_slot *slot = cache->slots; slot; slot = slot->next) {
        const struct job_store *store = slot->store;

        if (!(store && store->has_refused_request) &&
            (slot->seed == seed || (store && !store->uses_seed)) && strcmp(slot->key, key) == 0)
            return slot;
    }
    return NULL;
}

/* A slot that has its table, or else an empty one for the caller to fill. It takes over `key`. */
static struct cache_slot *claim(struct job_cache *cache, char *key, uint64_t seed)
{
    struct cache_slot *slot;

    pthread_mutex_lock(&cache->lock);
    while ((slot = find(cache, key, seed)) && !slot->store)
        pthread_cond_wait(&cache->built, &cache->lock);
    if (slot) {
        free(key);
    } else {
        slot = memory_zeroed(1, sizeof *slot);
        *slot = (struct cache_slot){.next = cache->slots, .key = key, .seed = seed};
        cache->slots = slot;
    }
    slot->users++;
    pthread_mutex_unlock(&cache->lock);
    return slot;
}

/* If the table could not be built, its slot is removed. Each thread that waited for it then tries
 * itself, and gets the error. */
static void fill(struct job_cache *cache, struct cache_slot *slot, struct job_store *store)
{
    struct cache_slot **link = &cache->slots;

    pthread_mutex_lock(&cache->lock);
    slot->store = store;
    while (*link != slot)
        link = &(*link)->next;
    if (!store)
        drop(link);
    pthread_cond_broadcast(&cache->built);
    pthread_mutex_unlock(&cache->lock);
}

static void hand_over(const struct job_store *store, struct load *load)
{
    load->scenario->table = store->table;
    load->scenario->start_unix_s = store->start_unix_s;
    load->scenario->has_trace = store->has_trace;
    load->has_start = true;
    for (size_t i = 0; i < store->notes.count; i++)
        vec_push(&load->notes, store->notes.items[i]);
}

const struct job_store *job_cache_take(struct job_cache *cache, struct load *load,
                                       const struct modules *modules, const struct yaml *workloads,
                                       const char *changes, struct error *error)
{
    struct cache_slot *slot = claim(cache, make_key(load, modules, changes), load->scenario->seed);
    struct job_store *store = slot->store;

    if (!store) {
        store = workloads_read(load, modules, cache->series, workloads, error);
        fill(cache, slot, store);
    }
    if (store)
        hand_over(store, load);
    return store;
}

static void drop_stale(struct job_cache *cache)
{
    size_t idle_tables = 0, idle_jobs = 0;

    for (struct cache_slot **link = &cache->slots; *link;) {
        const struct cache_slot *slot = *link;

        if (slot->store && slot->users == 0) {
            idle_tables++;
            idle_jobs += slot->store->table.count;
        }
        if (slot->users == 0 && idle_tables > 1 &&
            (idle_tables > MAX_IDLE_TABLES || idle_jobs > MAX_IDLE_JOBS))
            drop(link);
        else
            link = &(*link)->next;
    }
}

void job_cache_release(struct job_cache *cache, const struct job_table *table)
{
    struct cache_slot **link = &cache->slots;

    pthread_mutex_lock(&cache->lock);
    while (*link && !((*link)->store && (*link)->store->table.jobs == table->jobs))
        link = &(*link)->next;
    if (*link) {
        struct cache_slot *slot = *link;

        slot->users--;
        *link = slot->next;
        slot->next = cache->slots;
        cache->slots = slot;
        drop_stale(cache);
    }
    pthread_mutex_unlock(&cache->lock);
}
