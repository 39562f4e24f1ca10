#include "report/format/study/advise/advice_report.h"

#include "report/format/run/provenance_report.h"
#include "report/format/study/search_words.h"
#include "report/format/study/study_report.h"
#include "report/format/study/study_words.h"

static struct prose verdict_of(const struct advice *advice)
{
    struct opening opening = advice_opening(advice);
    struct prose verdict = {0};

    prose_say_opening(&verdict, &opening);
    return verdict;
}

static void print_proposal(const struct terminal *terminal, const struct advice *advice,
                           size_t place, bool shows_all)
{
    const struct proposal *proposal = &advice->proposals[place];
    struct report_table table = proposal_table(advice, proposal);
    struct prose prose = {0};

    terminal_newline(terminal);
    proposal_add_title(&prose, proposal);
    terminal_line(terminal, STYLE_BOLD, "%s", prose.text);
    prose_clear(&prose);
    report_table_print(&table, terminal);
    terminal_newline(terminal);
    proposal_say_effects(&prose, advice, proposal);
    terminal_paragraph(terminal, STYLE_PLAIN, "%s", prose.text);
    prose_clear(&prose);
    if (place == 0 || shows_all)
        comparison_print_case(terminal, advice->comparison, 1 + place, shows_all);
}

void advice_print(const struct terminal *terminal, const struct advice *advice, bool shows_all)
{
    struct prose prose = verdict_of(advice);

    terminal_paragraph(terminal, STYLE_BOLD, "%s", prose.text);
    prose_clear(&prose);
    provenance_print(terminal, &advice->comparison->provenance);
    advice_say_symptoms(&prose, advice);
    terminal_item(terminal, STYLE_BOLD, "Hurts", &prose);
    advice_say_bounds(&prose, advice);
    terminal_item(terminal, STYLE_BOLD, "Guards", &prose);
    say_effort(&prose, &advice->effort);
    terminal_item(terminal, STYLE_BOLD, "Search", &prose);
    for (size_t i = 0; i < advice->passed_over_count; i++) {
        advice_say_passed_over(&prose, advice, i);
        terminal_item(terminal, STYLE_BOLD, PASSED_OVER_LABEL, &prose);
    }
    for (size_t i = 0; i < advice->proposal_count; i++) {
        const struct proposal *proposal = &advice->proposals[i];

        print_proposal(terminal, advice, i, shows_all);
        add_variant_lines(&prose, proposal->compared->candidate.name, proposal->variant,
                          proposal->variant_count);
    }
    if (advice->proposal_count == 0)
        return;
    terminal_newline(terminal);
    terminal_paragraph(
        terminal, STYLE_DIM, "A change's effect is the %s with it, less that without it.%s%s",
        word_figure_name(advice->figure).text,
        advice->comparison->seed_count > 1 ? " ± is a 95% interval, and ~ is no clear difference."
                                           : "",
        advice->proposal_count > 1 && !shows_all ? " --all gives the tables of every proposal."
                                                 : "");
    variant_lines_print(terminal, &prose);
    if (!advice->proposals->export_command)
        return;
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_DIM, EXPORT_ADVICE);
    terminal_line(terminal, STYLE_PLAIN, "  %s", advice->proposals->export_command);
}

static void put_change_settings(struct json_writer *json, const void *subject, size_t id)
{
    const struct proposed_change *change = &((const struct proposal *)subject)->changes[id];

    settings_put_json(json, "settings", change->settings, change->setting_count);
}

static void put_proposal(struct json_writer *json, const struct advice *advice, size_t place)
{
    const struct proposal *proposal = &advice->proposals[place];
    struct report_table table = proposal_table(advice, proposal);

    json_open_object(json, NULL);
    comparison_put_case_json(json, advice->comparison, 1 + place);
    json_put_names(json, "roles", proposal->roles, role_names, ROLE_COUNT);
    json_put_text(json, "export", proposal->export_command);
    report_table_put_json(&table, json, "changes", put_change_settings);
    json_close(json);
}

static void put_symptoms(struct json_writer *json, const struct advice *advice)
{
    json_open_array(json, "symptoms");
    for (enum symptom_kind kind = 0; kind < SYMPTOM_COUNT; kind++) {
        if (advice->symptoms[kind].severity < NOTABLE_SEVERITY)
            continue;
        json_open_object(json, NULL);
        json_put_text(json, "kind", symptom_names[kind]);
        json_put_number(json, "amount", advice->symptoms[kind].amount);
        json_put_text(json, "name", advice->symptoms[kind].name);
        json_close(json);
    }
    json_close(json);
}

static void put_passed_over(struct json_writer *json, const struct advice *advice)
{
    json_open_array(json, "passed_over");
    for (size_t i = 0; i < advice->passed_over_count; i++) {
        const struct passed_over *passed = &advice->passed_over[i];
        struct prose text = {0};

        advice_say_passed_over(&text, advice, i);
        json_open_object(json, NULL);
        settings_put_json(json, "settings", passed->settings, passed->setting_count);
        json_put_names(json, "guards", passed->broken_guards, guard_names, GUARD_COUNT);
        json_put_prose(json, "text", &text);
        json_close(json);
    }
    json_close(json);
}

void advice_put_json(struct json_writer *json, const struct advice *advice)
{
    static const char *const held_out_names[] = {"seeds", "time", "nothing"};
    const struct comparison_report *comparison = advice->comparison;
    struct prose verdict = verdict_of(advice);

    json_put_text(json, "name", comparison->name);
    json_put_prose(json, "verdict", &verdict);
    json_put_bool(json, "met", !advice->missed_goal);
    json_put_text(json, "minimize", figure_names[advice->figure]);
    json_put_text(json, "for", advice->target_name);
    json_put_names(json, "allow", advice->lifted_guards, guard_names, GUARD_COUNT);
    effort_put_json(json, &advice->effort);
    json_put_text(json, "held_out", held_out_names[advice->held_out]);
    json_put_text(json, "held_out_from", advice->middle);
    json_put_integer(json, "seeds", comparison->seed_count);
    json_put_text(json, "by", grouping_names[comparison->grouping]);
    put_symptoms(json, advice);
    json_open_object(json, "base");
    comparison_put_case_json(json, comparison, 0);
    json_close(json);
    json_open_array(json, "proposals");
    for (size_t i = 0; i < advice->proposal_count; i++)
        put_proposal(json, advice, i);
    json_close(json);
    put_passed_over(json, advice);
    study_provenance_put_json(json, &comparison->provenance);
}
