/* waste.c - `quotasim waste`: the waste analysis of a saved run, or of a real cluster's series. */
#include <string.h>

#include "base/parse/scan.h"
#include "base/parse/value.h"
#include "base/zone.h"
#include "cli/common/messages.h"
#include "cli/common/shared.h"
#include "input/series/metrics_file.h"
#include "report/format/run/provenance_report.h"
#include "report/format/waste/waste_report.h"
#include "report/format/words.h"

static const struct row_limit usual_rows = {20, 20};

static const struct flag analysis_flags[] = {
    {"--scope", "SCOPE", "project (default), department, pool, cluster, module, user or workload",
     false},
    {"--holder", "NAME", "check this holder alone, whatever it holds", false},
    {"--held-now", NULL, "check only the holders that hold GPUs now", false},
    {"--max-entities", "N", "check only the N holders that hold most now", false},
    {"--window", "SPAN", "last_1h, last_24h, last_7d or last_30d, back from --to", false},
    {"--from", "TIME", "the window's start: a date, or a duration from the run's start", false},
    {"--to", "TIME", "the window's end (default: the run's end)", false},
    {"--idle-threshold", "PERCENT", "an average below this is idle (default: 5)", false},
    {"--well-utilized-threshold", "PERCENT", "an average from this up is good (default: 50)",
     false},
    {"--rank", "ORDER", "idle: most idle GPUs first (default); efficiency: highest average", false},
    {"--all", NULL, "show every holder, not just a screenful", false},
    {0},
};

static const struct flag run_flags[] = {
    {"--pool", "POOL", "count only this pool", false},
    {"--within", "QUOTA", "count only the jobs in this quota and below it", false},
    {"--samples", "N", "how many samples to take (default: 12 to 30, by the window)", false},
    {"--idle-now", NULL, "list the jobs that are idle now, in every project", false},
    {"--drill-limit", "N", "list at most N idle jobs a project (default: 10)", false},
    {0},
};

static const struct flag metrics_flags[] = {
    {"--metrics", "FILE", "analyse a real cluster's series instead: a table, or Run:ai's JSON",
     false},
    {"--timezone", "ZONE", "of that file's dates that have no offset (default: UTC)", false},
    {"--date-order", "ORDER", "day_first or month_first, where the file does not show which",
     false},
    {"--decimal-mark", "MARK", "point or comma, where the file does not show which", false},
    {"--price", "PRICE", "of one GPU-hour, to give the cost of that file's idle hours", false},
    {"--currency", "LABEL", "of that price, such as EUR", false},
    {0},
};

/* Those that the command to run next keeps. */
static const char *const lasting_flags[] = {
    "--db",         "--run",          "--metrics",        "--timezone",
    "--date-order", "--decimal-mark", "--window",         "--from",
    "--to",         "--pool",         "--idle-threshold", "--well-utilized-threshold",
    "--price",      "--currency",
};

static bool check_source(const struct arguments *arguments, struct error *error)
{
    for (const struct flag *flag = run_flags; flag->name; flag++)
        if (!arguments_exclude(arguments, "--metrics", flag->name, error))
            return false;
    for (const struct flag *flag = metrics_flags; flag->name; flag++)
        if (argument_given(arguments, flag->name) && !argument_given(arguments, "--metrics"))
            return error_input(
                error, "%s is about the file of --metrics; add that, or leave it out", flag->name);
    return arguments_exclude(arguments, "--metrics", "--run", error);
}

static bool read_count(const struct arguments *arguments, const char *name, int64_t min,
                       int64_t max, uint32_t *count, struct error *error)
{
    int64_t whole = *count;
    bool is_read = argument_whole(arguments, name, min, max, &whole, error);

    *count = (uint32_t)whole;
    return is_read;
}

static bool read_threshold(const struct arguments *arguments, const char *name, int32_t *ppm,
                           struct error *error)
{
    const char *text = argument_text(arguments, name);
    int64_t read_ppm = *ppm;

    if (text && !value_percent(text, &read_ppm, error))
        return argument_error(error, name);
    *ppm = (int32_t)read_ppm;
    return true;
}

static bool read_thresholds(const struct arguments *arguments, struct waste_options *options,
                            struct error *error)
{
    if (!read_threshold(arguments, "--idle-threshold", &options->idle_ppm, error) ||
        !read_threshold(arguments, "--well-utilized-threshold", &options->well_utilized_ppm, error))
        return false;
    if (argument_given(arguments, "--idle-threshold") &&
        argument_given(arguments, "--well-utilized-threshold") &&
        options->idle_ppm > options->well_utilized_ppm)
        return error_input(error,
                           "--idle-threshold (%g) is above --well-utilized-threshold (%g); "
                           "lower the one or raise the other",
                           (double)options->idle_ppm / PERCENT_PPM,
                           (double)options->well_utilized_ppm / PERCENT_PPM);
    return true;
}

static bool read_keywords(const struct arguments *arguments, struct waste_options *options,
                          struct error *error)
{
    static const char *const windows[] = {"last_1h", "last_24h", "last_7d", "last_30d"};
    static const int64_t lengths_s[] = {HOUR_S, DAY_S, WEEK_S, 30 * DAY_S};
    int scope = SCOPE_PROJECT;
    int rank = RANK_IDLE;
    int window = -1;

    if (!argument_keyword(arguments, "--scope", scope_names, SCOPE_COUNT, &scope, error) ||
        !argument_keyword(arguments, "--rank", rank_names, RANK_COUNT, &rank, error) ||
        !argument_keyword(arguments, "--window", windows, COUNT_OF(windows), &window, error))
        return false;
    options->scope = (enum waste_scope)scope;
    options->rank = (enum waste_rank)rank;
    options->last_s = window < 0 ? 0 : lengths_s[window];
    return true;
}

static bool read_price(const struct arguments *arguments, struct waste_options *options,
                       struct error *error)
{
    const char *text = argument_text(arguments, "--price");
    int64_t price_ppm;

    options->currency = argument_text(arguments, "--currency");
    if (!text)
        return !options->currency ||
               error_input(error,
                           "--currency is the label of a price; add --price, or leave it out");
    if (options->currency && strlen(options->currency) > MAX_CURRENCY_BYTES)
        return error_input(error, "--currency: that is too long; give a short label, such as EUR");
    if (!value_scaled(text, PPM, MAX_PRICE, &price_ppm, error))
        return argument_error(error, "--price");
    options->price = (double)price_ppm / PPM;
    return true;
}

/* All but the window's ends, which need the date of second 0. */
static bool read_options(const struct arguments *arguments, struct waste_options *options,
                         struct error *error)
{
    *options = waste_defaults;
    options->keeps_points = false;
    if (!argument_given(arguments, "--all") && !argument_given(arguments, "--json"))
        options->ranked_count = usual_rows.most;
    options->pool = argument_text(arguments, "--pool");
    options->holder = argument_text(arguments, "--holder");
    options->within = argument_text(arguments, "--within");
    options->held_now = argument_given(arguments, "--held-now");
    options->idle_now = argument_given(arguments, "--idle-now");
    return check_source(arguments, error) && read_price(arguments, options, error) &&
           arguments_exclude(arguments, "--window", "--from", error) &&
           read_keywords(arguments, options, error) && read_thresholds(arguments, options, error) &&
           read_count(arguments, "--samples", 1, MAX_WASTE_SAMPLES, &options->sample_count,
                      error) &&
           read_count(arguments, "--max-entities", 1, MAX_JOBS, &options->max_entities, error) &&
           read_count(arguments, "--drill-limit", 0, MAX_JOBS, &options->drill_limit, error);
}

static bool read_window(const struct arguments *arguments, const struct zone *zone,
                        int64_t start_unix_s, struct waste_options *options, struct error *error)
{
    return argument_time(arguments, "--from", zone, start_unix_s, &options->from_s, error) &&
           argument_time(arguments, "--to", zone, start_unix_s, &options->to_s, error);
}

static void print_run(const struct terminal *terminal, const struct record *record)
{
    struct provenance provenance = provenance_of(record->scenario);
    struct unserved unserved = unserved_of(record);
    struct prose prose = {0};

    provenance_print_changes(terminal, &provenance);
    if (!unserved_has_any(&unserved))
        return;
    prose_add(&prose, "In this run, ");
    add_unserved(&prose, &unserved);
    prose_add(&prose, ".");
    terminal_item(terminal, STYLE_BOLD, "Unserved", &prose);
}

/* It releases the waste, which is NULL after a failure. */
static bool report(const struct arguments *arguments, struct waste *waste)
{
    if (!waste)
        return false;
    if (argument_given(arguments, "--json")) {
        struct json_writer json = {.file = stdout};

        json_open_object(&json, NULL);
        waste_put_json(&json, waste);
        json_close(&json);
    } else {
        struct terminal terminal = terminal_open(stdout);
        struct prose command = {0};

        say_command(&command, "waste");
        for (size_t i = 0; i < COUNT_OF(lasting_flags); i++)
            say_given_flag(&command, arguments, lasting_flags[i]);
        waste_print(&terminal, waste,
                    argument_given(arguments, "--all") ? NO_ROW_LIMIT : usual_rows, NULL);
        if (waste->record)
            print_run(&terminal, waste->record);
        waste_print_next(&terminal, waste, command.text);
        free(command.text);
    }
    waste_destroy(waste);
    return true;
}

static bool analyse_run(const struct arguments *arguments, struct waste_options *options,
                        struct error *error)
{
    struct saved_run run;

    if (!saved_run_open(&run, arguments, error))
        return false;
    message_notes(run.scenario->notes, run.scenario->note_count);

    bool is_done =
        read_window(arguments, run.scenario->zone, run.scenario->start_unix_s, options, error) &&
        report(arguments, waste_create(run.record, options, error));
    if (is_done && options->to_s > run.record->end_s)
        message_warning("the window ends %s after the run does, so nothing is held now",
                        word_duration((double)(options->to_s - run.record->end_s)).text);
    saved_run_free(&run);
    return is_done;
}

static bool read_spelling(const struct arguments *arguments, struct arena *arena,
                          struct spelling *spelling, struct error *error)
{
    const char *zone = argument_text(arguments, "--timezone");
    int order = DATE_ORDER_UNKNOWN;
    int mark = DECIMAL_UNKNOWN;

    if (zone && !zone_load(arena, zone, (struct place){0}, &spelling->zone, error))
        return argument_error(error, "--timezone");
    if (!argument_keyword(arguments, "--date-order", date_order_names, COUNT_OF(date_order_names),
                          &order, error) ||
        !argument_keyword(arguments, "--decimal-mark", decimal_mark_names,
                          COUNT_OF(decimal_mark_names), &mark, error))
        return false;
    spelling->date_order = (enum date_order)order;
    spelling->decimal_mark = (enum decimal_mark)mark;
    return true;
}

/* In a file with dates, a duration counts from the first time, unless it is as large as a Unix
 * time. */
static bool read_file_time(const struct arguments *arguments, const char *name,
                           const struct zone *zone, const struct metrics *metrics, int64_t *time_s,
                           struct error *error)
{
    const char *text = argument_text(arguments, name);

    if (!argument_time(arguments, name, zone, 0, time_s, error))
        return false;
    if (text && value_is_date(text) && !metrics->is_dated)
        return error_input(error, "%s: the file's times have no dates; give a duration, such as 2h",
                           name);
    if (text && !value_is_date(text) && metrics->is_dated && *time_s < FIRST_LIKELY_UNIX_S)
        *time_s += metrics->times_s[0];
    return true;
}

static bool analyse_metrics(const struct arguments *arguments, struct waste_options *options,
                            struct error *error)
{
    struct arena arena = {0};
    struct spelling spelling = {0};
    struct metrics metrics;
    bool is_done = read_spelling(arguments, &arena, &spelling, error) &&
                   metrics_read(argument_text(arguments, "--metrics"), spelling, &metrics, error);

    if (is_done) {
        message_notes(metrics.notes, metrics.note_count);
        if (argument_given(arguments, "--scope"))
            message_note("the holders are those of the file, whatever --scope says");
        is_done =
            read_file_time(arguments, "--from", spelling.zone, &metrics, &options->from_s, error) &&
            read_file_time(arguments, "--to", spelling.zone, &metrics, &options->to_s, error) &&
            report(arguments, waste_of_metrics(&metrics, spelling.zone, options, error));
        arena_free(&metrics.arena);
    }
    arena_free(&arena);
    return is_done;
}

static bool run(const struct arguments *arguments, struct error *error)
{
    struct waste_options options;

    if (!read_options(arguments, &options, error))
        return false;
    if (argument_given(arguments, "--metrics"))
        return analyse_metrics(arguments, &options, error);
    return analyse_run(arguments, &options, error);
}

const struct command waste_command = {
    .name = "waste",
    .summary = "show who holds GPUs that sit idle, in a saved run or on a real cluster",
    .details = "It samples each holder's utilization over a window, which is the run's measured "
               "time unless you give one. \"Now\" is the window's last second.",
    .example = "waste --scope department\n"
               "waste --window last_7d --held-now --max-entities 10\n"
               "waste --metrics utilization.csv",
    .flags = {saved_run_flags, analysis_flags, run_flags, metrics_flags, json_flags},
    .run = run,
};
