#include "report/format/run/provenance_report.h"

#include <math.h>
#include <string.h>

#include "report/format/words.h"

/* A clause has either a cause before the jobs, or what happens to them after the jobs. */
static const struct {
    const char *cause, *fate_of_one, *fate_of_many;
} shortfalls[SHORTFALL_COUNT] = {
    [SHORT_MAX_RUNTIME] = {.cause = "max_runtime ends"},
    [SHORT_IDLE_TIMEOUT] = {.cause = "idle_timeout ends"},
    [SHORT_EVICTED] = {.cause = "evictions end"},
    [SHORT_INTERRUPTED] = {.cause = "interruptions end"},
    [SHORT_STOPPED] = {NULL, "is stopped early", "are stopped early"},
    [SHORT_REJECTED] = {NULL, "is rejected", "are rejected"},
    [SHORT_NEVER_STARTED] = {NULL, "never starts", "never start"},
};

void say_changes(struct prose *prose, const struct provenance *provenance)
{
    if (provenance->variant) {
        prose_say(prose, "--variant ");
        prose_add_shell_word(prose, provenance->variant);
    }
    for (size_t i = 0; i < provenance->setting_count; i++) {
        struct prose setting = {0};

        prose_add(&setting, "%s=%s", provenance->settings[i].path, provenance->settings[i].value);
        prose_say(prose, "--set ");
        prose_add_shell_word(prose, setting.text);
        free(setting.text);
    }
}

void say_what_is_measured(struct prose *prose, const struct provenance *provenance)
{
    if (provenance->has_measure)
        prose_say(prose,
                  "Figures about jobs cover the whole lives of the jobs that were submitted in the "
                  "measured time. %s cover only that time.",
                  provenance->is_of_study ? "Use above quota and the ledger"
                                          : "Capacity, use above quota and the waste report");
}

static void add_wait_error(struct prose *prose, double simulated_s, double recorded_s)
{
    prose_add(prose, "%s against %s", word_duration(simulated_s).text,
              word_duration(recorded_s).text);
    if (recorded_s >= 1 && fabs(simulated_s - recorded_s) >= 1)
        prose_add(prose, " (%s too %s)",
                  word_percent(100 * fabs(simulated_s - recorded_s) / recorded_s).text,
                  simulated_s > recorded_s ? "long" : "short");
}

void say_base_error(struct prose *prose, const struct recorded_waits *waits)
{
    if (waits->job_count == 0)
        return;
    prose_say(prose, "For the %s with recorded waits, the base gives a mean wait of ",
              word_counted(waits->job_count, "job").text);
    add_wait_error(prose, waits->simulated.mean_s, waits->recorded.mean_s);
    prose_add(prose, " and a p95 wait of ");
    add_wait_error(prose, waits->simulated.p95_s, waits->recorded.p95_s);
    prose_add(prose, recorded_waits_are_close(waits)
                         ? "."
                         : ", so calibrate the scenario before you rely on this answer.");
    if (recorded_history_is_short(waits))
        prose_say(prose,
                  "These jobs cover only %s, which is too short to base a decision on. Use two "
                  "weeks or more.",
                  word_duration((double)waits->measured_s).text);
}

static size_t count_shortfalls(const struct unserved *unserved)
{
    size_t count = 0;

    for (size_t i = 0; i < SHORTFALL_COUNT; i++)
        count += unserved->counts[i] > 0;
    return count;
}

bool unserved_has_any(const struct unserved *unserved)
{
    return count_shortfalls(unserved) > 0;
}

void add_unserved(struct prose *prose, const struct unserved *unserved)
{
    size_t count = count_shortfalls(unserved), said = 0;

    for (size_t i = 0; i < SHORTFALL_COUNT; i++) {
        double jobs = unserved->counts[i];
        bool is_all = jobs == unserved->jobs;
        struct word who =
            is_all ? (struct word){"every job"}
                   : word_printf("%s job%s", word_amount(jobs).text, jobs == 1 ? "" : "s");

        if (!(jobs > 0))
            continue;
        prose_add(prose, "%s", list_joint(said++, count));
        if (shortfalls[i].cause)
            prose_add(prose, "%s %s", shortfalls[i].cause, who.text);
        else
            prose_add(prose, "%s %s", who.text,
                      is_all || jobs == 1 ? shortfalls[i].fate_of_one : shortfalls[i].fate_of_many);
    }
}

void say_unserved_under(struct prose *prose, const char *name, const struct unserved *unserved)
{
    if (!unserved_has_any(unserved))
        return;
    prose_say(prose, "Under %s, ", name);
    add_unserved(prose, unserved);
    prose_add(prose, ".");
}

bool note_tells_of_random_series(const struct note *note)
{
    return strncmp(note->text, RANDOM_SERIES_NOTE, strlen(RANDOM_SERIES_NOTE)) == 0;
}

void provenance_print_changes(const struct terminal *terminal, const struct provenance *provenance)
{
    struct prose prose = {0};

    say_changes(&prose, provenance);
    terminal_item(terminal, STYLE_BOLD, "With", &prose);
    for (size_t i = 0; i < provenance->note_count; i++) {
        if (note_tells_of_random_series(&provenance->notes[i])) {
            prose_add(&prose, "The %s.", provenance->notes[i].text);
            terminal_item(terminal, STYLE_WARN, "Readings", &prose);
        }
    }
}

void provenance_print(const struct terminal *terminal, const struct provenance *provenance)
{
    struct prose prose = {0};

    provenance_print_changes(terminal, provenance);
    say_what_is_measured(&prose, provenance);
    terminal_item(terminal, STYLE_BOLD, "Measured", &prose);
    say_base_error(&prose, &provenance->base_error);
    terminal_item(terminal,
                  recorded_waits_are_close(&provenance->base_error) &&
                          !recorded_history_is_short(&provenance->base_error)
                      ? STYLE_BOLD
                      : STYLE_WARN,
                  "Accuracy", &prose);
}

void setting_put_value(struct json_writer *json, const char *key, const char *value)
{
    const char *digits = value + (*value == '-');
    char *end;
    double number = strtod(value, &end);
    bool is_number = digits[strspn(digits, "0123456789.")] == '\0' && end > value && *end == '\0' &&
                     (digits[0] != '0' || digits[1] == '\0' || digits[1] == '.') &&
                     fabs(number) < 1e15;

    if (is_number)
        json_put_number(json, key, number);
    else
        json_put_text(json, key, value);
}

/* An object may have a key only once. */
void settings_put_json(struct json_writer *json, const char *key, const struct setting *settings,
                       size_t count)
{
    struct arena arena = {0};

    settings = settings_in_effect(&arena, settings, &count);
    json_open_object(json, key);
    for (size_t i = 0; i < count; i++)
        setting_put_value(json, settings[i].path, settings[i].value);
    json_close(json);
    arena_free(&arena);
}

static void put_notes(struct json_writer *json, const struct provenance *provenance,
                      bool are_warnings)
{
    json_open_array(json, are_warnings ? "warnings" : "notes");
    for (size_t i = 0; i < provenance->note_count; i++)
        if (provenance->notes[i].is_warning == are_warnings)
            json_put_text(json, NULL, provenance->notes[i].text);
    json_close(json);
}

static void put_wait_figures(struct json_writer *json, const char *key, struct wait_figures figures)
{
    json_open_object(json, key);
    json_put_number(json, figure_names[FIGURE_MEAN_WAIT], figures.mean_s);
    json_put_number(json, figure_names[FIGURE_P50_WAIT], figures.p50_s);
    json_put_number(json, figure_names[FIGURE_P95_WAIT], figures.p95_s);
    json_close(json);
}

void recorded_waits_put_json(struct json_writer *json, const struct recorded_waits *waits)
{
    json_put_integer(json, "jobs", waits->job_count);
    put_wait_figures(json, "recorded", waits->recorded);
    put_wait_figures(json, "simulated", waits->simulated);
}

static void put_base_error(struct json_writer *json, const struct recorded_waits *waits)
{
    struct prose verdict = {0};

    if (waits->job_count == 0) {
        json_put_null(json, "base_error");
        return;
    }
    json_open_object(json, "base_error");
    say_base_error(&verdict, waits);
    json_put_prose(json, "verdict", &verdict);
    recorded_waits_put_json(json, waits);
    json_close(json);
}

void provenance_put_json(struct json_writer *json, const struct provenance *provenance)
{
    settings_put_json(json, "set", provenance->settings, provenance->setting_count);
    json_put_text(json, "currency", provenance->currency);
    if (provenance->is_of_study)
        put_base_error(json, &provenance->base_error);
    put_notes(json, provenance, false);
    put_notes(json, provenance, true);
}

void study_provenance_put_json(struct json_writer *json, const struct provenance *provenance)
{
    json_put_text(json, "variant", provenance->variant);
    provenance_put_json(json, provenance);
}
