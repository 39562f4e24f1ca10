#include "input/derive/derive.h"

#include <stdio.h>
#include <string.h>

#include "base/zone.h"
#include "input/derive/quotas.h"
#include "input/derive/write.h"

/* A shorter trace has no steady part to pick out, and is measured whole. */
enum { FEWEST_JOBS_TO_TRIM = 200, WARM_UP_PERCENT = 5 };

struct derived_draft {
    const struct derive_request *request;
    struct yaml entry;      /* the settings, as a mapping */
    uint32_t setting_count; /* the first of its keys, which the user gave */
    struct trace_survey survey;
    struct arena arena;
};

const struct yaml *trace_settings_read(const struct setting *settings, size_t count,
                                       struct arena *arena, struct error *error)
{
    struct yaml *items = arena_alloc(arena, count + 1, sizeof *items);
    struct yaml entry = {.key = "--set", .items = items, .kind = YAML_MAP};
    const char *keys[TRACE_KEY_COUNT];

    /* In place of "trace" itself, which is the first key. */
    memcpy(keys, trace_keys, sizeof keys);
    keys[0] = "timezone";
    for (size_t i = 0; i < count; i++) {
        const char *line = arena_printf(arena, "%s: %s", settings[i].path, settings[i].value);
        const struct yaml *map = yaml_read("--set", line, arena, error);

        if (!map || !field_keys(map, keys, TRACE_KEY_COUNT, error))
            return NULL;
        if (map->count != 1 || yaml_get(&entry, map->items->key)) {
            (void)error_input(error, "--set: give %s once", settings[i].path);
            return NULL;
        }
        items[entry.count++] = map->items[0];
    }
    return arena_copy(arena, &entry, 1, sizeof entry);
}

/* The entry is the settings, the list of files if there are several, and the keys that init adds.
 */
static bool read_settings(struct derived_draft *draft, struct error *error)
{
    const struct derive_request *request = draft->request;
    const struct yaml *settings =
        trace_settings_read(request->settings, request->setting_count, &draft->arena, error);

    if (!settings)
        return false;

    struct yaml *items = arena_alloc(&draft->arena, settings->count + 3, sizeof *items);
    struct yaml *paths = arena_alloc(&draft->arena, request->trace_count, sizeof *paths);

    draft->entry = *settings;
    draft->setting_count = settings->count;
    draft->entry.items = memcpy(items, settings->items, settings->count * sizeof *items);
    for (size_t i = 0; i < request->trace_count; i++)
        paths[i] = (struct yaml){.key = "--from", .text = request->traces[i].path};
    if (request->trace_count > 1)
        items[draft->entry.count++] = (struct yaml){.key = "trace",
                                                    .items = paths,
                                                    .count = (uint32_t)request->trace_count,
                                                    .kind = YAML_LIST};
    /* The scenario has no preemption, so the work of interrupted runs must come from the trace. */
    if (!yaml_get(settings, "runs"))
        items[draft->entry.count++] = (struct yaml){.key = "runs", .text = "all"};
    if (!yaml_get(settings, "carry_over"))
        items[draft->entry.count++] = (struct yaml){.key = "carry_over", .text = "true"};
    return true;
}

static int64_t round_down(int64_t time, int64_t step_s)
{
    int64_t at_s = time - job_time(0, job_time_is_dated(time));

    return time - (at_s % step_s + step_s) % step_s;
}

/* A date has a year from 1 to 9999, in whatever zone it is written. */
static bool can_be_written(int64_t time)
{
    return !job_time_is_dated(time) ||
           (time - DATED_S > civil_to_local_s((struct civil){.year = 1, .month = 1, .day = 2}) &&
            time - DATED_S <
                civil_to_local_s((struct civil){.year = 9999, .month = 12, .day = 31}));
}

static void write_measure(const struct trace_survey *survey, FILE *out)
{
    const struct track *submits = &survey->submits;
    int64_t first = submits->items[0].at_s, last = submits->items[submits->count - 1].at_s;
    int64_t step_s = last - first > 4 * WEEK_S ? DAY_S : HOUR_S;
    int64_t from =
        round_down(submits->items[submits->count * WARM_UP_PERCENT / 100].at_s, step_s) + step_s;
    int64_t to = round_down(last, step_s);

    if (!can_be_written(first) || !can_be_written(survey->last_end))
        return;
    if (submits->count >= FEWEST_JOBS_TO_TRIM && to - from >= 4 * step_s) {
        fputs("# A run starts empty and ends by draining. So that neither skews the figures, they\n"
              "# leave out the first twentieth of the jobs, and stop where the arrivals do.\n"
              "measure: {from: ",
              out);
        derive_write_time(out, survey->zone, from);
        fputs(", to: ", out);
    } else {
        fputs("# The figures cover every job, up to the last end in the trace.\nmeasure: {to: ",
              out);
        to = min64(survey->last_end, job_time_is_dated(first) ? first + MAX_TIME_S : MAX_TIME_S);
    }
    derive_write_time(out, survey->zone, to);
    fputs("}\n\n", out);
}

/* The trace's own zone would change how the survey read the dates of `from` and `until`. */
static void write_start(struct derived_draft *draft, FILE *out)
{
    const struct trace_facts *facts = &draft->survey.facts;
    const struct zone *zone;
    struct error ignored;

    if (*facts->zone_name && !yaml_get(&draft->entry, "timezone") &&
        !yaml_get(&draft->entry, "from") && !yaml_get(&draft->entry, "until") &&
        zone_load(&draft->arena, facts->zone_name, (struct place){0}, &zone, &ignored))
        fprintf(out, "timezone: %s\n", zone_name(zone));
    fprintf(out, "start: %s\n\n", date_rfc3339(NULL, facts->origin_unix_s).text);
}

static void write_top(struct derived_draft *draft, FILE *out)
{
    const struct trace_survey *survey = &draft->survey;

    fputs("# A first scenario, derived from a trace. Put in your real sizes, then try policies.\n",
          out);
    for (size_t i = 0; i < survey->notes.count; i++)
        derive_write_comment(out, survey->notes.items[i].text);
    fputc('\n', out);
    if (yaml_get(&draft->entry, "timezone"))
        fprintf(out, "timezone: %s\n\n", zone_name(survey->zone));
    else if (job_time_is_dated(survey->last_end))
        fputs("# timezone: Europe/Paris  # of dates that have no offset; UTC unless set\n\n", out);
    if (!job_time_is_dated(survey->last_end) && survey->facts.origin_unix_s != NO_TIME_S)
        write_start(draft, out);
    write_measure(survey, out);
}

static void write_columns(const struct derived_draft *draft, FILE *out)
{
    const struct trace_survey *survey = &draft->survey;
    const struct yaml *named = yaml_get(&draft->entry, "columns");
    const char *opening = "    columns:\n";

    for (uint32_t i = 0; named && i < named->count; i++) {
        int key = value_find_word(named->items[i].key, job_key_names, JOB_KEY_COUNT);

        if (key < 0 || !job_keys_have(survey->unusable, (enum job_field)key)) {
            fprintf(out, "%s      %s: ", opening, named->items[i].key);
            derive_write_yaml(out, &named->items[i]);
            fputc('\n', out);
            opening = "";
        }
    }
    if (*survey->facts.quota_heading && !yaml_get(named, "quota")) {
        fprintf(out, "%s      quota: ", opening);
        derive_write_text(out, survey->facts.quota_heading);
        fputc('\n', out);
        opening = "";
    }
    for (enum job_field key = 0; key < JOB_KEY_COUNT; key++) {
        if (job_keys_have(survey->unusable, key)) {
            fprintf(out, "%s      %s: none  # not read: its values need %s first\n", opening,
                    job_key_names[key], key_needs_pools(key) ? "`pools`" : "a `map`");
            opening = "";
        }
    }
}

static void write_utilization(const struct derived_draft *draft, FILE *out)
{
    const struct trace_survey *survey = &draft->survey;

    if (!survey->series) {
        if (!job_keys_have(survey->given, JOB_UTILIZATION))
            fputs("    # The trace has no utilization, so idle waste is unknown. Measure it, or "
                  "assume it:\n"
                  "    # utilization: {file: dcgm.json, align: recorded}\n"
                  "    # utilization: 60\n",
                  out);
        return;
    }

    size_t count = draft->request->reading_count;
    struct series_advice advice = series_trial_advise(survey->series);
    fprintf(out, "%s    utilization: {file: ", advice.comment);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : count > 1 ? "[" : "", out);
        derive_write_text(out, draft->request->readings[i].written);
    }
    fprintf(out, "%s%s}\n", count > 1 ? "]" : "", advice.keys);
}

static void write_trace_keys(const struct derived_draft *draft, FILE *out)
{
    for (uint32_t i = 0; i < draft->entry.count; i++) {
        const struct yaml *item = &draft->entry.items[i];

        if (i < draft->setting_count && strcmp(item->key, "columns") != 0 &&
            strcmp(item->key, "timezone") != 0) {
            fprintf(out, "    %s: ", item->key);
            derive_write_yaml(out, item);
            fputc('\n', out);
        } else if (strcmp(item->key, "carry_over") == 0) {
            fputs("    carry_over: true  # begin with the jobs that were already running or "
                  "waiting\n",
                  out);
        } else if (strcmp(item->key, "runs") == 0 && draft->survey.facts.has_requeues) {
            fputs("    runs: all  # every run of a requeued job is work; write `last` if you add "
                  "preemption\n",
                  out);
        }
    }
}

static void write_scenario(struct derived_draft *draft, FILE *out)
{
    write_top(draft, out);
    size_t teams = derive_write_quotas(&draft->survey, out);

    fputs("\nworkloads:\n  - trace:", out);
    for (size_t i = 0; i < draft->request->trace_count; i++) {
        fputs(draft->request->trace_count > 1 ? "\n      - " : " ", out);
        derive_write_text(out, draft->request->traces[i].written);
    }
    fputc('\n', out);
    write_columns(draft, out);
    write_trace_keys(draft, out);
    write_utilization(draft, out);
    fputs("\n# Try them side by side with `quotasim compare`.\nvariants:\n"
          "  growth: {workloads.*.scale: 1.4}\n",
          out);
    if (teams > 1)
        fputs("  borrowing: {quotas.*.borrow: unlimited}\n", out);
}

static bool open_readings(struct derived_draft *draft, struct error *error)
{
    size_t count = draft->request->reading_count;
    const char **paths = arena_alloc(&draft->arena, count, sizeof *paths);
    const struct zone *zone;

    if (count == 0)
        return true;
    for (size_t i = 0; i < count; i++)
        paths[i] = draft->request->readings[i].path;
    if (survey_read_zone(&draft->entry, &draft->arena, &zone, error))
        draft->survey.series = series_trial_open(zone, paths, count, error);
    return draft->survey.series != NULL;
}

char *scenario_derive(const struct derive_request *request, struct error *error)
{
    struct derived_draft draft = {.request = request};
    char *text = NULL;
    size_t length;

    if (read_settings(&draft, error) && open_readings(&draft, error) &&
        survey_take(&draft.survey, request->traces[0].path, &draft.entry, error)) {
        FILE *out = memory_stream(&text, &length);

        write_scenario(&draft, out);
        fclose(out);
        for (size_t i = 0; request->warn && i < draft.survey.notes.count; i++)
            if (draft.survey.notes.items[i].is_warning)
                request->warn(draft.survey.notes.items[i].text);
    } else if (request->setting_count == 0 && draft.survey.load.scenario &&
               (strstr(error->text, " set ") || strstr(error->text, "columns: {"))) {
        error_append(error, " (here, with --set KEY=VALUE)");
    }
    survey_free(&draft.survey);
    series_trial_destroy(draft.survey.series);
    arena_free(&draft.arena);
    return text;
}
