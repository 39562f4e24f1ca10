/* plan_page.c - each goal's figure against the value that was varied, with the goal as a line. */
#include <math.h>
#include <string.h>

#include "report/format/html/pages.h"
#include "report/format/html/provenance_parts.h"
#include "report/format/html/study/study_parts.h"
#include "report/format/study/study_tables.h"

enum { MAX_TEAM_CHARTS = 24, Y_TICKS = 7 };

/* In a cluster that is far too small, waits are a thousand times the goal. A chart that showed them
 * would hide the values near the goal. */
#define MOST_TIMES_THE_GOAL 6

static double value_of(const struct plan_trial *trial, size_t goal)
{
    return trial->problem ? NAN : bounds_value(trial->goals[goal].value);
}

static bool are_all_whole(const struct plan_search *search)
{
    for (size_t i = 0; i < search->trial_count; i++)
        if (search->trials[i].position != trunc(search->trials[i].position))
            return false;
    return true;
}

/* From the value before the first that is below `top`, so that the curve is seen coming down. */
static struct scale trial_scale(const struct plan_search *search, size_t goal, double top)
{
    const struct plan_trial *first = search->trials,
                            *last = &search->trials[search->trial_count - 1];

    while (first < last &&
           (first->problem || (value_of(first, goal) > top && value_of(first + 1, goal) > top)))
        first++;

    struct scale scale = scale_around(search->is_of_durations ? SCALE_DURATION : SCALE_NUMBER,
                                      first->position, last->position, 9);

    /* Whole values, such as nodes, get no ticks between them. */
    if (are_all_whole(search))
        scale.step = fmax(scale.step, 1);
    return scale;
}

static struct scale goal_scale(const struct plan_search *search, size_t goal, size_t tick_count)
{
    double bound = search->goals[goal].bound, least = INFINITY, most = bound;

    for (size_t i = 0; i < search->trial_count; i++) {
        least = fmin(least, value_of(&search->trials[i], goal));
        most = fmax(most, value_of(&search->trials[i], goal));
    }
    if (bound > 0 && search->answer) {
        double near = search->below ? value_of(search->below, goal) : bound;

        most = fmin(most, fmax(MOST_TIMES_THE_GOAL * bound, fmax(near, least)));
    }
    return scale_around(figure_scale_kind(search->goals[goal].figure), fmin(0, bound), most,
                        tick_count);
}

/* The part of a line that is below the top of the plot. */
static void put_clipped_line(const struct plot *plot, struct plot_point a, struct plot_point b)
{
    struct plot_point low = a.y < b.y ? a : b, high = a.y < b.y ? b : a;
    double top = plot->y.high;

    if (low.y > top)
        return;
    if (high.y > top)
        high =
            (struct plot_point){low.x + (high.x - low.x) * (top - low.y) / (high.y - low.y), top};
    plot_line(plot, "plain", low, high, NULL);
}

static void put_curve(const struct plot *plot, const struct plan_search *search, size_t goal)
{
    struct plot_point last = {0, NAN};

    for (size_t i = 0; i < search->trial_count; i++) {
        struct plot_point at = {search->trials[i].position, value_of(&search->trials[i], goal)};

        if (!isnan(at.y) && !isnan(last.y))
            put_clipped_line(plot, last, at);
        last = at;
    }
    for (size_t i = 0; i < search->trial_count; i++) {
        const struct plan_trial *trial = &search->trials[i];
        double value = value_of(trial, goal);

        if (!(value <= plot->y.high))
            continue;

        const char *subject = trial->goals[goal].subject;

        plot_dot(plot, trial->is_met ? "good" : "bad hollow",
                 (struct plot_point){trial->position, value}, "%s = %s\n%s%s%s", search->path,
                 trial->value, word_figure(search->goals[goal].figure, value).text,
                 subject ? " in " : "", subject ? subject : "");
    }
}

static size_t count_above(const struct plan_search *search, size_t goal, double bound)
{
    size_t count = 0;

    for (size_t i = 0; i < search->trial_count; i++)
        count += value_of(&search->trials[i], goal) > bound;
    return count;
}

static bool has_curve(const struct plan_search *search, size_t goal)
{
    return search->path && goal < search->goal_count && count_above(search, goal, -INFINITY) > 0;
}

static bool is_ever_missed(const struct plan_search *search, size_t goal)
{
    for (size_t i = 0; i < search->trial_count; i++)
        if (!search->trials[i].problem && !search->trials[i].goals[goal].is_met)
            return true;
    return false;
}

static void put_goal_chart(FILE *file, const struct plan_search *search, size_t goal,
                           const char *team)
{
    const struct goal *aim = &search->goals[goal];
    const char *title = figure_label(aim->figure);
    struct scale y = goal_scale(search, goal, Y_TICKS);
    struct plot plot = {.file = file,
                        .description = aim->text,
                        .x = trial_scale(search, goal, y.high),
                        .y = y,
                        .x_title = search->path,
                        .y_title = title,
                        .y_tick_count = Y_TICKS,
                        .height_px = team ? 150 : 260};
    size_t off_count = count_above(search, goal, plot.y.high);

    markup(file, "<figure><figcaption>%s", team ? team : aim->text);
    if (team)
        markup(file, "<small>%s</small>", aim->text);
    markup(file, "</figcaption>");
    plot_open(&plot);
    plot_line(&plot, "limit", (struct plot_point){plot.x.low, aim->bound},
              (struct plot_point){plot.x.high, aim->bound}, "Goal: %s", aim->text);
    if (search->answer)
        plot_line(&plot, "good thin", (struct plot_point){search->answer->position, plot.y.low},
                  (struct plot_point){search->answer->position, plot.y.high}, "Answer: %s",
                  search->answer->value);
    put_curve(&plot, search, goal);
    if (search->answer)
        plot_label(&plot, (struct plot_point){search->answer->position, plot.y.high * 0.88},
                   search->answer->value);
    plot_close(&plot);
    if (off_count)
        markup(file, "<small>Above the top of the chart: %s.</small>",
               word_counted((double)off_count, "value").text);
    markup(file, "</figure>\n");
}

static void put_legend(FILE *file, uint32_t seed_count)
{
    static const struct key keys[] = {{"dot good", "meets every goal"},
                                      {"dot hollow bad", "misses one, or rejects a job"},
                                      {"line limit", "the goal"}};

    if (seed_count > 1)
        page_paragraph(file, "lead", "Each goal is shown under the seed that is worst for it.");
    page_legend(file, keys, COUNT_OF(keys));
}

/* Do two values fail for the same cause, but for the numbers in it? */
static bool fail_alike(const struct plan_trial *trial, const struct plan_trial *other)
{
    const char *a = trial->problem, *b = other->problem;

    while (a && b) {
        a += strspn(a, "0123456789,.");
        b += strspn(b, "0123456789,.");
        if (*a != *b || !*a)
            return *a == *b;
        a++;
        b++;
    }
    return false;
}

static void put_trials(FILE *file, const struct plan *plan)
{
    const struct plan_search *search = &plan->search;
    struct report_table table = trial_table(plan);

    for (size_t i = 0; i < search->trial_count; i++)
        if (i + 1 == search->trial_count || !fail_alike(&search->trials[i], &search->trials[i + 1]))
            vec_push(&table.rows, (struct report_row){.id = i});

    size_t row_count = table.rows.count;
    page_section(file, "trials", "What was tried");
    page_table(file, "trial-table", &table);
    if (row_count < search->trial_count)
        page_paragraph(file, "note",
                       "Where several values in a row have no figures for the same reason, the "
                       "last stands for all.");
    listing_note_cut(file, MAX_LISTING_ROWS, row_count, "--json");
}

static void put_search(FILE *file, const struct plan *plan)
{
    const struct plan_search *search = &plan->search;
    size_t deciding = search_deciding_goal(search);

    if (has_curve(search, deciding)) {
        page_section(file, "curve", "The curve and the goal");
        put_legend(file, plan->seed_count);
        put_goal_chart(file, search, deciding, NULL);
    }
    for (size_t goal = 0; goal < search->goal_count; goal++)
        if (goal != deciding && has_curve(search, goal) && is_ever_missed(search, goal))
            put_goal_chart(file, search, goal, NULL);
    put_trials(file, plan);
}

/* The column's item is the greatest size of any team. */
static void put_team_bars(FILE *file, const struct cell_place *at)
{
    const struct plan_team *team = &((const struct plan *)at->subject)->teams[at->id];
    double needed = team->search.answer ? (double)team->needed_mgpus : 0;
    struct plot strip = strip_open(file, (struct scale){.high = (double)at->column->item}, "tall");

    plot_box(&strip, "plain", (struct plot_point){0, 0.55},
             (struct plot_point){(double)team->present_mgpus, 1}, NULL);
    plot_box(&strip, "good", (struct plot_point){0, 0}, (struct plot_point){needed, 0.45}, NULL);
    strip_close(&strip);
}

static void put_split(FILE *file, const struct plan *plan)
{
    static const struct key keys[] = {{"plain", "has"}, {"good", "needs"}};
    struct report_table table = team_table(plan, plan->team_count);
    int64_t most_mgpus = 1;

    for (size_t i = 0; i < plan->team_count; i++)
        most_mgpus =
            max64(most_mgpus, max64(plan->teams[i].present_mgpus, plan->teams[i].needed_mgpus));
    page_section(file, "split", "What each team needs");
    page_paragraph(file, "lead", "GPUs of the pool %s.", plan->split_pool);
    page_legend(file, keys, COUNT_OF(keys));
    report_table_add(&table, (struct report_column){"", ALIGN_LEFT, .item = (size_t)most_mgpus,
                                                    .is_leading = true, .draw = put_team_bars});
    page_long_table(file, "team-table", &table, plan->team_count, "--json");
    markup(file, "<h3>The goal that decides for each</h3>");
    put_legend(file, plan->seed_count);
    markup(file, "<div class='panels'>");
    for (size_t i = 0; i < plan->team_count && i < MAX_TEAM_CHARTS; i++) {
        const struct plan_search *search = &plan->teams[i].search;

        if (has_curve(search, search_deciding_goal(search)))
            put_goal_chart(file, search, search_deciding_goal(search), plan->teams[i].name);
    }
    markup(file, "</div>\n");
}

void plan_put_html(FILE *file, const struct plan *whole)
{
    const struct plan *plan = plan_advised(whole);
    struct opening opening = {0};
    struct prose verdict = {0};

    page_open(file, "Capacity plan", plan->name, "The least that meets every goal · %s",
              word_counted(plan->seed_count, "seed").text);
    plan_say_opening(&opening, whole);
    page_opening(file, &opening);
    plan_add_details(&verdict, whole);
    page_item(file, "Details", &verdict);
    page_provenance(file, &whole->provenance);
    if (plan->split_pool)
        put_split(file, plan);
    if (plan->search.trial_count > 0)
        put_search(file, plan);
    if (plan->recipe_count > 0) {
        page_section(file, "variant", "The answer as a variant");
        page_variant(file, PLANNED_VARIANT, plan->recipe, plan->recipe_count);
    }
    page_input_if_any(file, &whole->provenance);
    page_close(file);
}
