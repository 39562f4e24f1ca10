/* sweep_page.c - wait against waste for every setting, with those that no other beats. */
#include <math.h>

#include "report/format/html/pages.h"
#include "report/format/html/provenance_parts.h"
#include "report/format/html/study/study_parts.h"
#include "report/format/study/study_tables.h"

enum { MAX_DOTS = 2500 };

/* Shares of the axes within which two labels would touch on a phone. */
#define LABEL_WIDTH 0.2
#define LABEL_HEIGHT 0.085

/* A point that has been given its place in the table. */
struct ranked_point {
    const struct sweep_point *point;
    struct mean wait, waste;
};

static double wait_rank(const struct ranked_point *ranked)
{
    return isnan(ranked->wait.value) ? INFINITY : ranked->wait.value;
}

/* The unbeaten first, from least wait to most; then the beaten; then those that have no result. */
static int compare_ranked(const void *left, const void *right)
{
    const struct ranked_point *a = left, *b = right;

    if (a->point->is_unbeaten != b->point->is_unbeaten)
        return a->point->is_unbeaten ? -1 : 1;
    if (a->point->is_unbeaten && wait_rank(a) != wait_rank(b))
        return wait_rank(a) < wait_rank(b) ? -1 : 1;
    if (!a->point->problem != !b->point->problem)
        return a->point->problem ? 1 : -1;
    return (a->point > b->point) - (a->point < b->point);
}

static struct mean figure_of(const struct sweep_point *point, enum figure figure)
{
    return point->problem ? (struct mean){NAN, NAN}
                          : estimate_known(&point->candidate.figures, WHOLE_RUN, figure);
}

/* Only the unbeaten points have their intervals drawn, so that the chart stays readable. */
static struct mean drawn_figure(const struct sweep_point *point, enum figure figure)
{
    struct mean mean = figure_of(point, figure);

    return (struct mean){mean.value, point->is_unbeaten ? mean.margin : NAN};
}

/* All the unbeaten points and an even spread of the rest, as far as MAX_DOTS allows. */
static size_t rank_points(const struct sweep *sweep, struct ranked_point *ranked)
{
    size_t unbeaten_count = 0, count = 0, seen[2] = {0};

    for (size_t i = 0; i < sweep->point_count; i++)
        unbeaten_count += sweep->points[i].is_unbeaten;

    size_t strides[2] = {1 + (sweep->point_count - unbeaten_count) / MAX_DOTS,
                         1 + unbeaten_count / MAX_DOTS};

    for (size_t i = 0; i < sweep->point_count; i++) {
        const struct sweep_point *point = &sweep->points[i];

        if (seen[point->is_unbeaten]++ % strides[point->is_unbeaten] == 0)
            ranked[count++] =
                (struct ranked_point){point, drawn_figure(point, sweep->trade_off.wait),
                                      drawn_figure(point, sweep->trade_off.waste)};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    return count;
}

static struct plot_point place_of(const struct ranked_point *ranked)
{
    return (struct plot_point){ranked->waste.value, ranked->wait.value};
}

static bool has_place(const struct ranked_point *ranked)
{
    return isfinite(ranked->waste.value) && isfinite(ranked->wait.value);
}

/* False if no point has both figures. */
static bool fit_axes(struct plot *plot, struct trade_off trade_off,
                     const struct ranked_point *ranked, size_t count)
{
    struct plot_point low = {INFINITY, INFINITY}, high = {0, 0};

    for (size_t i = 0; i < count; i++) {
        if (!has_place(&ranked[i]))
            continue;
        low = (struct plot_point){fmin(low.x, mean_low(ranked[i].waste)),
                                  fmin(low.y, mean_low(ranked[i].wait))};
        high = (struct plot_point){fmax(high.x, mean_high(ranked[i].waste)),
                                   fmax(high.y, mean_high(ranked[i].wait))};
    }
    if (isinf(low.x))
        return false;
    plot->x = scale_around(figure_scale_kind(trade_off.waste), fmax(0, low.x), high.x, 9);
    plot->y =
        scale_around(figure_scale_kind(trade_off.wait), fmax(0, low.y), high.y, plot->y_tick_count);
    return true;
}

static void put_intervals(const struct plot *plot, const struct ranked_point *ranked)
{
    struct plot_point at = place_of(ranked);

    if (ranked->waste.margin > 0)
        plot_line(plot, "plain whisker",
                  (struct plot_point){fmax(0, mean_low(ranked->waste)), at.y},
                  (struct plot_point){mean_high(ranked->waste), at.y}, NULL);
    if (ranked->wait.margin > 0)
        plot_line(plot, "plain whisker", (struct plot_point){at.x, fmax(0, mean_low(ranked->wait))},
                  (struct plot_point){at.x, mean_high(ranked->wait)}, NULL);
}

/* Along the front waste falls as wait rises, so only the last label can be in the way of the next.
 */
static void label_front(const struct plot *plot, const struct ranked_point *ranked, size_t count)
{
    struct plot_point last = {-1, -1};

    for (size_t i = 0; i < count && ranked[i].point->is_unbeaten; i++) {
        if (!has_place(&ranked[i]))
            continue;

        struct plot_point at = place_of(&ranked[i]);
        struct plot_point share = {scale_share(&plot->x, at.x), scale_share(&plot->y, at.y)};

        if (fabs(share.x - last.x) > LABEL_WIDTH || fabs(share.y - last.y) > LABEL_HEIGHT) {
            plot_label(plot, at, word_printf("%zu", i + 1).text);
            last = share;
        }
    }
}

static void put_marks(const struct plot *plot, struct trade_off trade_off,
                      const struct ranked_point *ranked, size_t count)
{
    for (size_t i = 0; i < count && ranked[i].point->is_unbeaten; i++) {
        if (!has_place(&ranked[i]))
            continue;
        put_intervals(plot, &ranked[i]);
        if (i > 0 && has_place(&ranked[i - 1]))
            plot_line(plot, "good", place_of(&ranked[i - 1]), place_of(&ranked[i]), NULL);
    }
    /* Backwards, so that the unbeaten lie on top. */
    for (size_t i = count; i-- > 0;)
        if (has_place(&ranked[i]))
            plot_dot(plot, ranked[i].point->is_unbeaten ? "good" : "plain hollow",
                     place_of(&ranked[i]), "%zu. %s\n%s: %s\n%s: %s", i + 1,
                     ranked[i].point->candidate.name, plot->y_title,
                     word_mean(trade_off.wait, ranked[i].wait).text, plot->x_title,
                     word_mean(trade_off.waste, ranked[i].waste).text);
    label_front(plot, ranked, count);
}

static void put_chart(FILE *file, const struct sweep *sweep, const struct ranked_point *ranked,
                      size_t count)
{
    static const struct key keys[] = {
        {"dot good", "no other setting beats it on both"},
        {"dot hollow plain", "beaten, misses a goal, or rejects more jobs"}};
    struct plot plot = {file,
                        "Wait against waste",
                        .x_title = figure_label(sweep->trade_off.waste),
                        .y_title = figure_label(sweep->trade_off.wait),
                        .y_tick_count = 8,
                        .height_px = 340};

    if (!fit_axes(&plot, sweep->trade_off, ranked, count))
        return;
    page_section(file, "trade-off", plot.description);
    page_paragraph(file, "lead",
                   "Down and to the left is better. Numbers are rows of the table below.");
    page_legend(file, keys, COUNT_OF(keys));
    markup(file, "<figure>");
    plot_open(&plot);
    put_marks(&plot, sweep->trade_off, ranked, count);
    plot_close(&plot);
    markup(file, "</figure>\n");
    if (count < sweep->point_count)
        page_paragraph(file, "note", "The chart has %s of %s settings, evenly spread.",
                       word_count((double)count).text, word_count((double)sweep->point_count).text);
}

static void put_table(FILE *file, const struct sweep *sweep, const struct ranked_point *ranked,
                      size_t count)
{
    struct report_table table = sweep_table(sweep);

    for (size_t row = 0; row < count; row++)
        vec_push(&table.rows,
                 (struct report_row){.id = (size_t)(ranked[row].point - sweep->points)});
    page_section(file, "settings", "Every setting");
    page_long_table(file, "setting-table", &table, sweep->point_count, "--json");
}

void sweep_put_html(FILE *file, const struct sweep *sweep)
{
    struct ranked_point *ranked = memory_zeroed((size_t)2 * MAX_DOTS, sizeof *ranked);
    size_t count = rank_points(sweep, ranked);
    struct prose verdict = {0};

    page_open(file, "Sweep", sweep->design.name, "%s · %s of %s done · %s",
              word_counted((double)sweep->point_count, "setting").text,
              word_count((double)sweep->done_count).text,
              word_counted((double)sweep->run_count, "run").text,
              study_seeds_word(sweep->design.seed_count).text);
    sweep_opening(file, sweep);
    sweep_add_verdict(&verdict, sweep);
    page_item(file, "Details", &verdict);
    page_provenance(file, &sweep->provenance);
    put_chart(file, sweep, ranked, count);
    if (count > 0)
        put_table(file, sweep, ranked, count);
    page_input_if_any(file, &sweep->provenance);
    page_close(file);
    free(ranked);
}
