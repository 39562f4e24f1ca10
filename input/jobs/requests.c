#include "input/jobs/requests.h"

#include <string.h>

#include "model/quota.h"

#define REST_KEYS ((KEY_BIT(SHARED_KEY_COUNT) - 1) & ~KEY_BIT(JOB_QUOTA))

/* Returns the length in bytes. */
static size_t pack_rest(const struct job_values *values, int64_t words[SHARED_KEY_COUNT])
{
    size_t count = 0;

    words[count++] = (int64_t)(values->given & REST_KEYS);
    for (job_keys left = values->given & REST_KEYS; left; left &= left - 1)
        words[count++] = values->of[job_keys_first(left)];
    return count * sizeof *words;
}

static uint32_t quota_of(const struct job_values *values)
{
    return (uint32_t)job_values_or(values, JOB_QUOTA, ROOT_QUOTA);
}

/* The slot that has the request, or else the empty slot where it belongs. */
static inline uint32_t *find_slot(const struct requests *requests, struct job_request request)
{
    uint64_t both = (uint64_t)request.rest * MAX_QUOTAS + request.quota;

    for (size_t at = both * HASH_MULTIPLIER >> 32;; at++) {
        uint32_t *slot = &requests->slots[at & (requests->slot_count - 1)];

        if (*slot == 0 || memcmp(&requests->list.items[*slot - 1], &request, sizeof request) == 0)
            return slot;
    }
}

static struct recent_rest *recent_rest(struct requests *requests, const struct job_values *values)
{
    uint64_t hash = 0;

    for (job_keys left = values->given & REST_KEYS; left; left &= left - 1)
        hash = (hash + (uint64_t)values->of[job_keys_first(left)]) * HASH_MULTIPLIER;
    return &requests->recent[hash >> (64 - RECENT_REST_BITS)];
}

static bool has_rest(const struct job_values *values, const int64_t *words)
{
    if ((job_keys)*words != (values->given & REST_KEYS))
        return false;
    for (job_keys left = values->given & REST_KEYS; left; left &= left - 1)
        if (*++words != values->of[job_keys_first(left)])
            return false;
    return true;
}

OUT_OF_LINE static bool recall_rest(const struct requests *requests,
                                    const struct job_values *values, struct recent_rest *recent)
{
    int64_t words[SHARED_KEY_COUNT];
    uint32_t id = intern_find(&requests->rests, words, pack_rest(values, words));

    if (id != NO_ID)
        *recent = (struct recent_rest){(const void *)requests->rests.keys.items[id].bytes, id};
    return id != NO_ID;
}

uint32_t requests_find(struct requests *requests, const struct job_values *values)
{
    struct recent_rest *recent = recent_rest(requests, values);

    if (!(recent->words && has_rest(values, recent->words)) &&
        !recall_rest(requests, values, recent))
        return NO_ID;
    return *find_slot(requests, (struct job_request){quota_of(values), recent->id}) - 1;
}

static void grow(struct requests *requests)
{
    free(requests->slots);
    requests->slot_count = requests->slot_count ? requests->slot_count * 2 : 32;
    requests->slots = memory_zeroed(requests->slot_count, sizeof *requests->slots);
    for (uint32_t id = 0; id < requests->list.count; id++)
        *find_slot(requests, requests->list.items[id]) = id + 1;
}

uint32_t requests_add(struct requests *requests, const struct job_values *values,
                      struct place place)
{
    int64_t words[SHARED_KEY_COUNT];
    struct job_request request = {quota_of(values),
                                  intern_add(&requests->rests, words, pack_rest(values, words))};
    uint32_t id = (uint32_t)requests->list.count;

    if (requests->list.count * 2 >= requests->slot_count)
        grow(requests);
    *find_slot(requests, request) = id + 1;
    vec_push(&requests->list, request);
    if (place.file)
        place.file = intern_copy(&requests->files, place.file);
    vec_push(&requests->places, place);
    return id;
}

void requests_get(const struct requests *requests, uint32_t id, struct job_values *values)
{
    struct job_request request = requests->list.items[id];
    const int64_t *word = (const void *)requests->rests.keys.items[request.rest].bytes;

    *values = job_values_unpack((struct packed_values){(job_keys)*word, word + 1});
    job_values_set(values, JOB_QUOTA, request.quota);
}

void requests_free(struct requests *requests)
{
    free(requests->list.items);
    free(requests->places.items);
    intern_free(&requests->rests);
    free(requests->slots);
    intern_free(&requests->files);
}
