/* capacity_sections.c - lent pools with their hand-backs, and energy. */
#include <math.h>

#include "base/zone.h"
#include "report/format/html/run/sections.h"

enum { OPEN_HANDBACKS = 10 };

/* Each is part of the one before it. */
enum lent_layer { PROMISED, USABLE, HELD, USEFUL, LAYER_COUNT };
static const struct key layer_keys[LAYER_COUNT] = {
    {"free", "promised"}, {"plain", "usable"}, {"idle", "held"}, {"busy", "useful"}};

static const struct pool_lending *lent_at(const struct cell_place *at)
{
    return &((const struct analysis *)at->subject)->lending->pools[at->id];
}

static double layer_hours(const struct pool_lending *lent, size_t layer)
{
    const gpu_time times[LAYER_COUNT] = {lent->time.promised, lent->time.usable, lent->time.held,
                                         lent->time.useful};

    return gpu_time_hours(times[layer]);
}

static struct report_cell lent_name(const struct cell_place *at)
{
    struct report_cell cell = pool_name_cell(at);

    cell.note =
        arena_printf(at->arena, "%s of %s late", word_count((double)lent_at(at)->late_count).text,
                     word_counted((double)lent_at(at)->returned_count, "hand-back").text);
    return cell;
}

static struct report_cell layer_cell(const struct cell_place *at)
{
    return cell_of_word(at, word_amount(layer_hours(lent_at(at), at->column->item)));
}

static struct report_cell interruptions_cell(const struct cell_place *at)
{
    return cell_of_word(at, word_count((double)lent_at(at)->interruptions));
}

static void put_layers(FILE *file, const struct cell_place *at)
{
    double promised_hours = layer_hours(lent_at(at), PROMISED);
    struct plot strip = strip_open(file, (struct scale){.high = promised_hours}, "tall");

    for (size_t i = 0; i < LAYER_COUNT && promised_hours > 0; i++) {
        double hours = layer_hours(lent_at(at), i);

        plot_box(&strip, layer_keys[i].style, (struct plot_point){0, 0},
                 (struct plot_point){hours, 1}, "%s\n%s GPU-hours", layer_keys[i].label,
                 word_amount(hours).text);
    }
    strip_close(&strip);
}

enum late_part { LATE_POOL, LATE_BY, LATE_DUE, LATE_HANDED_BACK };

/* A row's id is a loan. */
static struct report_cell late_cell(const struct cell_place *at)
{
    const struct analysis *analysis = at->subject;
    const struct scenario *scenario = analysis->record->scenario;
    const struct loan_result *result = &analysis->lending->loans[at->id];
    int64_t at_s =
        at->column->item == LATE_DUE ? result->handback.loan.closes_s : result->handback.emptied_s;

    if (at->column->item == LATE_POOL)
        return (struct report_cell){.text = scenario->pools[result->handback.pool].name};
    if (at->column->item == LATE_BY)
        return cell_of_word(at, word_exact_duration(result->late_s));
    return (struct report_cell){
        .text = arena_string(
            at->arena,
            date_format(scenario->zone, scenario->start_unix_s + at_s, DATE_SECOND).text)};
}

static void put_late(FILE *file, const struct analysis *analysis)
{
    static const struct report_column columns[] = {
        {"pool", ALIGN_NAME, .cell = late_cell, LATE_POOL},
        {"late by", ALIGN_RIGHT, .cell = late_cell, LATE_BY},
        {"due", ALIGN_RIGHT, .cell = late_cell, LATE_DUE},
        {"handed back", ALIGN_RIGHT, .cell = late_cell, LATE_HANDED_BACK},
    };
    struct report_table table = {.subject = analysis};

    for (size_t i = 0; i < analysis->lending->loan_count; i++)
        if (analysis->lending->loans[i].late_s > 0)
            vec_push(&table.rows, (struct report_row){.id = i});

    size_t late_count = table.rows.count;

    if (late_count == 0)
        return;
    report_table_add_all(&table, columns, COUNT_OF(columns));
    markup(file, "<h3>Late hand-backs</h3>");
    page_fold_rows(&table, OPEN_HANDBACKS);
    page_table(file, "late-table", &table);
    listing_note_cut(file, MAX_LISTING_ROWS, late_count, ALL_ROWS);
}

void section_lending(FILE *file, const struct analysis *analysis)
{
    static const struct key keys[] = {{"busy", "useful"},
                                      {"idle", "held for start-up, grace or lost work"},
                                      {"plain", "usable, but not held"},
                                      {"free", "margins and outages"}};
    static const struct report_column columns[] = {
        {"pool", ALIGN_NAME, .cell = lent_name},
        {"promised", ALIGN_RIGHT, .cell = layer_cell, PROMISED},
        {"useful", ALIGN_RIGHT, .cell = layer_cell, USEFUL},
        {"GPU-hours", ALIGN_LEFT, .draw = put_layers},
        {"usable", ALIGN_RIGHT, .cell = layer_cell, USABLE},
        {"held", ALIGN_RIGHT, .cell = layer_cell, HELD},
        {"interruptions", ALIGN_RIGHT, .cell = interruptions_cell},
    };
    struct report_table table = {.subject = analysis};

    if (!analysis->lending)
        return;
    report_table_add_all(&table, columns, COUNT_OF(columns));
    for (uint32_t pool = 0; pool < analysis->record->scenario->pool_count; pool++)
        if (analysis->lending->pools[pool].loan_count > 0)
            vec_push(&table.rows, (struct report_row){.id = pool});
    page_section(file, "lending", "Lent pools");
    page_legend(file, keys, COUNT_OF(keys));
    page_table(file, "lending-table", &table);
    put_late(file, analysis);
}

enum energy_part { KWH_BUSY, KWH_HELD_IDLE, KWH_FREE, KWH_UNMEASURED };

static const struct key energy_keys[] = {{"busy", "busy"},
                                         {"idle", "held idle"},
                                         {"free", "free"},
                                         {"unmeasured", "held with no reading"}};

static double most_kwh(const struct energy *energy)
{
    return energy->busy_kwh + energy_idle_kwh(energy) + energy->unmeasured_most_kwh;
}

static const struct energy *energy_at(const struct cell_place *at)
{
    return &((const struct analysis *)at->subject)->energy->pools[at->id];
}

static double part_kwh(const struct energy *energy, size_t part)
{
    const double parts_kwh[] = {energy->busy_kwh, energy->held_idle_kwh, energy->free_kwh,
                                energy->unmeasured_most_kwh};

    return parts_kwh[part];
}

static struct report_cell energy_cell(const struct cell_place *at)
{
    const struct energy *energy = energy_at(at);
    size_t part = at->column->item;

    if (part < KWH_FREE && energy_use_is_unknown(energy))
        return (struct report_cell){.text = "unknown"};
    if (part == KWH_UNMEASURED && energy->unmeasured_most_kwh > 0)
        return cell_of_word(at,
                            word_printf("%s to %s", word_amount(energy->unmeasured_least_kwh).text,
                                        word_amount(energy->unmeasured_most_kwh).text));
    return cell_of_word(at, word_amount(part_kwh(energy, part)));
}

/* The column's data is the kWh that fill a cell. */
static void put_energy_bar(FILE *file, const struct cell_place *at)
{
    struct plot strip =
        strip_open(file, (struct scale){.high = *(const double *)at->column->data}, "tall");
    double left_kwh = 0;

    for (size_t i = 0; i < COUNT_OF(energy_keys); i++) {
        double kwh = part_kwh(energy_at(at), i);

        plot_box(&strip, energy_keys[i].style, (struct plot_point){left_kwh, 0},
                 (struct plot_point){left_kwh + kwh, 1}, "%s\n%s kWh", energy_keys[i].label,
                 word_amount(kwh).text);
        left_kwh += kwh;
    }
    strip_close(&strip);
}

void section_energy(FILE *file, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct report_table table = {.subject = analysis};
    double full_kwh = 0;

    if (!analysis->energy)
        return;
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        full_kwh = fmax(full_kwh, most_kwh(&analysis->energy->pools[pool]));
    if (full_kwh == 0)
        return;
    report_table_add(&table, (struct report_column){"pool", ALIGN_NAME, .cell = pool_name_cell});
    for (size_t i = 0; i < COUNT_OF(energy_keys); i++)
        report_table_add(&table, (struct report_column){energy_keys[i].label, ALIGN_RIGHT,
                                                        .cell = energy_cell, i});
    report_table_add(&table, (struct report_column){"kWh", ALIGN_LEFT, .data = &full_kwh,
                                                    .draw = put_energy_bar});
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        if (scenario->pools[pool].power.known)
            vec_push(&table.rows, (struct report_row){.id = pool});
    page_section(file, "energy", "Energy");
    page_paragraph(file, "lead", "All figures are in kWh.");
    page_legend(file, energy_keys, COUNT_OF(energy_keys));
    page_table(file, "energy-table", &table);
}
