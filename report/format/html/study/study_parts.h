/* study_parts.h - what the pages of studies have in common. */
#ifndef REPORT_FORMAT_HTML_STUDY_STUDY_PARTS_H
#define REPORT_FORMAT_HTML_STUDY_STUDY_PARTS_H

#include "report/format/html/page.h"
#include "report/format/html/plot.h"
#include "report/format/study/study_words.h"

/* For a subtitle: how many seeds the figures come from, and what "±" means. */
struct word study_seeds_word(uint32_t seed_count);

/* The sections of a comparison's page that follow its verdict. */
void comparison_put_sections(FILE *file, const struct comparison_report *comparison);

/* For an opening: add a clause on how many simulations each figure comes from. */
void study_add_simulations(struct prose *prose, uint32_t seed_count);

void comparison_opening(FILE *file, const struct comparison_report *comparison);
void sweep_opening(FILE *file, const struct sweep *sweep);

/* A variant in YAML, after the advice on where it goes. */
void page_variant(FILE *file, const char *name, const struct setting *settings, size_t count);

/* The kind of axis for a figure. */
enum scale_kind figure_scale_kind(enum figure figure);

/* The ends of a mean's interval; the mean itself where it has none. */
double mean_low(struct mean mean);
double mean_high(struct mean mean);

#endif
