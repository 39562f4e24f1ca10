/* evictions_section.c - who evicted whom, quota against quota. */
#include <math.h>

#include "report/analysis/common/own_jobs.h"
#include "report/analysis/common/top.h"
#include "report/format/html/run/sections.h"
#include "report/format/run/run_words.h"

enum { MATRIX_SIDE = 14, OPEN_PAIRS = 10, MAX_PAIRS = 300 };

/* The quotas that evicted most, or were evicted most, in the tree's order. */
static struct top choose_side(const struct analysis *analysis, bool of_victims)
{
    uint32_t quota_count = analysis->record->scenario->quota_count;
    uint64_t *counts = memory_zeroed(quota_count, sizeof *counts);
    struct top top = {.most = MATRIX_SIDE};

    for (size_t i = 0; i < analysis->eviction_count; i++) {
        const struct eviction_count *pair = &analysis->evictions[i];

        counts[of_victims ? pair->of_quota : pair->by_quota] += pair->count;
    }
    for (uint32_t quota = 0; quota < quota_count; quota++)
        if (counts[quota] > 0)
            top_offer(&top, quota, (double)counts[quota]);
    top_sort_by_id(&top);
    free(counts);
    return top;
}

/* A quota's place on a side, or the side's count. */
static size_t place_on(const struct top *side, uint32_t quota)
{
    size_t place = 0;

    while (place < side->count && side->items[place].id != quota)
        place++;
    return place;
}

struct matrix {
    struct top rows, columns;
    double counts[MATRIX_SIDE][MATRIX_SIDE], most;
};

static struct matrix matrix_of(const struct analysis *analysis)
{
    struct matrix matrix = {choose_side(analysis, false), choose_side(analysis, true), .most = 0};

    for (size_t i = 0; i < analysis->eviction_count; i++) {
        const struct eviction_count *pair = &analysis->evictions[i];
        size_t row = place_on(&matrix.rows, pair->by_quota);
        size_t column = place_on(&matrix.columns, pair->of_quota);

        if (row == matrix.rows.count || column == matrix.columns.count)
            continue;
        matrix.counts[row][column] += (double)pair->count;
        matrix.most = fmax(matrix.most, matrix.counts[row][column]);
    }
    return matrix;
}

/* The subject is the scenario, and a row's id is the quota that evicted. */
static struct report_cell side_name(const struct cell_place *at)
{
    const struct scenario *scenario = at->subject;

    return (struct report_cell){.text =
                                    arena_printf(at->arena, "%s%s", scenario->quotas[at->id].name,
                                                 own_jobs_mark(scenario, (uint32_t)at->id))};
}

/* The column's data is the matrix, and its item is a place among the victims. */
static void put_count(FILE *file, const struct cell_place *at)
{
    const struct matrix *matrix = at->column->data;
    double count = matrix->counts[at->row_number - 1][at->column->item];

    markup(file, "<td style='--share:%.2f'>%s</td>",
           count > 0 ? 0.7 * sqrt(count / matrix->most) : 0,
           count > 0 ? word_count(count).text : "");
}

static void put_matrix(FILE *file, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct matrix matrix = matrix_of(analysis);
    struct report_table table = {.subject = scenario};

    /* If there are many more quotas than the matrix has room for, nearly all its cells are empty.
     */
    if (matrix.rows.count < 3 || matrix.columns.count < 3 ||
        matrix.rows.offered > 2 * matrix.rows.most)
        return;
    report_table_add(&table, (struct report_column){"jobs of each row evicted jobs of each column",
                                                    ALIGN_NAME, .cell = side_name});
    for (size_t i = 0; i < matrix.columns.count; i++) {
        struct cell_place at = {scenario, matrix.columns.items[i].id, .arena = &table.arena};

        report_table_add(&table, (struct report_column){side_name(&at).text, ALIGN_RIGHT, .item = i,
                                                        .data = &matrix, .draw = put_count});
    }
    for (size_t i = 0; i < matrix.rows.count; i++)
        vec_push(&table.rows, (struct report_row){.id = matrix.rows.items[i].id});
    page_table(file, "matrix", &table);
    if (matrix.rows.count < matrix.rows.offered || matrix.columns.count < matrix.columns.offered)
        page_paragraph(file, "note", "Each side has the quotas that were most involved.");
}

enum pair_part { PAIR_BY, PAIR_OF, PAIR_RULE, PAIR_TIMES, PAIR_BAR, PAIR_LOST };

static struct report_cell pair_cell(const struct cell_place *at)
{
    const struct analysis *analysis = at->subject;
    const struct scenario *scenario = analysis->record->scenario;
    const struct eviction_count *pair = &analysis->evictions[at->id];
    const char *rule = scenario->rule_names[pair->rule];
    uint32_t quota = at->column->item == PAIR_BY ? pair->by_quota : pair->of_quota;

    switch ((enum pair_part)at->column->item) {
    case PAIR_BY:
    case PAIR_OF:
        return (struct report_cell){scenario->quotas[quota].name,
                                    .note =
                                        quota_is_leaf(scenario->quotas, quota) ? NULL : OWN_JOBS};
    case PAIR_TIMES:
        return cell_of_word(at, word_count((double)pair->count));
    case PAIR_LOST:
        return cell_of_word(at, word_amount(gpu_time_hours(pair->lost)));
    default:
        return (struct report_cell){
            rule, .number = (double)pair->count,
            .key_class = arena_string(at->arena, page_rule_class(scenario, rule).text)};
    }
}

static void put_pairs(FILE *file, const struct analysis *analysis)
{
    static const struct report_column columns[] = {
        {"jobs of", ALIGN_NAME, .cell = pair_cell, PAIR_BY},
        {"evicted jobs of", ALIGN_NAME, .cell = pair_cell, PAIR_OF},
        {"times", ALIGN_RIGHT, .cell = pair_cell, PAIR_TIMES},
        {"lost GPU-h", ALIGN_RIGHT, .cell = pair_cell, PAIR_LOST},
        {"rule", ALIGN_LEFT, .cell = pair_cell, PAIR_RULE},
        {"", ALIGN_LEFT, .cell = pair_cell, PAIR_BAR, .bar_class = "plain"},
    };
    struct report_table table = {.subject = analysis};

    report_table_add_all(&table, columns, COUNT_OF(columns));
    report_table_add_rows(&table, (size_t)min64((int64_t)analysis->eviction_count, MAX_PAIRS));
    page_fold_rows(&table, OPEN_PAIRS);
    page_table(file, "eviction-table", &table);
    listing_note_cut(file, MAX_PAIRS, analysis->eviction_count, ALL_ROWS);
}

void section_evictions(FILE *file, const struct analysis *analysis)
{
    struct prose prose = {0};

    if (summary_is_empty(&analysis->summary))
        return;
    page_section(file, "evictions", "Who evicted whom");
    say_evictions(&prose, analysis);
    if (analysis->eviction_count == 0)
        prose_say(&prose, "No job evicted another.");
    if (analysis->interruption_count > 0)
        prose_say(&prose, "Closures and failures are not evictions: they caused %s, which lost %s.",
                  word_counted((double)analysis->interruption_count, "interruption").text,
                  word_gpu_hours(gpu_time_hours(analysis->interruption_lost)).text);
    page_prose(file, "lead", &prose);
    if (analysis->eviction_count == 0)
        return;
    put_matrix(file, analysis);
    put_pairs(file, analysis);
}
