/* sharing_tables.c - the tables of fair shares and of limits, on the terminal and in JSON. */
#include <math.h>

#include "report/analysis/common/scheduler_traits.h"
#include "report/format/limit_words.h"
#include "report/format/run/sharing_report.h"

static const struct fair_share *share_at(const struct cell_place *at)
{
    return &((const struct fair_shares *)at->subject)->rows.items[at->id];
}

static struct report_cell share_quota(const struct cell_place *at)
{
    const struct fair_shares *shares = at->subject;

    return (struct report_cell){.text = shares->scenario->quotas[share_at(at)->quota].name};
}

static struct report_cell share_pool(const struct cell_place *at)
{
    const struct fair_shares *shares = at->subject;

    return (struct report_cell){.text = shares->scenario->pools[share_at(at)->pool].name};
}

static struct report_cell share_figure(const struct cell_place *at)
{
    double number = share_at(at)->figures[at->column->item];

    return cell_of_number(
        at, at->column->item == SHARE_WEIGHT ? word_exact(number) : word_amount(number), number);
}

static struct report_cell share_received(const struct cell_place *at)
{
    const double *figures = share_at(at)->figures;

    if (figures[SHARE_FAIR] == 0)
        return (struct report_cell){.text = "-"};
    return cell_of_word(
        at, word_printf("%s%%", word_count(100 * figures[SHARE_HELD] / figures[SHARE_FAIR]).text));
}

static struct report_table make_share_table(const struct fair_shares *shares, bool names_pool)
{
    static const char *const titles[SHARE_FIGURE_COUNT] = {"weight", "GPUs", "asked for",
                                                           "fair share", "held"};
    struct report_table table = {.subject = shares, .indent = 2, .has_capitals = true};

    report_table_add(
        &table, (struct report_column){"quota", ALIGN_NAME, .cell = share_quota, .key = "quota"});
    if (names_pool)
        report_table_add(
            &table, (struct report_column){"pool", ALIGN_NAME, .cell = share_pool, .key = "pool"});
    for (size_t i = 0; i < SHARE_FIGURE_COUNT; i++)
        report_table_add(&table,
                         (struct report_column){titles[i], ALIGN_RIGHT, .cell = share_figure,
                                                .item = i, .key = share_figure_names[i]});
    report_table_add(&table,
                     (struct report_column){"of its share", ALIGN_RIGHT, .cell = share_received});
    for (size_t i = 0; i < shares->rows.count; i++)
        vec_push(
            &table.rows,
            (struct report_row){
                .id = i, .depth = shares->scenario->quotas[shares->rows.items[i].quota].depth});
    return table;
}

struct report_table fair_share_table(const struct fair_shares *shares)
{
    return make_share_table(shares, shares->scenario->pool_count > 1);
}

/* Keep the rows that are furthest below their share, with no indentation. */
static void keep_shortest(struct report_table *table, const struct fair_shares *shares, size_t most)
{
    struct top shortest = {.most = most < MAX_TOP ? most : MAX_TOP};

    for (size_t i = 0; i < shares->rows.count; i++) {
        const struct fair_share *share = &shares->rows.items[i];

        if (share->quota != ROOT_QUOTA)
            top_offer(&shortest, i, share->figures[SHARE_FAIR] - share->figures[SHARE_HELD]);
    }
    table->rows.count = shortest.count;
    for (size_t i = 0; i < shortest.count; i++)
        table->rows.items[i] = (struct report_row){.id = shortest.items[i].id};
}

void fair_shares_print(const struct terminal *terminal, const struct record *record,
                       struct row_limit limit)
{
    struct fair_shares shares = fair_shares_of(record);
    struct prose basis = {0};

    if (shares.rows.count == 0)
        return;

    struct report_table table = fair_share_table(&shares);
    say_share_basis(&basis, &shares);
    if (shares.rows.count > limit.most) {
        keep_shortest(&table, &shares, limit.cut_to);
        prose_say(&basis, "These quotas fell furthest short; --all shows %s.",
                  word_counted((double)(shares.rows.count - table.rows.count), "more row").text);
    }
    report_table_print(&table, terminal);
    terminal_paragraph(terminal, STYLE_DIM, "%s", basis.text);
    terminal_newline(terminal);
    free(basis.text);
    free(shares.rows.items);
}

enum held_column { HELD_QUOTA, HELD_LIMIT, HELD_WORDS, HELD_USER, HELD_JOB_HOURS, HELD_GPU_HOURS };

static struct report_cell held_cell(const struct cell_place *at)
{
    const struct held_back_subject *subject = at->subject;
    const struct scenario *scenario = subject->record->scenario;
    const struct held_back *held = &subject->items[at->id];
    double job_hours = held_back_job_hours(held), gpu_hours = gpu_time_hours(held->asked);
    struct prose words = {0};

    switch (at->column->item) {
    case HELD_QUOTA:
        return (struct report_cell){.text = scenario->quotas[held->quota].name};
    case HELD_LIMIT:
        return cell_of_number(at, word_count(held->limit), held->limit);
    case HELD_WORDS:
        add_limit(&words, scenario, &scenario->quotas[held->quota].limits[held->limit]);
        return cell_of_prose(at, &words);
    case HELD_USER:
        return (struct report_cell){.text = held_back_user(scenario, held)};
    case HELD_JOB_HOURS:
        return cell_of_number(at, word_amount(job_hours), job_hours);
    default:
        return cell_of_number(at, word_amount(gpu_hours), gpu_hours);
    }
}

struct report_table held_back_table(const struct held_back_subject *subject)
{
    static const struct report_column columns[] = {
        {"quota", ALIGN_NAME, .cell = held_cell, .item = HELD_QUOTA, .key = "quota"},
        {"limit", ALIGN_RIGHT, .cell = held_cell, .item = HELD_LIMIT, .key = "limit"},
        {"allows", ALIGN_LEFT, .cell = held_cell, .item = HELD_WORDS, .key = "allows"},
        {"user", ALIGN_NAME, .cell = held_cell, .item = HELD_USER, .key = "user"},
        {"job-hours", ALIGN_RIGHT, .cell = held_cell, .item = HELD_JOB_HOURS, .key = "job_hours"},
        {"GPU-hours", ALIGN_RIGHT, .cell = held_cell, .item = HELD_GPU_HOURS, .key = "gpu_hours"},
    };
    struct report_table table = {.subject = subject};

    report_table_add_all(&table, columns, COUNT_OF(columns));
    report_table_add_rows(&table, subject->record->held_back.count);
    return table;
}

static void put_denied(struct json_writer *json, const struct record *record)
{
    struct top denied = most_denied_quotas(record);

    if (!record_has_denied_time(record)) {
        json_put_null(json, "denied");
        return;
    }
    json_open_array(json, "denied");
    for (size_t i = 0; i < denied.count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "quota", record->scenario->quotas[denied.items[i].id].name);
        json_put_number(json, "gpu_hours", denied.items[i].weight);
        json_close(json);
    }
    json_close(json);
}

void sharing_put_json(struct json_writer *json, const struct record *record)
{
    struct held_back *held = held_back_in_order(record);
    struct held_back_subject subject = {record, held};
    struct fair_shares shares = fair_shares_of(record);
    struct report_table held_table = held_back_table(&subject);
    struct report_table share_table = make_share_table(&shares, true);

    put_denied(json, record);
    report_table_put_json(&held_table, json, "held_back", NULL);
    report_table_put_json(&share_table, json, "fair_shares", NULL);
    json_put_number(json, "fair_share_step", shares.rows.count > 0 ? (double)shares.step_s : NAN);
    free(held);
    free(shares.rows.items);
}
