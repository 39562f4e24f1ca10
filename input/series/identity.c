#include "input/series/identity.h"

static const char *copy_text(struct arena *arena, const char *text)
{
    return text && *text ? arena_string(arena, text) : "";
}

void job_identities_add(struct job_identities *list, const struct job_identity *job)
{
    struct job_identity copy = *job;

    copy.name = copy_text(&list->arena, job->name);
    copy.team = copy_text(&list->arena, job->team);
    copy.aliases.namespace = copy_text(&list->arena, job->aliases.namespace);
    for (int i = 0; i < ALIAS_COUNT; i++)
        copy.aliases.names[i] = copy_text(&list->arena, job->aliases.names[i]);
    copy.runs = job->run_count
                    ? arena_copy(&list->arena, job->runs, job->run_count, sizeof *job->runs)
                    : NULL;
    vec_push(&list->jobs, copy);
}

void job_identities_free(struct job_identities *list)
{
    free(list->jobs.items);
    arena_free(&list->arena);
}

struct job_identity job_row_identity(const struct job_row *row, const char *name, const char *team)
{
    struct job_identity job = {name ? name : "",
                               team,
                               row->aliases,
                               {NO_TIME_S, NO_TIME_S},
                               .size = gpu_time_of(job_values_or(&row->values, JOB_GPUS, GPU_MGPUS),
                                                   row->values.of[JOB_DURATION])};

    if (row->recorded_start != NO_TIME_S && row->recorded_end != NO_TIME_S) {
        job.recorded = (struct interval){job_time_from_start_s(row->recorded_start, 0),
                                         job_time_from_start_s(row->recorded_end, 0)};
        job.is_dated = job_time_is_dated(row->recorded_start);
        job.runs = row->runs;
        job.run_count = row->run_count > 1 ? row->run_count : 0;
        job.runs_shift_s = job_time(0, job.is_dated);
    }
    return job;
}
