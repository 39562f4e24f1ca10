#include "input/trace/reader/window.h"

#include "input/trace/reader/row_times.h"

bool window_prepare(struct trace_reader *reader, struct error *error)
{
    const struct replay_request *request = reader->request;
    const struct yaml *until = yaml_get(request->entry, "until");

    reader->from = reader->until = (struct moment){NO_TIME_S, NO_TIME_S, false};
    if (!field_moment(yaml_get(request->entry, "from"), request->zone, &reader->from, error) ||
        !field_moment(until, request->zone, &reader->until, error) ||
        !field_bool(yaml_get(request->entry, "carry_over"), &reader->carries_over, error))
        return false;
    reader->until.at_s = reader->until.until_s;
    reader->has_bounds = reader->from.at_s != NO_TIME_S || reader->until.at_s != NO_TIME_S;
    if (reader->until.at_s != NO_TIME_S && reader->from.is_dated == reader->until.is_dated &&
        reader->until.at_s <= reader->from.at_s)
        return field_error(error, until, "it is not after \"from\"; write a later time");
    return true;
}

/* Convert `from` or `until` to the kind of time that the trace has, a date or seconds from the
 * start. It is done once, when the bound is first needed. */
static bool settle(struct trace_reader *reader, struct moment *bound, bool is_dated,
                   struct error *error)
{
    int64_t start_unix_s = reader->request->start_unix_s;

    if (bound->at_s == NO_TIME_S || bound->is_dated == is_dated)
        return true;
    if (start_unix_s == NO_TIME_S && !is_dated)
        return field_error(
            error, yaml_get(reader->request->entry, bound == &reader->from ? "from" : "until"),
            "%s has no dates to compare with this one; write a duration such as 7d, or give the "
            "scenario a \"start\"",
            reader->table->path);
    if (start_unix_s == NO_TIME_S)
        start_unix_s = reader->facts->origin_unix_s;
    if (start_unix_s == NO_TIME_S) {
        if (!find_extent(reader, error))
            return false;
        start_unix_s = reader->extent.from_s - DATED_S;
    }
    *bound = (struct moment){.at_s = bound->at_s + (is_dated ? start_unix_s : -start_unix_s),
                             .is_dated = is_dated};
    return true;
}

/* The window as job_time gives it, on the same clock as `submit`. */
static bool find_window(struct trace_reader *reader, int64_t submit, struct interval *window,
                        struct error *error)
{
    bool is_dated = job_time_is_dated(submit);

    if (!settle(reader, &reader->from, is_dated, error) ||
        !settle(reader, &reader->until, is_dated, error))
        return false;
    window->from_s = reader->from.at_s == NO_TIME_S ? 0 : job_time(reader->from.at_s, is_dated);
    window->to_s =
        reader->until.at_s == NO_TIME_S ? INT64_MAX : job_time(reader->until.at_s, is_dated);
    return true;
}

bool window_excludes(struct trace_reader *reader, int64_t submit)
{
    struct interval window;
    struct error ignored;

    return submit != NO_TIME_S && find_window(reader, submit, &window, &ignored) &&
           (submit >= window.to_s || (submit < window.from_s && !reader->carries_over));
}

/* A job with no recorded start is taken to have started when it was submitted. */
static int64_t assumed_start(const struct recorded_job *job)
{
    return job->first_start == NO_TIME_S ? job->submit : job->first_start;
}

static bool had_ended(const struct recorded_job *job, int64_t time)
{
    if (job->run_count > 0)
        return job->runs[job->run_count - 1].to_s <= time && job->runs[0].from_s < time;
    return job->duration_s == NO_TIME_S ? assumed_start(job) < time
                                        : assumed_start(job) + job->duration_s <= time;
}

/* Drop what the job ran before `time`, which is before its end. Returns how long that was. */
static int64_t cut_runs(struct recorded_job *job, int64_t time)
{
    int64_t cut_s = 0;

    for (; job->run_count > 1 && job->runs->to_s <= time; job->runs++, job->run_count--)
        cut_s += job->runs->to_s - job->runs->from_s;
    if (job->runs->from_s < time) {
        cut_s += time - job->runs->from_s;
        job->runs->from_s = time;
    }
    return cut_s;
}

static int64_t length_of_runs_s(const struct recorded_job *job)
{
    int64_t length_s = 0;

    for (uint32_t i = 0; i < job->run_count; i++)
        length_s += job->runs[i].to_s - job->runs[i].from_s;
    return length_s;
}

/* For how long the run that was under way at `time` had lasted; 0 if the job was waiting. */
static int64_t time_held_s(const struct recorded_job *job, int64_t time)
{
    for (uint32_t i = 0; i < job->run_count; i++)
        if (job->runs[i].to_s > time)
            return max64(time - job->runs[i].from_s, 0);
    return job->was_cancelled ? 0 : max64(time - assumed_start(job), 0);
}

static void carry_over(struct trace_reader *reader, struct recorded_job *job, int64_t time)
{
    int64_t start = assumed_start(job), done_s = max64(time - start, 0);

    job->held_s = time_held_s(job, time);
    if (job->run_count > 0) {
        /* A job's duration may differ from the length of its runs, so it loses the same share. */
        int64_t whole_s = max64(length_of_runs_s(job), 1);

        done_s = (int64_t)((int128)cut_runs(job, time) * job->duration_s / whole_s);
        start = job->runs->from_s;
    }
    if (job->duration_s != NO_TIME_S)
        job->duration_s -= done_s;
    if (job->duration_s != NO_TIME_S && !job->was_cancelled)
        reader->counts.gpu_hours[FATE_NOT_WHEN] += gpu_hours_of(job->mgpus, done_s);
    if (job->first_start != NO_TIME_S && job->first_start < time)
        job->first_start = start;
    job->carried_rank =
        start <= time && !job->was_cancelled ? CARRIED_RUNNING : CARRIED_WAITING + job->submit;
    job->submit = time;
}

enum row_fate window_admit(struct trace_reader *reader, struct recorded_job *job,
                           struct error *error)
{
    int64_t start_unix_s = reader->request->start_unix_s;
    struct interval window;

    if (job->submit == NO_TIME_S)
        return FATE_USED;
    if (!find_window(reader, job->submit, &window, error))
        return FATE_FAILED;
    if (job->submit >= window.to_s)
        return FATE_NOT_WHEN;
    if (job->is_before_log && !reader->carries_over)
        return FATE_BEFORE_LOG;

    /* Without `carry_over`, a job before the scenario's start is an error, which the sink gives. */
    int64_t begin = window.from_s;
    if (start_unix_s != NO_TIME_S && job_time_is_dated(job->submit))
        begin = max64(begin, job_time(start_unix_s, true));
    if (job->submit >= begin) {
        job->carried_rank = job->is_before_log ? CARRIED_RUNNING : 0;
        return FATE_USED;
    }
    /* A job that was requeued within the window belongs to it, with or without `carry_over`. */
    if (!had_ended(job, begin) && (reader->carries_over || job->last_submit >= begin)) {
        carry_over(reader, job, begin);
        return FATE_USED;
    }
    reader->counts.has_uncarried |= !had_ended(job, begin);
    return reader->carries_over || job->submit < window.from_s ? FATE_NOT_WHEN : FATE_USED;
}
