#include "report/format/study/remedy/remedy_report.h"

#include "report/format/run/provenance_report.h"
#include "report/format/story/telling.h"
#include "report/format/study/search_words.h"

enum { REMEDIES_SHOWN = 5, STOPPED_SHOWN = 3, REMEDY_INDENT = 6 };

static void say_stopped(struct prose *prose, const struct remedies *remedies)
{
    size_t count = remedies->kept_evicting.count;

    if (count > 0) {
        prose_say(prose,
                  "With %s, jobs were evicted again and again, so the run was stopped and "
                  "has no result: ",
                  word_counted((double)count, "change").text);
        for (size_t i = 0; i < count && i < STOPPED_SHOWN; i++)
            prose_add(prose, "%s%s", i > 0 ? "; " : "", remedies->kept_evicting.items[i]);
        if (count > STOPPED_SHOWN)
            prose_add(prose, "; and %zu more", count - STOPPED_SHOWN);
        prose_add(prose, ".");
    }
    if (remedies->effort.too_long > 0)
        prose_say(prose, "With %s, the run became far longer, so it was stopped and has no result.",
                  word_counted((double)remedies->effort.too_long, "change").text);
}

static void say_finding(struct prose *prose, const struct remedies *remedies)
{
    const char *name = scenario_job_name(remedies->record->scenario, remedies->job);
    const struct job_result *result = &remedies->record->jobs[remedies->job];
    bool has_restarts =
        result->first_start_s != NO_TIME_S &&
        result->wait_s > result->first_start_s -
                             scenario_job(remedies->record->scenario, remedies->job)->submit_s;
    struct word tried = word_counted((double)remedies->effort.tried, "single change");

    if (!job_needs_remedy(result)) {
        prose_say(prose, "%s never waited, so there is nothing to remedy.", name);
        return;
    }
    prose_say(prose, "Of %s replayed, %s would have %s %s sooner.", tried.text,
              remedies->found.count ? word_count((double)remedies->found.count).text : "none",
              has_restarts ? "started or restarted" : "started", name);
    say_stopped(prose, remedies);
    if (remedies->effort.is_interrupted)
        prose_say(prose, "The search was interrupted, with %s left to try.",
                  word_count((double)remedies->untried).text);
    else if (remedies->untried > 0)
        prose_say(prose, "A larger --budget would try up to %s more.",
                  word_count((double)remedies->untried).text);
    else if (remedies->found.count == 0)
        prose_say(prose, "It may take several changes, which `quotasim advise` looks for, or more "
                         "GPUs, which `quotasim plan` works out.");
}

static void say_gain(struct prose *prose, const struct remedies *remedies,
                     const struct job_result *after)
{
    const struct job_result *before = &remedies->record->jobs[remedies->job];

    prose_say(prose, "The job starts at %s",
              word_moment(remedies->record, after->first_start_s).text);
    if (before->first_start_s == after->first_start_s)
        prose_add(prose, " as before");
    else if (before->first_start_s != NO_TIME_S)
        prose_add(prose, ", %s sooner",
                  word_duration((double)(before->first_start_s - after->first_start_s)).text);
    if (after->wait_s == 0)
        prose_add(prose, ", and never waits.");
    else
        prose_add(prose, ", and waits %s in all.", word_duration(after->wait_s).text);
    if (after->outcome != before->outcome && after->outcome != OUTCOME_COMPLETED)
        prose_say(prose, "Its outcome is then `%s`.", outcome_names[after->outcome]);
}

static struct word word_rise(double seconds)
{
    return fabs(seconds) < 1 ? word_printf("under 1s") : word_duration(fabs(seconds));
}

static void say_cost(struct prose *prose, const struct scenario *scenario,
                     const struct side_effects *others)
{
    if (others->delayed == 0)
        prose_say(prose, "No other job waits longer.");
    else
        prose_say(prose, "%s %s longer.", word_counted(others->delayed, "other job").text,
                  others->delayed == 1 ? "waits" : "wait");
    if (others->mean_wait_s != 0)
        prose_say(prose, "The others' mean wait %s by %s.",
                  others->mean_wait_s > 0 ? "rises" : "falls", word_rise(others->mean_wait_s).text);
    if (others->worst_quota != NO_ID && others->worst_quota_wait_s != others->mean_wait_s)
        prose_say(prose, "Quota %s pays most: its mean wait rises by %s.",
                  scenario->quotas[others->worst_quota].name,
                  word_rise(others->worst_quota_wait_s).text);
    if (others->evictions > 0)
        prose_say(prose, "It adds %s.", word_counted((double)others->evictions, "eviction").text);
    if (others->loops > 0)
        prose_say(prose, "It causes %s.",
                  word_counted((double)others->loops, "eviction loop").text);
    if (others->lost_gpu_hours > 0)
        prose_say(prose, "Lost work rises by %s.", word_gpu_hours(others->lost_gpu_hours).text);
    if (others->unstarted > 0)
        prose_say(prose, "It keeps %s from ever starting.",
                  word_counted(others->unstarted, "other job").text);
    if (others->stopped > 0)
        prose_say(prose, "It stops %s early.", word_counted(others->stopped, "other job").text);
}

static void say_effects(struct prose *prose, const struct remedies *remedies,
                        const struct remedy *remedy)
{
    say_gain(prose, remedies, &remedy->job);
    say_cost(prose, remedies->record->scenario, &remedy->others);
}

static void say_flags(struct prose *prose, const struct remedy *remedy)
{
    say_changes(prose, &(struct provenance){.settings = remedy->settings,
                                            .setting_count = remedy->setting_count});
}

static void print_remedy(const struct terminal *terminal, const struct remedies *remedies,
                         const struct remedy *remedy, size_t number)
{
    struct prose prose = {0};

    terminal_newline(terminal);
    terminal_write(terminal, STYLE_DIM, "%*zu. ", REMEDY_INDENT - 2, number);
    terminal_hanging(terminal, STYLE_BOLD, REMEDY_INDENT, remedy->words);
    say_effects(&prose, remedies, remedy);
    terminal_paragraph(terminal, STYLE_PLAIN, "%*s%s", REMEDY_INDENT, "", prose.text);
    prose_clear(&prose);
    say_flags(&prose, remedy);
    terminal_line(terminal, STYLE_GOOD, "%*s%s", REMEDY_INDENT, "", prose.text);
    prose_clear(&prose);
}

void remedies_print(const struct terminal *terminal, const struct remedies *remedies,
                    bool shows_all)
{
    struct prose prose = {0};
    size_t shown = 0;

    say_finding(&prose, remedies);
    terminal_newline(terminal);
    terminal_paragraph(terminal, STYLE_BOLD, "%s", prose.text);
    prose_clear(&prose);
    for (size_t i = 0; i < remedies->found.count; i++)
        if (shows_all || (shown < REMEDIES_SHOWN && !remedies->found.items[i].is_alternative))
            print_remedy(terminal, remedies, &remedies->found.items[i], ++shown);
    if (shown == 0)
        return;
    if (shown < remedies->found.count)
        prose_say(&prose, "--all lists %s more.",
                  word_count((double)(remedies->found.count - shown)).text);
    prose_say(&prose, "These figures are from one run, so check a change with `quotasim compare` "
                      "before you adopt it.");
    terminal_newline(terminal);
    terminal_paragraph(terminal, STYLE_DIM, "%s", prose.text);
    prose_clear(&prose);
}

static void put_side_effects(struct json_writer *json, const struct scenario *scenario,
                             const struct side_effects *others)
{
    json_open_object(json, "others");
    json_put_integer(json, "delayed", others->delayed);
    json_put_number(json, "mean_wait_change", others->mean_wait_s);
    json_put_text(json, "worst_quota",
                  others->worst_quota == NO_ID ? NULL : scenario->quotas[others->worst_quota].name);
    json_put_number(json, "worst_quota_wait_change", others->worst_quota_wait_s);
    json_put_integer(json, "preemptions_change", others->evictions);
    json_put_integer(json, "loops_change", others->loops);
    json_put_number(json, "lost_gpu_hours_change", others->lost_gpu_hours);
    json_put_integer(json, "unstarted", others->unstarted);
    json_put_integer(json, "stopped", others->stopped);
    json_close(json);
}

void remedies_put_json(struct json_writer *json, const struct remedies *remedies)
{
    struct prose prose = {0};

    json_open_object(json, "remedy");
    say_finding(&prose, remedies);
    json_put_prose(json, "text", &prose);
    effort_put_json(json, &remedies->effort);
    json_put_unsigned(json, "untried", remedies->untried);
    json_open_array(json, "changes");
    for (size_t i = 0; i < remedies->found.count; i++) {
        const struct remedy *remedy = &remedies->found.items[i];

        json_open_object(json, NULL);
        json_put_text(json, "words", remedy->words);
        settings_put_json(json, "settings", remedy->settings, remedy->setting_count);
        say_flags(&prose, remedy);
        json_put_prose(json, "flags", &prose);
        json_put_time(json, "first_start", remedy->job.first_start_s);
        json_put_time(json, "wait", remedy->job.wait_s);
        json_put_text(json, "outcome", outcome_names[remedy->job.outcome]);
        put_side_effects(json, remedies->record->scenario, &remedy->others);
        say_effects(&prose, remedies, remedy);
        json_put_prose(json, "text", &prose);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}
