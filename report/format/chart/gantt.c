#include "report/format/chart/gantt.h"

#include <assert.h>

#include "base/heap.h"
#include "report/analysis/common/attempt_usage.h"
#include "report/analysis/common/job_figures.h"
#include "report/format/chart/load.h"

const char *const bar_labels[BAR_KIND_COUNT] = {
    [BAR_WAITING] = "waiting",
    [BAR_OVERHEAD] = "start-up or grace",
    [BAR_WORK] = "running",
    [BAR_LOST] = "work that was lost",
};

/* Arrows that are closer than this share of the span would cover each other. */
#define NEAR_SHARE 0.005

static bool touches(struct interval span, int64_t from_s, int64_t to_s)
{
    return from_s <= span.to_s && to_s >= span.from_s;
}

static bool has_row(const struct record *record, struct interval span, uint32_t job)
{
    return touches(span, scenario_job(record->scenario, job)->submit_s, job_until_s(record, job));
}

bool gantt_suits(const struct record *record, struct interval span)
{
    size_t job_count = 0, attempt_count = 0;

    for (uint32_t job = 0; job < record->job_count && job_count <= MAX_GANTT_JOBS; job++)
        job_count += has_row(record, span, job);
    if (job_count == 0 || job_count > MAX_GANTT_JOBS)
        return false;
    for (size_t i = 0; i < record->attempts.count; i++)
        attempt_count +=
            touches(span, record->attempts.items[i].start_s, record->attempts.items[i].finish_s);
    return load_exists(record) && attempt_count <= MAX_GANTT_ATTEMPTS;
}

bool gantt_is_cut_off(const struct gantt *gantt, const struct record *record, uint32_t row)
{
    const struct job_result *result = &record->jobs[gantt->jobs[row]];

    return result->finish_s != NO_TIME_S && result->outcome != OUTCOME_COMPLETED &&
           touches(gantt->span, result->finish_s, result->finish_s);
}

static void order_rows(struct gantt *gantt, const struct record *record)
{
    struct heap order = {0};

    for (uint32_t job = 0; job < record->job_count; job++)
        if (has_row(record, gantt->span, job))
            heap_push(&order, scenario_spec(record->scenario, job)->quota, job);
    while (order.count)
        gantt->jobs[gantt->row_count++] = (uint32_t)heap_pop(&order).value;
    free(order.items);
}

/* The row count where the job has no row. */
static uint32_t row_of(const struct gantt *gantt, uint32_t job)
{
    uint32_t row = 0;

    while (row < gantt->row_count && gantt->jobs[row] != job)
        row++;
    return row;
}

static void add_bar(struct gantt *gantt, struct gantt_bar bar)
{
    bar.span = (struct interval){max64(bar.span.from_s, gantt->span.from_s),
                                 min64(bar.span.to_s, gantt->span.to_s)};
    if (bar.span.from_s < bar.span.to_s)
        vec_push(&gantt->bars, bar);
}

static bool would_cover(const struct gantt *gantt, struct gantt_arrow a, struct gantt_arrow b)
{
    return (double)llabs(a.at_s - b.at_s) <=
               NEAR_SHARE * (double)(gantt->span.to_s - gantt->span.from_s) &&
           min64(a.from_row, a.to_row) <= max64(b.from_row, b.to_row) &&
           min64(b.from_row, b.to_row) <= max64(a.from_row, a.to_row);
}

/* The arrow takes the lowest lane in which it covers no other. */
static void add_arrow(struct gantt *gantt, struct gantt_arrow arrow)
{
    bool is_taken[MAX_GANTT_ATTEMPTS + 1] = {0};

    if (!touches(gantt->span, arrow.at_s, arrow.at_s) || arrow.from_row == gantt->row_count)
        return;
    for (size_t i = 0; i < gantt->arrows.count; i++)
        is_taken[gantt->arrows.items[i].lane] |= would_cover(gantt, arrow, gantt->arrows.items[i]);
    while (is_taken[arrow.lane])
        arrow.lane++;
    gantt->lane_count = (uint32_t)max64(gantt->lane_count, arrow.lane + 1);
    vec_push(&gantt->arrows, arrow);
}

static void add_attempt(struct gantt *gantt, const struct scenario *scenario, uint32_t row,
                        const struct attempt *attempt)
{
    struct usage usage = usage_of(scenario, attempt);
    struct interval held = usage.held, work = usage.work;
    int64_t kept_until_s = work.to_s - attempt_lost_s(attempt, &usage);

    add_bar(gantt, (struct gantt_bar){row, BAR_OVERHEAD, {held.from_s, work.from_s}, attempt});
    add_bar(gantt, (struct gantt_bar){row, BAR_WORK, {work.from_s, kept_until_s}, attempt});
    add_bar(gantt, (struct gantt_bar){row, BAR_LOST, {kept_until_s, work.to_s}, attempt});
    add_bar(gantt, (struct gantt_bar){row, BAR_OVERHEAD, {work.to_s, held.to_s}, attempt});
    if (attempt->outcome == OUTCOME_PREEMPTED)
        add_arrow(gantt, (struct gantt_arrow){row_of(gantt, attempt->preempted_by), row, work.to_s,
                                              attempt, 0});
}

static void add_row(struct gantt *gantt, const struct record *record, uint32_t row)
{
    uint32_t job = gantt->jobs[row];
    int64_t since_s = scenario_job(record->scenario, job)->submit_s;

    for (size_t i = 0; i < record->attempts.count; i++) {
        const struct attempt *attempt = &record->attempts.items[i];

        if (attempt->job != job)
            continue;
        add_bar(gantt, (struct gantt_bar){row, BAR_WAITING, {since_s, attempt->start_s}, NULL});
        add_attempt(gantt, record->scenario, row, attempt);
        since_s = attempt->finish_s;
    }
    add_bar(gantt, (struct gantt_bar){row, BAR_WAITING, {since_s, job_until_s(record, job)}, NULL});
}

struct gantt gantt_of(const struct record *record, struct interval span)
{
    struct gantt gantt = {.span = span};

    assert(gantt_suits(record, span));
    order_rows(&gantt, record);
    for (uint32_t row = 0; row < gantt.row_count; row++)
        add_row(&gantt, record, row);
    return gantt;
}

void gantt_free(struct gantt *gantt)
{
    free(gantt->bars.items);
    free(gantt->arrows.items);
}
