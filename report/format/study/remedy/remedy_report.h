/* remedy_report.h - the changes that would have started a job sooner, for people and programs. */
#ifndef REPORT_FORMAT_STUDY_REMEDY_REMEDY_REPORT_H
#define REPORT_FORMAT_STUDY_REMEDY_REMEDY_REPORT_H

#include "report/format/json.h"
#include "report/format/terminal.h"
#include "report/results/remedies.h"

/* Without `shows_all`, it prints only the best remedy for each key, and only a few of those. */
void remedies_print(const struct terminal *terminal, const struct remedies *remedies,
                    bool shows_all);
/* The member "remedy" of an open object. */
void remedies_put_json(struct json_writer *json, const struct remedies *remedies);

#endif
