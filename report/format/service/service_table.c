#include "report/format/service/service_report.h"

static struct report_cell name_cell(const struct cell_place *at)
{
    const struct scenario *scenario = ((const struct service_results *)at->subject)->scenario;
    struct prose rule = {0};

    say_scaling_rule(&rule, &scenario->table.services[at->id].rule);
    return (struct report_cell){service_name(scenario, (uint32_t)at->id),
                                .note = cell_of_prose(at, &rule).text};
}

static struct report_cell quota_cell(const struct cell_place *at)
{
    const struct scenario *scenario = ((const struct service_results *)at->subject)->scenario;
    uint32_t quota = scenario->specs[scenario->table.services[at->id].spec].quota;

    return (struct report_cell){.text = scenario->quotas[quota].name};
}

enum service_figure { WANTED, MISSED, TOO_FEW, NONE, EVICTED, REPLICAS };

static struct report_cell figure_cell(const struct cell_place *at)
{
    const struct service_result *result =
        &((const struct service_results *)at->subject)->items[at->id];
    const struct word words[] = {
        [WANTED] = word_amount(replica_hours(result->time.wanted_s)),
        [MISSED] = word_amount(replica_hours(replica_missed_s(result->time))),
        [TOO_FEW] = word_duration((double)result->short_s),
        [NONE] = word_duration((double)result->down_s),
        [EVICTED] = word_count((double)result->preemptions),
        [REPLICAS] = word_replica_range(result),
    };

    return cell_of_word(at, words[at->column->item]);
}

static struct report_cell marked_missed_cell(const struct cell_place *at)
{
    const struct service_results *results = at->subject;
    struct report_cell cell = figure_cell(at);

    if (replica_missed_s(results->items[at->id].time) > 0)
        cell.style = STYLE_WARN;
    return cell;
}

struct report_table service_table(const struct service_results *results,
                                  const struct service_choice *choice, bool is_for_page)
{
    const struct report_column quota = {"quota", ALIGN_NAME, .cell = quota_cell};
    const struct report_column columns[] = {
        {"replicas", ALIGN_RIGHT, .cell = figure_cell, REPLICAS},
        {"replica-hours wanted", ALIGN_RIGHT, .cell = figure_cell, WANTED,
         .short_title = "replica-h wanted", .is_leading = true},
        {"missed", ALIGN_RIGHT, .cell = is_for_page ? figure_cell : marked_missed_cell, MISSED,
         .is_leading = true},
        {"too few for", ALIGN_RIGHT, .cell = figure_cell, TOO_FEW, .is_leading = true},
        {"none for", ALIGN_RIGHT, .cell = figure_cell, NONE, .is_leading = true},
        {"evicted", ALIGN_RIGHT, .cell = figure_cell, EVICTED, .is_leading = true},
    };
    struct report_table table = {.subject = results, .has_capitals = true};

    report_table_add(&table, (struct report_column){"service", ALIGN_NAME, .cell = name_cell});
    if (!is_for_page)
        report_table_add(&table, quota);
    report_table_add_all(&table, columns, COUNT_OF(columns));
    if (is_for_page)
        report_table_add(&table, quota);
    for (size_t i = 0; i < choice->count; i++)
        vec_push(&table.rows, (struct report_row){.id = choice->items[i]});
    return table;
}

void services_print(const struct terminal *terminal, const struct record *record,
                    struct row_limit limit)
{
    struct service_results *results = service_results_measured(record);
    struct prose prose = {0};

    if (!results)
        return;

    struct service_choice choice =
        services_choose(results, results->count > limit.most ? limit.cut_to : SIZE_MAX);
    if (choice.count > 0) {
        struct report_table table = service_table(results, &choice, false);

        report_table_print(&table, terminal);
        if (choice.left_out > 0)
            terminal_line(terminal, STYLE_DIM,
                          "and %s more, which missed no more; --all shows them",
                          word_count((double)choice.left_out).text);
        say_replica_time(&prose, results->total);
        terminal_paragraph(terminal, STYLE_PLAIN, "%s", prose.text);
        prose_clear(&prose);
        terminal_newline(terminal);
    }
    free(choice.items);
    service_results_destroy(results);
}
