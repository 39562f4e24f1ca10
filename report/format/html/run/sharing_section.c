/* sharing_section.c - each quota's fair share beside what it got, and whom the limits held back. */
#include "report/format/html/run/sections.h"
#include "report/format/run/sharing_report.h"

static void put_table(FILE *file, const char *id, struct report_table table)
{

    page_long_table(file, id, &table, table.rows.count, ALL_ROWS);
}

void section_sharing(FILE *file, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    struct fair_shares shares = fair_shares_of(record);
    struct held_back *held = held_back_in_order(record);
    struct held_back_subject subject = {record, held};
    struct prose basis = {0};

    if (shares.rows.count > 0) {
        page_section(file, "fair-shares", "Fair shares");
        say_share_basis(&basis, &shares);
        page_prose(file, "lead", &basis);
        put_table(file, "fair-share-table", fair_share_table(&shares));
    }
    if (record->held_back.count > 0) {
        page_section(file, "limits", "Whom the limits held back");
        page_paragraph(file, "lead",
                       "This is the time for which each limit kept jobs out of their queues, added "
                       "up over the jobs. A quota's limits are numbered from 0.");
        put_table(file, "held-back-table", held_back_table(&subject));
    }
    free(shares.rows.items);
    free(held);
}
