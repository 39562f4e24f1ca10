#include "report/format/chart/load.h"

#include <assert.h>
#include <math.h>

#include "model/capacity/calendar.h"

static struct interval step_span(struct interval span, int64_t step_s, size_t step)
{
    int64_t from_s = span.from_s + (int64_t)step * step_s;

    return (struct interval){from_s, min64(from_s + step_s, span.to_s)};
}

/* Count `gpus` throughout `span` towards the mean of each step that it touches. */
static void add_span(struct chart_load *load, enum load_part part, struct interval span,
                     double gpus)
{
    size_t first = (size_t)(max64(0, span.from_s - load->span.from_s) / load->step_s);

    for (size_t step = first; step < load->step_count && gpus != 0; step++) {
        struct interval whole = step_span(load->span, load->step_s, step);
        int64_t shared_s = interval_overlap_s(span, whole);

        if (shared_s == 0)
            return;
        load->values[part][step] += gpus * (double)shared_s / (double)(whole.to_s - whole.from_s);
    }
}

static void count_moment(struct chart_load *load, enum load_part part, int64_t at_s)
{
    if (load->span.from_s <= at_s && at_s < load->span.to_s)
        load->values[part][(at_s - load->span.from_s) / load->step_s]++;
}

static void add_use(struct chart_load *load, const struct run_series *series, uint32_t quota,
                    uint32_t pool)
{
    struct series_point *points = series_sum(series, quota, pool);

    for (size_t i = 0; i < series->step_count; i++) {
        struct series_point point = points[i];
        struct interval span = step_span(series->span, series->step_s, i);
        double idle_gpus = point.held_gpus - point.busy_gpus - point.unmeasured_gpus;

        /* What rounding leaves of the subtraction is not idle time. */
        if (idle_gpus < 1e-9 * point.held_gpus)
            idle_gpus = 0;
        add_span(load, LOAD_HELD, span, point.held_gpus);
        add_span(load, LOAD_BUSY, span, point.busy_gpus);
        add_span(load, LOAD_IDLE, span, idle_gpus);
        add_span(load, LOAD_UNMEASURED, span, point.unmeasured_gpus);
        add_span(load, LOAD_WAITING, span, point.waiting_gpus);
    }
    free(points);
}

/* A limit that has stood since some second. */
struct level {
    int64_t since_s, mgpus;
};

static void change_limit(struct chart_load *load, struct level *level, struct level next)
{
    add_span(load, LOAD_LIMIT, (struct interval){level->since_s, next.since_s},
             mgpus_to_gpus(level->mgpus));
    *level = next;
}

static void add_usable(struct chart_load *load, const struct record *record, uint32_t pool)
{
    struct level level = {0, record->scenario->pools[pool].mgpus};

    for (size_t i = 0; i < record->capacity.count; i++) {
        struct capacity_step step = record->capacity.items[i];

        if (step.pool == pool)
            change_limit(load, &level, (struct level){step.at_s, step.usable_mgpus});
    }
    change_limit(load, &level, (struct level){NEVER_S, 0});
}

static void add_size(struct chart_load *load, const struct record *record, uint32_t quota,
                     uint32_t pool)
{
    const struct scenario *scenario = record->scenario;
    struct level level = {0, scenario->quotas[quota].size_mgpus[pool]};

    for (size_t i = 0; i < scenario->changes.resize_count; i++) {
        struct resize resize = scenario->changes.resizes[i];

        if (resize.quota == quota && resize.pool == pool)
            change_limit(load, &level, (struct level){resize.at_s, resize.size_mgpus});
    }
    change_limit(load, &level, (struct level){NEVER_S, 0});
}

bool load_exists(const struct record *record)
{
    bool exists = record->attempts.count > 0;

    for (uint32_t job = 0; job < record->job_count && !exists; job++)
        exists = record->jobs[job].wait_s > 0;
    return exists;
}

struct interval load_span(const struct analysis *analysis)
{
    struct interval span = analysis_span(analysis);
    int64_t measured_to_s = analysis->record->measured.to_s;

    if (!analysis_has_period(analysis) && measured_to_s > 0 && span.to_s > 2 * measured_to_s)
        span.to_s = divide_up(5 * measured_to_s, 4);
    return span;
}

struct chart_load *load_create(const struct run_series *series, uint32_t quota, uint32_t pool,
                               size_t most_steps)
{
    const struct record *record = series->record;
    struct chart_load *load = memory_zeroed(1, sizeof *load);
    int64_t merged = divide_up((int64_t)series->step_count, (int64_t)most_steps);

    assert(series->step_count > 0 && most_steps <= MAX_LOAD_STEPS);
    load->quota = quota;
    load->pool = pool;
    load->span = series->span;
    load->step_s = series->step_s * merged;
    load->step_count = (size_t)divide_up((int64_t)series->step_count, merged);
    add_use(load, series, quota, pool);
    for (uint32_t each = 0; each < record->scenario->pool_count; each++) {
        if (pool != NO_ID && each != pool)
            continue;
        if (quota == ROOT_QUOTA)
            add_usable(load, record, each);
        else
            add_size(load, record, quota, each);
    }
    return load;
}

/* The times at which a pool was open, in order. A pool that is not lent is always open. */
struct open_times {
    VEC(struct interval) times;
};

static struct open_times open_times_of(const struct record *record, uint32_t pool)
{
    struct open_times open = {0};
    bool is_ever_usable = true;

    for (size_t i = 0; i < record->handbacks.count; i++)
        if (record->handbacks.items[i].pool == pool)
            vec_push(&open.times, loan_usable(&record->handbacks.items[i].loan));
    for (size_t i = 0; i < record->capacity.count; i++) {
        struct capacity_step step = record->capacity.items[i];

        if (step.pool == pool && (step.at_s == 0 || step.usable_mgpus > 0))
            is_ever_usable = step.usable_mgpus > 0;
    }
    /* A calendar that never opens during the run leaves no loan in the record. */
    if (open.times.count == 0 && is_ever_usable)
        vec_push(&open.times, (struct interval){0, NEVER_S});
    return open;
}

static void add_closed(struct chart_load *load, const struct open_times *open, double gpus)
{
    int64_t since_s = 0;

    for (size_t i = 0; i < open->times.count; i++) {
        add_span(load, LOAD_CLOSED, (struct interval){since_s, open->times.items[i].from_s}, gpus);
        since_s = max64(0, open->times.items[i].to_s);
    }
    add_span(load, LOAD_CLOSED, (struct interval){since_s, NEVER_S}, gpus);
}

/* While a pool is open, the GPUs that are not usable are down. */
static void add_down(struct chart_load *load, const struct record *record, uint32_t pool,
                     const struct open_times *open)
{
    struct level down = {0};
    size_t next = 0;

    for (size_t i = 0; i <= record->capacity.count; i++) {
        struct capacity_step step = i < record->capacity.count
                                        ? record->capacity.items[i]
                                        : (struct capacity_step){record->end_s, pool, 0};

        if (step.pool != pool)
            continue;
        for (; next < open->times.count; next++) {
            struct interval time = open->times.items[next];

            add_span(
                load, LOAD_DOWN,
                (struct interval){max64(down.since_s, time.from_s), min64(step.at_s, time.to_s)},
                mgpus_to_gpus(down.mgpus));
            if (time.to_s > step.at_s)
                break;
        }
        down = (struct level){step.at_s, record->scenario->pools[pool].mgpus - step.usable_mgpus};
    }
}

/* By pool: do its closures and failures bear on the load? */
static bool *mark_pools(const struct chart_load *load, const struct run_series *series)
{
    const struct scenario *scenario = series->record->scenario;
    bool *is_used = memory_zeroed(scenario->pool_count, sizeof *is_used);

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        is_used[pool] = load->pool == NO_ID ? scenario->quotas[load->quota].size_mgpus[pool] > 0
                                            : pool == load->pool;
    for (size_t line = 0; line < series->line_count; line++)
        is_used[series->lines[line].pool] |=
            series_line_is_in(series, line, load->quota, load->pool);
    return is_used;
}

static void count_interruptions(struct chart_load *load, const struct record *record,
                                const bool *is_used)
{
    const struct scenario *scenario = record->scenario;

    for (size_t i = 0; i < record->attempts.count; i++) {
        const struct attempt *attempt = &record->attempts.items[i];

        if (attempt->outcome == OUTCOME_INTERRUPTED &&
            is_used[scenario->demands[attempt->demand].pool] &&
            quota_contains(scenario->quotas, load->quota,
                           scenario_spec(scenario, attempt->job)->quota))
            count_moment(load, LOAD_INTERRUPTED, attempt->finish_s - attempt->grace_s);
    }
}

void load_add_detail(struct chart_load *load, const struct run_series *series)
{
    const struct record *record = series->record;
    bool *is_used = mark_pools(load, series);

    assert(load->step_s == series->step_s);
    series_peaks(series, load->quota, load->pool, load->values[LOAD_PEAK_HELD],
                 load->values[LOAD_PEAK_WAITING]);
    for (uint32_t pool = 0; pool < record->scenario->pool_count; pool++) {
        if (!is_used[pool])
            continue;

        struct open_times open = open_times_of(record, pool);

        add_closed(load, &open, mgpus_to_gpus(record->scenario->pools[pool].mgpus));
        add_down(load, record, pool, &open);
        free(open.times.items);
    }
    for (size_t i = 0; i < record->handbacks.count; i++) {
        const struct handback *handback = &record->handbacks.items[i];

        if (is_used[handback->pool] && handback->emptied_s != NO_TIME_S &&
            handback->emptied_s > handback->loan.closes_s)
            count_moment(load, LOAD_LATE, handback->loan.closes_s);
    }
    count_interruptions(load, record, is_used);
    free(is_used);
}

double load_most(const struct chart_load *load, enum load_part part)
{
    double most = 0;

    for (size_t step = 0; step < load->step_count; step++)
        most = fmax(most, load->values[part][step]);
    return most;
}

struct top load_choose_quotas(const struct run_series *series, size_t most)
{
    const struct scenario *scenario = series->record->scenario;
    struct series_point *sums = memory_zeroed(scenario->quota_count, sizeof *sums);
    struct top top = {.most = most};

    for (size_t i = 0; i < series->line_count; i++) {
        const struct series_line *line = &series->lines[i];

        for (size_t step = 0; step < series->step_count; step++) {
            sums[line->quota].held_gpus += line->points[step].held_gpus;
            sums[line->quota].waiting_gpus += line->points[step].waiting_gpus;
        }
    }
    /* Children come after their parent. */
    for (uint32_t quota = scenario->quota_count - 1; quota > ROOT_QUOTA; quota--) {
        sums[scenario->quotas[quota].parent].held_gpus += sums[quota].held_gpus;
        sums[scenario->quotas[quota].parent].waiting_gpus += sums[quota].waiting_gpus;
    }
    for (uint32_t quota = ROOT_QUOTA + 1; quota < scenario->quota_count; quota++)
        if (sums[quota].held_gpus > 0 || sums[quota].waiting_gpus > 0)
            top_offer(&top, quota, sums[quota].held_gpus);
    top_sort_by_id(&top);
    free(sums);
    return top;
}
