/* search_words.h - what the reports of searches share: the runs that they made, and the variant
 * that they found. */
#ifndef REPORT_FORMAT_STUDY_SEARCH_WORDS_H
#define REPORT_FORMAT_STUDY_SEARCH_WORDS_H

#include "model/setting.h"
#include "report/format/json.h"
#include "report/format/terminal.h"
#include "report/results/search_effort.h"

/* How many settings were tried in how many runs, and whether Ctrl-C ended that. */
void say_effort(struct prose *prose, const struct search_effort *effort);
/* The members "runs", "budget", "tried" and "complete". */
void effort_put_json(struct json_writer *json, const struct search_effort *effort);

#define VARIANT_ADVICE "To try it, add this to the scenario's variants:"

/* Add the lines of a variant in YAML, each with its line break, indented as under `variants`. */
void add_variant_lines(struct prose *prose, const char *name, const struct setting *settings,
                       size_t count);
/* Print such lines after the advice on where they go. It empties `lines`. */
void variant_lines_print(const struct terminal *terminal, struct prose *lines);

#endif
