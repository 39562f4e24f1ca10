#include "input/series/match/job_index.h"

#include <string.h>

void job_index_add(struct job_index *index, const char *name, uint32_t job, struct interval ran)
{
    if (name && *name)
        vec_push(&index->jobs,
                 (struct indexed_job){job, intern_add_text(&index->names, name), ran, ran.to_s});
}

static int compare_jobs(const void *left, const void *right)
{
    const struct indexed_job *a = left, *b = right;

    if (a->name != b->name)
        return a->name < b->name ? -1 : 1;
    if (a->ran.from_s != b->ran.from_s)
        return a->ran.from_s < b->ran.from_s ? -1 : 1;
    return (a->job > b->job) - (a->job < b->job);
}

void job_index_seal(struct job_index *index)
{
    struct indexed_job *jobs = index->jobs.items;

    /* Jobs whose names all differ are in order already. */
    if (index->names.keys.count < index->jobs.count)
        qsort(jobs, index->jobs.count, sizeof *jobs, compare_jobs);
    for (uint32_t i = 0; i < index->jobs.count; i++) {
        if (i == 0 || jobs[i].name != jobs[i - 1].name)
            vec_push(&index->firsts, i);
        else
            jobs[i].last_end_s = max64(jobs[i].last_end_s, jobs[i - 1].last_end_s);
    }
    vec_push(&index->firsts, (uint32_t)index->jobs.count);
}

void job_index_free(struct job_index *index)
{
    intern_free(&index->names);
    free(index->jobs.items);
    free(index->firsts.items);
}

struct indexed_jobs job_index_find(const struct job_index *index, const char *name, size_t length)
{
    uint32_t id = intern_find(&index->names, name, length);

    if (id == NO_ID)
        return (struct indexed_jobs){0};
    return (struct indexed_jobs){index->jobs.items + index->firsts.items[id],
                                 index->jobs.items + index->firsts.items[id + 1]};
}

struct indexed_jobs indexed_jobs_near(struct indexed_jobs range, struct interval span)
{
    for (const struct indexed_job *high = range.end; range.first < high;) {
        const struct indexed_job *middle = range.first + (high - range.first) / 2;

        if (middle->last_end_s <= span.from_s)
            range.first = middle + 1;
        else
            high = middle;
    }
    for (const struct indexed_job *low = range.first; low < range.end;) {
        const struct indexed_job *middle = low + (range.end - low) / 2;

        if (middle->ran.from_s < span.to_s)
            low = middle + 1;
        else
            range.end = middle;
    }
    return range;
}
