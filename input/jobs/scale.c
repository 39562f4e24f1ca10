/* `scale` on a trace. Each job is kept with the chance `scale`, and round n adds a copy of it with
 * the chance `scale` - n. Each round has its own stream, so a larger scale has all the jobs of a
 * smaller one, and a plan over scales compares like with like.
 */
#include <stdio.h>
#include <string.h>

#include "input/jobs/builder.h"

static struct random start_round(const struct entry *entry, int64_t round)
{
    return random_start(seed_with_number(seed_with_name(entry->seed, "scale"), (uint64_t)round));
}

static bool takes(const struct entry *entry, int64_t round, struct random *random)
{
    return (int64_t)random_below(random, PPM) < entry->scale_ppm - round * PPM;
}

static void thin_out(struct entry *entry)
{
    struct random random = start_round(entry, 0);
    job_list *jobs = &entry->replayed;
    size_t kept = 0;

    for (size_t i = 0; i < jobs->count; i++)
        if (takes(entry, 0, &random))
            jobs->items[kept++] = jobs->items[i];
    jobs->count = kept;
}

static struct interval span_of(const job_list *jobs)
{
    struct interval span = {NEVER_S, 0};

    for (size_t i = 0; i < jobs->count; i++) {
        span.from_s = min64(span.from_s, jobs->items[i].submit_s);
        span.to_s = max64(span.to_s, jobs->items[i].submit_s + 1);
    }
    return span;
}

/* Move a time to the same time of another week or day of the span, if there is one. */
static int64_t move(int64_t at_s, struct interval span, double unit_draw)
{
    int64_t lap_s = span.to_s - span.from_s < 4 * WEEK_S ? DAY_S : WEEK_S;
    int64_t first_s = span.from_s + (at_s - span.from_s) % lap_s;
    int64_t laps = divide_up(span.to_s - first_s, lap_s);
    int64_t by = 1 + (int64_t)(unit_draw * (double)(laps - 1));

    return first_s + ((at_s - first_s) / lap_s + by) % laps * lap_s;
}

/* The copies of "train" are "train+1", "train+2" and so on. */
static bool name_copy(struct job_store *store, int64_t round, struct job *job)
{
    char *name;

    if (job->name == NO_ID)
        return true;
    if (asprintf(&name, "%s+%d", store->names.items + job->name, (int)round) < 0)
        return false;
    job->name = job_store_add_name(store, name, strlen(name), 0);
    free(name);
    return job->name != NO_ID;
}

static bool add_copies(struct job_store *store, struct entry *entry, struct error *error)
{
    job_list *jobs = &entry->replayed;
    struct interval span = span_of(jobs);
    size_t count = jobs->count;

    for (int64_t round = 1; round * PPM < entry->scale_ppm; round++) {
        struct random random = start_round(entry, round);

        for (size_t i = 0; i < count; i++) {
            double unit_draw = random_unit(&random);
            struct job copy = jobs->items[i];

            if (!takes(entry, round, &random))
                continue;
            if (!entry->grows_in_place)
                copy.submit_s = move(copy.submit_s, span, unit_draw);
            copy.input_order = NO_ID; /* it never ran, so it has no recorded start */
            if (!name_copy(store, round, &copy))
                return builder_refuse_names(error);
            vec_push(jobs, copy);
        }
    }
    return true;
}

bool scale_replayed(struct builder *builder, struct entry *entry, struct error *error)
{
    if (entry->scale_ppm == PPM)
        return true;
    builder->store->uses_seed = true;
    builder->job_count -= entry->replayed.count;
    if (entry->scale_ppm < PPM)
        thin_out(entry);
    else if (!add_copies(builder->store, entry, error))
        return false;
    builder->job_count += entry->replayed.count;
    return builder_check_count((double)builder->job_count, error);
}
