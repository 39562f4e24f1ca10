/* What `calibrate` found, in words and as a table. */
#include <math.h>

#include "report/format/study/calibrate/calibration_report.h"

enum { MOST_TEAMS_NAMED = 5, FEW_JOBS = 100 };

static double figure_of(struct wait_figures figures, enum figure figure)
{
    return figure == FIGURE_MEAN_WAIT  ? figures.mean_s
           : figure == FIGURE_P50_WAIT ? figures.p50_s
                                       : figures.p95_s;
}

/* "+12%", or "3.5 times". It is empty where nothing was recorded to divide by. */
static struct word word_error(double simulated_s, double recorded_s)
{
    double ratio = simulated_s / recorded_s;

    if (simulated_s == recorded_s)
        return (struct word){"0%"};
    if (!isfinite(ratio))
        return (struct word){""};
    if (ratio >= 3)
        return word_printf("%s times", word_amount(ratio).text);
    return word_printf("%s%s", ratio < 1 ? "-" : "+", word_percent(100 * fabs(ratio - 1)).text);
}

static void add_figure(struct prose *prose, const struct recorded_waits *waits, enum figure figure)
{
    double simulated_s = figure_of(waits->simulated, figure),
           recorded_s = figure_of(waits->recorded, figure);
    struct word error = word_error(simulated_s, recorded_s);

    prose_add(prose, "a %s of %s for a recorded %s", figure_label(figure),
              word_duration(simulated_s).text, word_duration(recorded_s).text);
    if (*error.text && simulated_s != recorded_s)
        prose_add(prose, " (%s)", error.text);
}

static void add_mean_and_p95(struct prose *prose, const struct recorded_waits *waits)
{
    add_figure(prose, waits, FIGURE_MEAN_WAIT);
    prose_add(prose, ", and ");
    add_figure(prose, waits, FIGURE_P95_WAIT);
    prose_add(prose, ".");
}

static void say_trust(struct prose *prose, const struct calibration *calibration)
{
    const struct recorded_waits *before = &calibration->quotas->waits[BEFORE_FIT];
    const struct recorded_waits *after = &calibration->quotas->waits[AFTER_FIT];

    prose_say(prose, recorded_waits_are_close(after) ? "The overall waits can be trusted: "
                                                     : "The overall waits cannot be trusted: ");
    if (calibration->change_count == 0)
        prose_add(prose, "as it is written, the scenario gives ");
    else
        prose_add(prose, "with %s, the scenario gives ",
                  word_counted((double)calibration->change_count, "change").text);
    add_mean_and_p95(prose, after);
    if (recorded_waits_distance(after) > recorded_waits_distance(before))
        prose_say(prose, "It was closer without the fit.");
    if (calibration->is_within_noise && calibration->change_count == 0)
        prose_say(
            prose,
            "Nothing was changed: the first half is already as close as the record can show.");
}

static void say_teams(struct prose *prose, const struct calibration *calibration)
{
    const struct fitted_quota *quotas = calibration->quotas,
                              *end = quotas + calibration->quota_count;
    size_t teams = 0, missed = 0, said = 0;

    for (const struct fitted_quota *quota = quotas; quota < end; quota++) {
        teams += quota->is_team;
        missed += quota->is_team && !fitted_quota_is_explained(quota);
    }
    if (teams > 0 && missed == 0)
        prose_say(prose, "Every team's mean wait is within 25%% or a minute of the record.");
    if (missed > 0)
        prose_say(prose, "It cannot explain the waits of %zu of %s: ", missed,
                  word_counted((double)teams, "team").text);
    for (const struct fitted_quota *quota = quotas; quota < end && said < MOST_TEAMS_NAMED; quota++)
        if (quota->is_team && !fitted_quota_is_explained(quota))
            prose_add(prose, "%s%s", list_joint(said++, missed), quota->name);
    if (missed > said)
        prose_add(prose, " and %zu more", missed - said);
    if (missed > 0)
        prose_add(prose, ".");
    if (calibration->rejected[AFTER_FIT] > 0)
        prose_say(prose, "It rejects %s that really ran, and the waits leave those out.",
                  word_counted(calibration->rejected[AFTER_FIT], "job").text);
}

void calibration_say_fit(struct prose *prose, const struct calibration *calibration)
{
    if (calibration->is_within_noise)
        prose_say(prose,
                  "In the first half, every quota's error is small, and no more than chance and "
                  "times recorded to %s can explain. A closer fit would only follow noise.",
                  word_duration((double)calibration->resolution_s).text);
    else if (calibration->change_count == 0)
        prose_say(prose, "No change fits the first half clearly better.");
    for (size_t i = 0; i < calibration->change_count; i++)
        prose_add(prose, "%s%s%s", i == 0 ? "The changes are: " : "; ", calibration->changes[i],
                  i + 1 == calibration->change_count ? "." : "");
    prose_say(prose, "The first half has ");
    add_mean_and_p95(prose, &calibration->first_half);
}

static const struct fitted_quota *quota_at(const struct cell_place *at)
{
    return &((const struct calibration *)at->subject)->quotas[at->id];
}

static struct report_cell name_cell(const struct cell_place *at)
{
    return (struct report_cell){.text = quota_at(at)->name};
}

static struct report_cell jobs_cell(const struct cell_place *at)
{
    return cell_of_word(at, word_count(quota_at(at)->waits[AFTER_FIT].job_count));
}

static struct report_cell recorded_cell(const struct cell_place *at)
{
    return cell_of_word(
        at, word_duration(figure_of(quota_at(at)->waits[AFTER_FIT].recorded, at->column->figure)));
}

/* The column's item is a stage of the fit. */
static struct report_cell simulated_cell(const struct cell_place *at)
{
    return cell_of_word(at, word_duration(figure_of(quota_at(at)->waits[at->column->item].simulated,
                                                    at->column->figure)));
}

static struct report_cell error_cell(const struct cell_place *at)
{
    const struct recorded_waits *waits = &quota_at(at)->waits[AFTER_FIT];
    struct report_cell cell =
        cell_of_word(at, word_error(waits->simulated.mean_s, waits->recorded.mean_s));

    cell.style = fitted_quota_is_explained(quota_at(at)) ? STYLE_GOOD : STYLE_BAD;
    return cell;
}

struct report_table calibration_table(const struct calibration *calibration, size_t count)
{
    static const enum figure figures[] = {FIGURE_MEAN_WAIT, FIGURE_P50_WAIT, FIGURE_P95_WAIT};
    static const char *const names[] = {"mean", "p50", "p95"};
    static const char *const stages[FIT_STAGE_COUNT] = {"before", "after"};
    struct report_table table = {.subject = calibration};

    report_table_add(&table, (struct report_column){"quota", ALIGN_NAME, .cell = name_cell});
    report_table_add(&table, (struct report_column){"jobs", ALIGN_RIGHT, .cell = jobs_cell});
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        report_table_add(&table,
                         (struct report_column){arena_printf(&table.arena, "recorded %s", names[i]),
                                                ALIGN_RIGHT, .cell = recorded_cell,
                                                .figure = figures[i], .short_title = names[i]});
        for (size_t stage = calibration->change_count == 0; stage < FIT_STAGE_COUNT; stage++)
            report_table_add(
                &table,
                (struct report_column){calibration->change_count > 0 ? stages[stage] : "simulated",
                                       ALIGN_RIGHT, .cell = simulated_cell, stage, figures[i]});
        if (i == 0)
            report_table_add(&table,
                             (struct report_column){"error", ALIGN_RIGHT, .cell = error_cell});
    }
    report_table_add_rows(&table, count);
    return table;
}

static void say_basis(struct prose *prose, const struct calibration *calibration)
{
    uint32_t job_count = calibration->quotas->waits[AFTER_FIT].job_count;

    prose_say(prose, "The figures are of the %s from %s on, whose waits the fit never saw",
              word_counted(job_count, "job").text, calibration->middle);
    if (calibration->later_outage_count > 0)
        prose_add(prose, ", except that it read %s off that half directly",
                  word_counted((double)calibration->later_outage_count, "outage").text);
    prose_add(prose, ".");
    if (job_count < FEW_JOBS)
        prose_say(prose, "So few jobs are weak evidence.");
    if (calibration->effort.is_interrupted)
        prose_say(prose, "The search was interrupted.");
}

struct opening calibration_opening(const struct calibration *calibration)
{
    struct opening opening = {0};

    say_trust(&opening.finding, calibration);
    say_teams(&opening.worth, calibration);
    say_basis(&opening.basis, calibration);
    return opening;
}
