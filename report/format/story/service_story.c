#include "report/format/story/service_story.h"

#include "report/format/run/provenance_report.h"
#include "report/format/service/service_report.h"
#include "report/format/story/telling.h"

enum { STEPS_SHOWN = 24 };

static bool is_replica(const struct service_story *story, uint32_t job)
{
    return service_of_job(&story->record->scenario->table, job) == story->service;
}

uint32_t service_story_replica(const struct service_story *story)
{
    const struct record *record = story->record;
    struct service_results *moment =
        story->at_s == NO_TIME_S
            ? NULL
            : service_results_create(record->scenario, record,
                                     (struct interval){story->at_s, story->at_s + 1});
    uint32_t worst = NO_ID;
    int64_t worst_s = 0;

    for (uint32_t job = 0; job < record->job_count; job++) {
        int64_t missed_s = replica_missed_s(story->results->jobs[job]);

        if (missed_s > worst_s && is_replica(story, job) &&
            (!moment || replica_missed_s(moment->jobs[job]) > 0)) {
            worst = job;
            worst_s = missed_s;
        }
    }
    service_results_destroy(moment);
    return worst;
}

static void tell_service(struct prose *prose, const struct service_story *story)
{
    const struct scenario *scenario = story->record->scenario;
    const struct service *service = &scenario->table.services[story->service];
    const struct job_spec *spec = &scenario->specs[service->spec];
    const struct demand *demand = &scenario->demands[spec->first_demand];
    const struct service_result *result = &story->results->items[story->service];

    prose_say(prose, "%s (quota %s, priority %d) is a service that wanted %s replica%s of %s each",
              service_name(scenario, story->service), scenario->quotas[spec->quota].name,
              spec->priority, word_replica_range(result).text, result->most == 1 ? "" : "s",
              word_devices(&scenario->pools[demand->pool], demand->mgpus).text);
    if (service->rule.kind != SCALING_FIXED) {
        prose_add(prose, ". It follows ");
        say_scaling_rule(prose, &service->rule);
    }
    prose_add(prose, ".");
    if (service->capped_s > 0)
        prose_say(prose, "For %s it needed more replicas than its `max`.",
                  word_duration((double)service->capped_s).text);
    say_replica_time(prose, result->time);
    if (result->short_s > 0)
        prose_say(prose, "It had too few replicas for %s",
                  word_duration((double)result->short_s).text);
    if (result->down_s > 0)
        prose_add(prose, ", and none for %s of that", word_duration((double)result->down_s).text);
    if (result->short_s > 0)
        prose_add(prose, ".");
    if (result->preemptions > 0)
        prose_say(prose, "Its replicas were evicted %s.", word_times(result->preemptions).text);
}

/* A long list is cut to the steps around the time that matters most. */
static size_t first_shown_step(const struct service_story *story)
{
    const struct service_result *result = &story->results->items[story->service];
    int64_t focus_s = story->at_s;
    size_t step = 0;

    if (result->steps.count <= STEPS_SHOWN)
        return 0;
    if (focus_s == NO_TIME_S && story->replica)
        focus_s = scenario_job(story->record->scenario, story->replica->job)->submit_s;
    while (step + STEPS_SHOWN < result->steps.count &&
           result->steps.items[step + STEPS_SHOWN / 4].at_s < focus_s)
        step++;
    return step;
}

static void print_steps(const struct terminal *terminal, const struct service_story *story)
{
    const struct service_result *result = &story->results->items[story->service];
    size_t first = first_shown_step(story), count = result->steps.count;
    struct grid grid = {.indent = 2};

    grid_column(&grid, ALIGN_RIGHT, "From");
    grid_column(&grid, ALIGN_RIGHT, "Wanted");
    grid_column(&grid, ALIGN_RIGHT, "Serving");
    for (size_t i = first; i < count && i < first + STEPS_SHOWN; i++) {
        struct service_step step = result->steps.items[i];

        grid_text(&grid, word_moment(story->record, step.at_s).text);
        grid_text(&grid, word_count(step.wanted).text);
        grid_cell(&grid, step.serving < step.wanted ? STYLE_WARN : STYLE_PLAIN, "%s",
                  word_count(step.serving).text);
    }
    grid_print(&grid, terminal);
    if (count > STEPS_SHOWN)
        terminal_line(terminal, STYLE_DIM,
                      "  These are %d of %s; --at picks others, and --json has all.", STEPS_SHOWN,
                      word_counted((double)count, "step").text);
}

static void tell_moment(struct prose *prose, const struct service_story *story)
{
    struct service_step step = service_step_at(&story->results->items[story->service], story->at_s);

    prose_say(prose, "At %s it wants %s, and has %s serving.",
              word_moment(story->record, story->at_s).text,
              word_counted(step.wanted, "replica").text, word_count(step.serving).text);
}

void service_story_print(const struct terminal *terminal, const struct service_story *story)
{
    struct provenance provenance = provenance_of(story->record->scenario);
    struct prose prose = {0};

    tell_service(&prose, story);
    terminal_paragraph(terminal, STYLE_BOLD, "%s", prose.text);
    prose_clear(&prose);
    if (!story->replica) /* otherwise the replica's story states them */
        provenance_print_changes(terminal, &provenance);
    terminal_newline(terminal);
    print_steps(terminal, story);
    if (story->at_s != NO_TIME_S)
        tell_moment(&prose, story);
    if (story->replica)
        prose_say(&prose, "%s that missed the most time:",
                  story->at_s == NO_TIME_S ? "The replica" : "Of those that it lacks, the one");
    if (prose.text) {
        terminal_newline(terminal);
        terminal_paragraph(terminal, STYLE_PLAIN, "%s", prose.text);
    }
    if (story->replica)
        story_print(terminal, story->replica, story->search);
    prose_clear(&prose);
}

static void put_replicas(struct json_writer *json, const struct service_story *story)
{
    const struct scenario *scenario = story->record->scenario;

    json_open_array(json, "replicas");
    for (uint32_t job = 0; job < story->record->job_count; job++) {
        if (!is_replica(story, job))
            continue;
        json_open_object(json, NULL);
        json_put_text(json, "job", scenario_job_name(scenario, job));
        json_put_time(json, "submit", scenario_job(scenario, job)->submit_s);
        json_put_time(json, "duration", scenario_job(scenario, job)->duration_s);
        json_put_time(json, "missed", replica_missed_s(story->results->jobs[job]));
        json_put_text(json, "outcome", outcome_names[story->record->jobs[job].outcome]);
        json_close(json);
    }
    json_close(json);
}

static void put_step(struct json_writer *json, const char *key, struct service_step step)
{
    json_open_object(json, key);
    json_put_time(json, "time", step.at_s);
    json_put_integer(json, "wanted", step.wanted);
    json_put_integer(json, "serving", step.serving);
    json_close(json);
}

void service_story_put_json(struct json_writer *json, const struct service_story *story)
{
    const struct service_result *result = &story->results->items[story->service];
    struct service_step asked = service_step_at(result, story->at_s);
    struct prose prose = {0};

    json_open_object(json, NULL);
    service_put_result(json, story->results, story->service);
    tell_service(&prose, story);
    json_put_prose(json, "text", &prose);
    json_open_array(json, "steps");
    for (size_t i = 0; i < result->steps.count; i++)
        put_step(json, NULL, result->steps.items[i]);
    json_close(json);
    put_replicas(json, story);
    asked.at_s = story->at_s;
    if (story->at_s == NO_TIME_S)
        json_put_null(json, "at");
    else
        put_step(json, "at", asked);
    json_open_array(json, "stories");
    if (story->replica)
        story_put_json(json, story->replica, story->search);
    json_close(json);
    json_close(json);
}
