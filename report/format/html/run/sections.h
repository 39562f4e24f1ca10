/* sections.h - the sections of a run's page, in their order. One with nothing to show says so in a
 * line, or is left out.
 */
#ifndef REPORT_FORMAT_HTML_RUN_SECTIONS_H
#define REPORT_FORMAT_HTML_RUN_SECTIONS_H

#include "report/analysis/analysis.h"
#include "report/format/html/page.h"
#include "report/format/html/plot.h"

/* For the first section: the opening sentences, and the commands that would look closer. */
void run_opening(FILE *file, const struct analysis *analysis);
void run_next_steps(FILE *file, const struct analysis *analysis);

void section_gantt(FILE *file, const struct analysis *analysis);
void section_tree(FILE *file, const struct analysis *analysis);
void section_ledger(FILE *file, const struct analysis *analysis);
void section_load(FILE *file, const struct analysis *analysis);
void section_waste(FILE *file, const struct analysis *analysis);
void section_waits(FILE *file, const struct analysis *analysis);
void section_sharing(FILE *file, const struct analysis *analysis);
void section_services(FILE *file, const struct analysis *analysis);
void section_evictions(FILE *file, const struct analysis *analysis);
void section_lending(FILE *file, const struct analysis *analysis);
void section_energy(FILE *file, const struct analysis *analysis);

/* For a table whose subject is the analysis, and whose rows are pools. */
static inline struct report_cell pool_name_cell(const struct cell_place *at)
{
    const struct analysis *analysis = at->subject;

    return (struct report_cell){.text = analysis->record->scenario->pools[at->id].name};
}

/* Where a table that was cut can be had whole. */
#define ALL_ROWS "quotasim report --csv DIR"

#endif
