/* The jobs of a `workloads` entry that has a `trace`. */
#include "input/jobs/builder.h"
#include "input/trace/replay.h"

/* A job that was running or waiting when the replay began. */
struct carried_job {
    int64_t rank;
    size_t index; /* among the entry's jobs */
    struct job job;
};

struct trace_target {
    struct load *load;
    struct job_feed *feed;
    VEC(struct carried_job) carried; /* in input order */
};

static bool parse(void *context, enum job_field key, const char *text, int64_t *value,
                  struct error *error)
{
    return job_feed_parse(((struct trace_target *)context)->feed, key, text, value, error);
}

static bool add(void *context, struct job_row *row, struct error *error)
{
    struct trace_target *target = context;
    const job_list *jobs = target->feed->jobs;
    size_t index = jobs->count;

    if (!job_feed_add(target->feed, row, error))
        return false;
    for (; row->carried_rank != 0 && index < jobs->count; index++)
        vec_push(&target->carried,
                 (struct carried_job){row->carried_rank, index, jobs->items[index]});
    return true;
}

static int compare_carried(const void *left, const void *right)
{
    const struct carried_job *a = left, *b = right;

    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* The carried jobs are all submitted in one second, and input order breaks such ties. So they go
 * first, with those that were running before those that were waiting.
 */
static void put_carried_first(struct trace_target *target)
{
    struct job *jobs = target->feed->jobs->items;
    struct carried_job *carried = target->carried.items;
    size_t left = target->carried.count;

    if (left == 0)
        return;
    for (size_t from = carried[left - 1].index + 1, to = from; from-- > 0;) {
        if (left > 0 && carried[left - 1].index == from)
            left--;
        else
            jobs[--to] = jobs[from];
    }
    qsort(carried, target->carried.count, sizeof *carried, compare_carried);
    for (size_t i = 0; i < target->carried.count; i++)
        jobs[i] = carried[i].job;
}

static void note(void *context, bool is_warning, const char *text)
{
    load_note(((struct trace_target *)context)->load, is_warning, "%s", text);
}

bool replayed_read(struct load *load, const struct yaml *entry, struct job_feed *feed,
                   struct error *error)
{
    struct trace_target target = {.load = load, .feed = feed};
    struct trace_facts facts;
    struct replay_request request = {
        .entry = entry,
        .zone = load->scenario->zone,
        .start_unix_s = load->has_start ? load->scenario->start_unix_s : NO_TIME_S,
        .sink = {&target, parse, add, note, .optional_keys = job_keys_counted(load),
                 .quotas = &load->quota_names},
        .scenario_path = load->path,
    };
    const struct yaml *trace = yaml_get(entry, "trace");

    for (enum job_field key = 0; key < JOB_KEY_COUNT; key++)
        request.sink.defaults |= (job_keys)job_feed_has_default(feed, key) << key;
    bool is_read =
        load_paths(load, trace, &request.path, error) && trace_replay(&request, &facts, error);
    if (is_read)
        put_carried_first(&target);
    free(target.carried.items);
    return is_read;
}
