#include "input/trace/runs.h"

/* A job is submitted again at the moment it is requeued. A row that comes this long after the end
 * of the last one with its id is another job.
 */
#define LONGEST_REQUEUE_S DAY_S

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_runs(const void *left, const void *right)
{
    const struct logged_run *a = left, *b = right;
    int order = compare(a->id, b->id);

    order = order ? order : compare(a->times.submit, b->times.submit);
    order = order ? order : compare(a->times.start, b->times.start);
    return order ? order : compare(a->row, b->row);
}

static bool has_run(const struct logged_run *run)
{
    return run->fate == FATE_USED;
}

static int64_t length_s(const struct logged_run *run)
{
    return max64(run->times.duration_s, 0);
}

static bool have_other_owners(const struct logged_run *a, const struct logged_run *b)
{
    return a->owner != 0 && b->owner != 0 && a->owner != b->owner;
}

/* Do two rows with one id, the earlier first, record the same run? */
static bool is_repeat(const struct logged_run *first, const struct logged_run *second)
{
    const struct row_times *a = &first->times, *b = &second->times;

    if (a->submit != b->submit || have_other_owners(first, second))
        return false;
    if (!has_run(first) || !has_run(second))
        return a->submit != NO_TIME_S &&
               (has_run(first) || !has_run(second) || !first->may_run_again);
    if (first->mgpus != second->mgpus)
        return false;
    if (a->start == NO_TIME_S || b->start == NO_TIME_S)
        return a->start == b->start && a->duration_s == b->duration_s;
    /* An export may cut a run at its own bounds, so that the next export has the rest. */
    return a->start == b->start || (b->start <= a->end && !first->may_run_again);
}

/* Which of two rows for one run was exported later, and so knows more? */
static bool knows_more(const struct logged_run *a, const struct logged_run *b)
{
    if (has_run(a) != has_run(b))
        return has_run(a);
    if (a->times.is_running != b->times.is_running)
        return b->times.is_running;
    return a->times.end > b->times.end;
}

/* Returns the one of the two that is kept. */
static struct logged_run *merge_repeats(struct logged_run *first, struct logged_run *second)
{
    struct logged_run *kept = knows_more(first, second) ? first : second;
    struct logged_run *dropped = kept == first ? second : first;

    if (has_run(dropped) && dropped->times.start < kept->times.start) {
        if (kept->times.duration_s != NO_TIME_S)
            kept->times.duration_s += kept->times.start - dropped->times.start;
        kept->times.start = dropped->times.start;
    }
    if (!kept->has_reading && dropped->has_reading) {
        kept->has_reading = true;
        kept->busy_share = dropped->busy_share;
    }
    dropped->fate = FATE_REPEAT;
    return kept;
}

static void drop_repeats(struct run_log *log)
{
    struct logged_run *kept = NULL;

    for (size_t i = 0; i < log->runs.count; i++) {
        struct logged_run *run = &log->runs.items[i];

        run->job = NO_ID;
        kept = kept && kept->id == run->id && is_repeat(kept, run) ? merge_repeats(kept, run) : run;
    }
}

static bool is_next_run(const struct logged_run *earlier, const struct logged_run *later)
{
    int64_t end = max64(earlier->times.end, earlier->times.submit);

    if (earlier->id != later->id || have_other_owners(earlier, later) ||
        !(earlier->may_run_again || earlier->times.is_running))
        return false;
    return earlier->times.end == NO_TIME_S || later->times.submit <= end + LONGEST_REQUEUE_S;
}

/* A run that an earlier export shows as still running was over when its job was next submitted. */
static void end_stale_run(struct logged_run *run, int64_t time)
{
    if (run->times.is_running && time >= run->times.start && time < run->times.end) {
        run->times.end = time;
        run->times.duration_s = time - run->times.start;
    }
    run->times.is_running = false;
}

/* One past the last run of the job whose first is at `first`. */
static size_t find_job_end(struct run_log *log, size_t first)
{
    struct logged_run *runs = log->runs.items, *latest = &runs[first];
    size_t end = first + 1;

    for (; end < log->runs.count; end++) {
        if (runs[end].fate == FATE_REPEAT)
            continue;
        if (!is_next_run(latest, &runs[end]))
            break;
        end_stale_run(latest, runs[end].times.submit);
        latest = &runs[end];
    }
    return end;
}

/* Mark each earlier run as work or not. Work that a run kept is work of the next run too. */
static void choose_work(struct logged_run *runs, size_t first, size_t last, bool counts_all_runs)
{
    bool is_work = true;

    for (size_t i = last; i-- > first;) {
        if (has_run(&runs[i])) {
            is_work &= counts_all_runs || runs[i].keeps_progress;
            runs[i].fate = is_work ? FATE_JOINED : FATE_RERUN;
        }
    }
}

/* Runs of different sizes become one of the largest size, with the same GPU-hours. */
static void add_work(struct joined_job *job, const struct logged_run *run, int128 *mgpu_s)
{
    struct recorded_job *recorded = &job->recorded;
    double gpu_hours = gpu_hours_of(run->mgpus, max64(length_s(run), 1));

    recorded->mgpus = max64(recorded->mgpus, run->mgpus);
    *mgpu_s += (int128)run->mgpus * length_s(run);
    if (run->times.start != NO_TIME_S && run->times.end != NO_TIME_S)
        recorded->runs[recorded->run_count++] = (struct interval){run->times.start, run->times.end};
    if (run->has_reading) {
        job->measured_gpu_hours += gpu_hours;
        job->busy_gpu_hours += gpu_hours * run->busy_share;
    }
}

static int64_t duration_of_s(int128 mgpu_s, int64_t mgpus)
{
    const int64_t longest_s = MAX_TIME_S;
    int128 duration_s = (mgpu_s + mgpus / 2) / mgpus;

    return duration_s < longest_s ? (int64_t)duration_s : longest_s;
}

static void add_job(struct run_log *log, size_t first, size_t last)
{
    struct logged_run *runs = log->runs.items;
    struct joined_job job = {.recorded = {.submit = row_times_asked(&runs[first].times),
                                          .last_submit = runs[last].times.submit,
                                          .first_start = NO_TIME_S,
                                          .duration_s = NO_TIME_S,
                                          .runs = log->intervals + first,
                                          .is_running = runs[last].times.is_running},
                             .run = (uint32_t)last,
                             .leader = (uint32_t)log->jobs.count,
                             .fate = runs[last].is_picked ? FATE_USED : FATE_NOT_WHERE};
    int128 mgpu_s = 0;

    for (struct logged_run *run = runs + first; run <= runs + last; run++) {
        if (run->fate == FATE_REPEAT || run->fate == FATE_NEVER_RAN)
            continue;
        run->job = job.leader;
        if (job.recorded.first_start == NO_TIME_S)
            job.recorded.first_start = run->times.start;
        if (run->fate != FATE_RERUN)
            add_work(&job, run, &mgpu_s);
    }
    if (runs[last].times.duration_s != NO_TIME_S)
        job.recorded.duration_s = duration_of_s(mgpu_s, job.recorded.mgpus);
    vec_push(&log->jobs, job);
}

/* A job none of whose rows ran is replayed only if its last row was cancelled. */
static void add_cancelled_job(struct run_log *log, size_t first, size_t end)
{
    while (end > first && log->runs.items[end - 1].fate == FATE_REPEAT)
        end--;
    if (end == first || !log->runs.items[end - 1].was_cancelled)
        return;

    struct logged_run *run = &log->runs.items[end - 1];
    int64_t submit = row_times_asked(&run->times);

    run->fate = FATE_USED;
    run->job = (uint32_t)log->jobs.count;
    vec_push(&log->jobs, (struct joined_job){.recorded = {.submit = submit,
                                                          .last_submit = run->times.submit,
                                                          .first_start = NO_TIME_S,
                                                          .duration_s = run->times.end - submit,
                                                          .mgpus = run->mgpus,
                                                          .was_cancelled = true},
                                             .run = (uint32_t)(end - 1),
                                             .leader = run->job,
                                             .fate = run->is_picked ? FATE_USED : FATE_NOT_WHERE});
}

static void join_runs(struct run_log *log, bool counts_all_runs)
{
    struct logged_run *runs = log->runs.items;

    for (size_t first = 0, end; first < log->runs.count; first = end) {
        end = runs[first].fate == FATE_REPEAT ? first + 1 : find_job_end(log, first);

        size_t ran = end;
        while (ran > first && !has_run(&runs[ran - 1]))
            ran--;
        if (ran > first) {
            choose_work(runs, first, ran - 1, counts_all_runs);
            add_job(log, first, ran - 1);
        } else {
            add_cancelled_job(log, first, end);
        }
    }
}

struct component {
    uint32_t group, job;
    int64_t submit;
};

static int compare_components(const void *left, const void *right)
{
    const struct component *a = left, *b = right;
    int order = compare(a->group, b->group);

    order = order ? order : compare(a->submit, b->submit);
    return order ? order : compare(a->job, b->job);
}

static bool is_same_job(const struct recorded_job *earlier, const struct recorded_job *later)
{
    return earlier->was_cancelled == later->was_cancelled && earlier->duration_s != NO_TIME_S &&
           later->duration_s != NO_TIME_S &&
           (earlier->run_count == 0 || later->submit <= earlier->runs[earlier->run_count - 1].to_s);
}

/* The components of a job start together, so they become one job with all of their GPUs. */
static void add_component(struct run_log *log, struct joined_job *leader, struct joined_job *other)
{
    struct recorded_job *all = &leader->recorded, *part = &other->recorded;
    int128 mgpu_s = (int128)all->mgpus * all->duration_s + (int128)part->mgpus * part->duration_s;

    all->mgpus = min64(all->mgpus + part->mgpus, MAX_GPUS * GPU_MGPUS);
    all->duration_s = duration_of_s(mgpu_s, all->mgpus);
    leader->busy_gpu_hours += other->busy_gpu_hours;
    leader->measured_gpu_hours += other->measured_gpu_hours;
    leader->is_composite = true;
    other->leader = leader->leader;
    log->runs.items[other->run].fate = FATE_JOINED;
}

static void join_components(struct run_log *log)
{
    VEC(struct component) all = {0};
    struct joined_job *jobs = log->jobs.items, *leader = NULL;

    for (uint32_t job = 0; job < log->jobs.count; job++) {
        uint32_t group = log->runs.items[jobs[job].run].group;

        if (group != NO_ID && jobs[job].fate == FATE_USED)
            vec_push(&all, (struct component){group, job, jobs[job].recorded.submit});
    }
    if (all.count > 0)
        qsort(all.items, all.count, sizeof *all.items, compare_components);
    for (size_t i = 0; i < all.count; i++) {
        struct joined_job *job = &jobs[all.items[i].job];

        if (leader && all.items[i - 1].group == all.items[i].group &&
            is_same_job(&leader->recorded, &job->recorded))
            add_component(log, leader, job);
        else
            leader = job;
    }
    free(all.items);
}

void runs_join(struct run_log *log, bool counts_all_runs)
{
    bool is_sorted = true;

    for (size_t i = 1; is_sorted && i < log->runs.count; i++)
        is_sorted = compare_runs(&log->runs.items[i - 1], &log->runs.items[i]) < 0;
    if (!is_sorted)
        qsort(log->runs.items, log->runs.count, sizeof *log->runs.items, compare_runs);
    log->intervals = memory_zeroed(log->runs.count, sizeof *log->intervals);
    drop_repeats(log);
    join_runs(log, counts_all_runs);
    join_components(log);
}

void run_log_free(struct run_log *log)
{
    free(log->runs.items);
    free(log->jobs.items);
    free(log->intervals);
}
