#include "report/results/sweep.h"

#include <math.h>
#include <string.h>

size_t sweep_point_count(const struct sweep_design *design)
{
    size_t count = 1;

    for (size_t i = 0; i < design->axis_count; i++)
        count *= design->axes[i].value_count;
    return count;
}

struct sweep *sweep_create(const struct sweep_design *design)
{
    struct sweep *sweep = memory_zeroed(1, sizeof *sweep);
    struct axis *axes = arena_alloc(&sweep->arena, design->axis_count, sizeof *axes);

    for (size_t i = 0; i < design->axis_count; i++) {
        const struct axis *axis = &design->axes[i];
        const char **values = arena_alloc(&sweep->arena, axis->value_count, sizeof *values);

        for (size_t place = 0; place < axis->value_count; place++)
            values[place] = arena_string(&sweep->arena, axis->values[place]);
        axes[i] = (struct axis){arena_string(&sweep->arena, axis->path), values, axis->value_count};
    }
    sweep->design = *design;
    sweep->design.name = arena_string(&sweep->arena, design->name);
    sweep->design.axes = axes;
    sweep->run_count = sweep_point_count(design) * design->seed_count;
    sweep->runs = memory_zeroed(sweep->run_count, sizeof *sweep->runs);
    return sweep;
}

void sweep_destroy(struct sweep *sweep)
{
    if (!sweep)
        return;
    for (size_t i = 0; i < sweep->run_count; i++) {
        free(sweep->runs[i].problem);
        result_free(&sweep->runs[i].result);
    }
    for (size_t i = 0; i < sweep->point_count; i++)
        estimate_free(&sweep->points[i].candidate.figures);
    free(sweep->runs);
    free(sweep->points);
    arena_free(&sweep->arena);
    free(sweep);
}

void sweep_settings(const struct sweep_design *design, size_t point, struct setting *settings)
{
    for (size_t i = design->axis_count; i-- > 0; point /= design->axes[i].value_count)
        settings[i] = (struct setting){design->axes[i].path,
                                       design->axes[i].values[point % design->axes[i].value_count]};
}

const char *sweep_point_name(const struct sweep_design *design, size_t point, struct arena *arena)
{
    struct setting *settings = memory_zeroed(design->axis_count, sizeof *settings);
    const char *name = "";

    sweep_settings(design, point, settings);
    for (size_t i = 0; i < design->axis_count; i++)
        name = arena_printf(arena, "%s%s%s=%s", name, i ? " " : "", settings[i].path,
                            settings[i].value);
    free(settings);
    return name;
}

static struct result_candidate name_point(struct sweep *sweep, size_t point)
{
    const struct sweep_design *design = &sweep->design;
    struct setting *settings = arena_alloc(&sweep->arena, design->axis_count, sizeof *settings);

    sweep_settings(design, point, settings);
    return (struct result_candidate){sweep_point_name(design, point, &sweep->arena), settings,
                                     .setting_count = design->axis_count};
}

/* `results` has room for every seed. */
static void add_point(struct sweep *sweep, size_t place, struct result *results)
{
    const struct sweep_run *runs = &sweep->runs[place * sweep->design.seed_count];
    struct sweep_point point = {0};
    uint32_t count = 0;

    for (uint32_t seed = 0; seed < sweep->design.seed_count; seed++) {
        if (runs[seed].is_done)
            results[count++] = runs[seed].result;
        if (!point.problem)
            point.problem = runs[seed].problem;
    }
    if (count == 0)
        return;
    point.candidate = name_point(sweep, place);
    if (!point.problem)
        point.candidate.figures = estimate_of(results, count);
    sweep->points[sweep->point_count++] = point;
    sweep->has_goals |= point.candidate.figures.mean.marks.count > 0;
    sweep->meeting_count += sweep_point_meets_goals(&point);
    sweep->done_count += count;
    sweep->problem_count += point.problem != NULL;
}

/* What a point that has figures is ranked by. */
struct point_rank {
    double rejected, wait, waste;
    struct sweep_point *point;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct point_rank *a = left, *b = right;

    if (a->rejected != b->rejected)
        return a->rejected < b->rejected ? -1 : 1;
    if (a->wait != b->wait)
        return a->wait < b->wait ? -1 : 1;
    return (a->waste > b->waste) - (a->waste < b->waste);
}

/* A figure that is unknown, or does not exist, counts as the worst. */
static double ranked_figure(const struct sweep_point *point, enum figure figure)
{
    double value = estimate_known(&point->candidate.figures, WHOLE_RUN, figure).value;

    return isnan(value) ? INFINITY : value;
}

/* In order of wait, a point is unbeaten if it wastes less than all before it, or equals the last
 * that did.
 */
static void mark_unbeaten(struct sweep *sweep)
{
    struct point_rank *ranks = memory_zeroed(sweep->point_count, sizeof *ranks);
    size_t count = 0;

    for (struct sweep_point *point = sweep->points; point < sweep->points + sweep->point_count;
         point++)
        if (sweep_point_meets_goals(point))
            ranks[count++] = (struct point_rank){
                ranked_figure(point, FIGURE_REJECTED), ranked_figure(point, sweep->trade_off.wait),
                ranked_figure(point, sweep->trade_off.waste), point};
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    for (size_t i = 0, best = 0; i < count && ranks[i].rejected == ranks->rejected; i++) {
        if (ranks[i].waste < ranks[best].waste)
            best = i;
        ranks[i].point->is_unbeaten = compare_ranks(&ranks[i], &ranks[best]) == 0;
    }
    free(ranks);
}

void sweep_conclude(struct sweep *sweep, struct trade_off trade_off)
{
    size_t point_count = sweep_point_count(&sweep->design);
    struct result *results = memory_zeroed(sweep->design.seed_count, sizeof *results);

    sweep->trade_off = trade_off;
    sweep->points = memory_zeroed(point_count, sizeof *sweep->points);
    for (size_t place = 0; place < point_count; place++)
        add_point(sweep, place, results);
    free(results);
    mark_unbeaten(sweep);
}

bool *sweep_missing_shards(const struct sweep *sweep)
{
    bool *is_missing = memory_zeroed(sweep->design.shard_count + 1, sizeof *is_missing);

    for (size_t run = 0; run < sweep->run_count; run++)
        is_missing[run % sweep->design.shard_count] |= !sweep->runs[run].is_done;
    return is_missing;
}
