#include "input/trace/reader/tres.h"

#include <stdio.h>
#include <strings.h>

#include "base/memory.h"
#include "base/parse/scan.h"
#include "input/host.h"

enum { MOST_SHARES_PER_GPU = 1000000 };

bool gpu_shares_read(const struct yaml *node, struct gpu_shares *shares, struct error *error)
{
    static const char *const keys[] = {
        [SHARE_SHARD] = "shard", [SHARE_MPS] = "mps", [SHARE_MIG] = "mig"};

    /* Sites usually count MPS in percent, and an A100 or H100 has seven MIG slices. */
    *shares = (struct gpu_shares){.per_gpu = {[SHARE_MPS] = 100, [SHARE_MIG] = 7}};
    if (!field_keys(node, keys, COUNT_OF(keys), error))
        return false;
    for (int kind = 0; kind < SHARE_KIND_COUNT; kind++) {
        const struct yaml *count = yaml_get(node, keys[kind]);

        shares->is_given[kind] = count != NULL;
        if (!field_whole(count, 1, MOST_SHARES_PER_GPU, &shares->per_gpu[kind], error))
            return false;
    }
    return true;
}

bool tres_is_list(const char *text)
{
    static const char *const marks[] = {"gres/", "gres:", "cpu=", "mem=", "node=", "billing="};
    static const char *const openings[] = {"gpu:", "gpu=", "shard:", "mps:"};

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strcasestr(text, marks[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (strncasecmp(text, openings[i], strlen(openings[i])) == 0)
            return true;
    return false;
}

static bool take_prefix(const char **at, const char *prefix)
{
    bool has_prefix = strncasecmp(*at, prefix, strlen(prefix)) == 0;

    *at += has_prefix ? strlen(prefix) : 0;
    return has_prefix;
}

/* Step over a resource's name, if its type or its count comes next. */
static bool take_resource(const char **at, const char *name)
{
    const char *after = *at;

    if (!take_prefix(&after, name) || (*after != '=' && *after != ':'))
        return false;
    *at = after;
    return true;
}

struct resource_count {
    int64_t typed, untyped; /* the last is -1 until one is listed */
};

static int64_t total_of(struct resource_count count)
{
    return count.untyped >= 0 ? count.untyped : count.typed;
}

struct gpu_counts {
    struct resource_count gpus, shards, mps;
    int64_t mig_instances, mig_mgpus; /* these are among `gpus` */
};

/* The compute slices of a MIG profile in a type: 3 in "a100_3g.20gb". 0 for any other type. */
static int64_t mig_slices(const char *type, const char *end)
{
    for (const char *at = type; at < end; at++) {
        const char *memory = at + strlen("3g.");

        if (is_digit(*at) && strncasecmp(at + 1, "g.", 2) == 0 && is_digit(*memory) &&
            strncasecmp(memory + count_digits(memory), "gb", 2) == 0)
            return *at - '0';
    }
    return 0;
}

/* Rounded down, so that all the shares of one GPU fit on it. */
static int64_t mgpus_of_shares(int64_t count, int64_t per_gpu)
{
    return count > 0 ? max64(count * GPU_MGPUS / per_gpu, 1) : 0;
}

/* False if the item is of GPUs or their shares, and has no count. */
static bool add_item(const char *item, const char *end, const struct gpu_shares *shares,
                     struct gpu_counts *counts)
{
    int64_t count;

    if (!take_prefix(&item, "gres/"))
        take_prefix(&item, "gres:");

    struct resource_count *resource = take_resource(&item, "gpu")     ? &counts->gpus
                                      : take_resource(&item, "shard") ? &counts->shards
                                      : take_resource(&item, "mps")   ? &counts->mps
                                                                      : NULL;
    if (!resource)
        return true;

    const char *digits = end;
    while (digits[-1] != '=' && digits[-1] != ':')
        digits--;
    bool is_typed = digits > item + 1;
    int64_t slices = resource == &counts->gpus ? mig_slices(item, digits) : 0;
    if (!take_digits(&digits, 1, 9, &count) || skip_spaces(digits) != end)
        return false;
    if (is_typed)
        resource->typed += count;
    else
        resource->untyped = count;
    if (slices > 0) {
        counts->mig_instances += count;
        counts->mig_mgpus +=
            count * min64(mgpus_of_shares(slices, shares->per_gpu[SHARE_MIG]), GPU_MGPUS);
    }
    return true;
}

static int64_t mgpus_of(const struct gpu_counts *counts, struct gpu_shares *shares)
{
    int64_t gpus = total_of(counts->gpus);

    if (gpus > 0) {
        shares->was_seen[SHARE_MIG] |= counts->mig_instances > 0;
        return max64(gpus - counts->mig_instances, 0) * GPU_MGPUS + counts->mig_mgpus;
    }

    enum share_kind kind = total_of(counts->shards) > 0 ? SHARE_SHARD : SHARE_MPS;
    int64_t count = total_of(kind == SHARE_SHARD ? counts->shards : counts->mps);
    shares->was_seen[kind] |= count > 0;
    return shares->per_gpu[kind] ? mgpus_of_shares(count, shares->per_gpu[kind])
                                 : UNKNOWN_SHARE_MGPUS;
}

bool tres_count_gpus(const char *text, struct gpu_shares *shares, int64_t *mgpus,
                     struct error *error)
{
    struct gpu_counts counts = {.gpus = {0, -1}, .shards = {0, -1}, .mps = {0, -1}};

    if (text[strlen(text) - 1] == '+')
        return value_error(error, text, "is cut short; export it again with sacct -P");
    for (const char *item = text; *item;) {
        const char *end = strchrnul(item, ',');

        if (!add_item(item, end, shares, &counts))
            return value_is_not(error, text, "a list of resources such as cpu=8,gres/gpu=2");
        item = skip_spaces(end + (*end == ','));
    }
    *mgpus = mgpus_of(&counts, shares);
    return *mgpus <= MAX_GPUS * GPU_MGPUS ||
           value_error(error, text, "has too many GPUs; the limit is %d", MAX_GPUS);
}

enum { MAX_AMOUNT_BYTES = 32 };

/* Copy what follows "name=" in a list. It returns false if the list has no such item. */
static bool find_amount(const char *text, const char *name, char amount[MAX_AMOUNT_BYTES])
{
    for (const char *item = text; *item;) {
        const char *end = strchrnul(item, ',');

        if (take_resource(&item, name)) {
            snprintf(amount, MAX_AMOUNT_BYTES, "%.*s", (int)(end - item - 1), item + 1);
            return true;
        }
        item = skip_spaces(end + (*end == ','));
    }
    return false;
}

bool tres_count_cpus(const char *text, int64_t *microcpus, struct error *error)
{
    char amount[MAX_AMOUNT_BYTES];

    *microcpus = NOT_LISTED;
    return !find_amount(text, "cpu", amount) ||
           value_scaled(amount, CPU_MICROCPUS, MAX_CPUS, microcpus, error);
}

/* Slurm's K, M, G, T and P are powers of 1,024, and a plain number is in its M. */
bool tres_count_memory(const char *text, int64_t *bytes, struct error *error)
{
    char amount[MAX_AMOUNT_BYTES], spelled[MAX_AMOUNT_BYTES + sizeof "MiB"];

    *bytes = NOT_LISTED;
    if (!find_amount(text, "mem", amount))
        return true;
    snprintf(spelled, sizeof spelled, "%s%s", amount,
             *amount && is_digit(amount[strlen(amount) - 1]) ? "MiB" : "iB");
    return value_size(spelled, bytes, error) ||
           value_is_not(error, text, "a list of resources such as cpu=8,mem=64G");
}

bool tres_busy_gpus(const char *text, int64_t *mgpus)
{
    static const char name[] = "gres/gpuutil=";
    const char *at = strstr(text, name);
    int64_t percent;

    if (!at)
        return false;
    at += strlen(name);
    if (!take_digits(&at, 1, 9, &percent) || (*at && *at != ','))
        return false;
    *mgpus = percent * GPU_MGPUS / 100;
    return true;
}
