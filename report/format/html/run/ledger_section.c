/* ledger_section.c - where every GPU-hour went, in all and in each pool. */
#include "report/analysis/common/measured.h"
#include "report/format/html/ledger_bar.h"
#include "report/format/html/run/sections.h"
#include "report/format/run/run_words.h"

static const char *const meanings[LEDGER_ENTRY_COUNT] = {
    [LEDGER_CAPACITY] = "all of the above",
    [LEDGER_BUSY] = "held by a job, and computing",
    [LEDGER_IDLE] = "held but not computing, start-up and grace included",
    [LEDGER_UNMEASURED] = "neither busy nor idle, as far as is known",
    [LEDGER_HANDOVER] = "kept empty for a job whose victims were leaving",
    [LEDGER_FREE_WHILE_WAITING] = "wanted, but a quota, a queue or the nodes stood in the way",
    [LEDGER_FREE] = "wanted by nobody",
    [LEDGER_UNAVAILABLE] = "outside its calendar, failed or in maintenance",
    [LEDGER_LOST] = "part of what was held: progress that had to be made again",
    [LEDGER_FORGONE] = "on top of all that: busy time that stopped jobs would still have had",
    [LEDGER_STRANDED] = "part of what was free while jobs waited: they lacked CPUs or memory",
};

/* The order of the table. */
static const enum ledger_entry entries[] = {LEDGER_BUSY,
                                            LEDGER_IDLE,
                                            LEDGER_UNMEASURED,
                                            LEDGER_HANDOVER,
                                            LEDGER_FREE_WHILE_WAITING,
                                            LEDGER_FREE,
                                            LEDGER_UNAVAILABLE,
                                            LEDGER_CAPACITY,
                                            LEDGER_LOST,
                                            LEDGER_FORGONE,
                                            LEDGER_STRANDED};

/* As wide as the ledger's own capacity. */
static void put_bar(FILE *file, const struct ledger *ledger)
{
    struct ledger_hours hours = ledger_in_hours(ledger);

    ledger_bar(&(struct plot){file, .x = {.high = hours.of[LEDGER_CAPACITY]}, .y = {.high = 1}},
               hours.of);
}

/* In the table of entries, a row's id is an entry. */
static struct report_cell entry_name(const struct cell_place *at)
{
    const struct analysis *analysis = at->subject;
    bool is_in_bar = at->id >= LEDGER_BUSY && at->id <= LEDGER_UNAVAILABLE;
    bool names_time = at->id >= LEDGER_LOST && record_is_partly_measured(analysis->record);

    return (struct report_cell){arena_printf(at->arena, "%s%s", ledger_labels[at->id],
                                             names_time ? " in the measured time" : ""),
                                .note = meanings[at->id],
                                .key_class = is_in_bar ? ledger_names[at->id] : "blank"};
}

static struct report_cell entry_hours(const struct cell_place *at)
{
    const struct ledger *ledger = &((const struct analysis *)at->subject)->ledger;

    return cell_of_word(at, word_amount(ledger_hours(ledger, (enum ledger_entry)at->id)));
}

static struct report_cell entry_share(const struct cell_place *at)
{
    struct ledger_hours hours = ledger_in_hours(&((const struct analysis *)at->subject)->ledger);

    return cell_of_word(at, word_percent(100 * hours.of[at->id] / hours.of[LEDGER_CAPACITY]));
}

static void put_entries(FILE *file, const struct analysis *analysis)
{
    static const struct report_column columns[] = {
        {"", ALIGN_LEFT, .cell = entry_name},
        {"GPU-hours", ALIGN_RIGHT, .cell = entry_hours},
        {"of capacity", ALIGN_RIGHT, .cell = entry_share},
    };
    struct report_table table = {.subject = analysis};

    report_table_add_all(&table, columns, COUNT_OF(columns));
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (analysis->ledger.entries[entries[i]] > 0)
            vec_push(&table.rows, (struct report_row){.id = entries[i]});
    page_table(file, "ledger-table", &table);
}

static struct report_cell pool_size(const struct cell_place *at)
{
    const struct analysis *analysis = at->subject;

    return cell_of_word(at, word_gpus(analysis->record->scenario->pools[at->id].mgpus));
}

/* The column's item is an entry. */
static struct report_cell pool_hours(const struct cell_place *at)
{
    const struct ledger *ledger = &((const struct analysis *)at->subject)->pool_ledgers[at->id];

    return cell_of_word(
        at, word_ledger_hours(ledger_in_hours(ledger).of, (enum ledger_entry)at->column->item));
}

static void put_pool_bar(FILE *file, const struct cell_place *at)
{
    struct plot strip = strip_open(file, (struct scale){.high = 1}, "tall");

    put_bar(file, &((const struct analysis *)at->subject)->pool_ledgers[at->id]);
    strip_close(&strip);
}

static void put_pools(FILE *file, const struct analysis *analysis)
{
    static const struct report_column columns[] = {
        {"pool", ALIGN_NAME, .cell = pool_name_cell},
        {"busy GPU-h", ALIGN_RIGHT, .cell = pool_hours, LEDGER_BUSY},
        {"idle GPU-h", ALIGN_RIGHT, .cell = pool_hours, LEDGER_IDLE},
        {"shares of its capacity", ALIGN_LEFT, .draw = put_pool_bar},
        {"capacity GPU-h", ALIGN_RIGHT, .cell = pool_hours, LEDGER_CAPACITY},
        {"GPUs", ALIGN_RIGHT, .cell = pool_size},
    };
    uint32_t pool_count = analysis->record->scenario->pool_count;
    struct report_table table = {.subject = analysis};

    report_table_add_all(&table, columns, COUNT_OF(columns));
    report_table_add_rows(&table, pool_count);
    markup(file, "<h3>By pool</h3>");
    page_long_table(file, "pool-table", &table, pool_count, ALL_ROWS);
}

void section_ledger(FILE *file, const struct analysis *analysis)
{
    const struct ledger *ledger = &analysis->ledger;

    if (ledger->entries[LEDGER_CAPACITY] == 0)
        return;
    page_section(file, "ledger",
                 record_is_partly_measured(analysis->record)
                     ? "Where every GPU-hour of the measured time went"
                     : "Where every GPU-hour went");
    markup(file, "<svg class='stack' role='img' aria-label='The shares of the table below'>");
    put_bar(file, ledger);
    markup(file, "</svg>\n");
    put_entries(file, analysis);
    if (analysis->record->scenario->pool_count > 1)
        put_pools(file, analysis);
}
