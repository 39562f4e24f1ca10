/* provenance_report.h - what every answer states about the scenario and the jobs behind it. */
#ifndef REPORT_FORMAT_RUN_PROVENANCE_REPORT_H
#define REPORT_FORMAT_RUN_PROVENANCE_REPORT_H

#include "report/analysis/jobs/unserved.h"
#include "report/format/json.h"
#include "report/format/terminal.h"
#include "report/results/provenance.h"

/* The flags that changed the scenario, "--variant a --set b=c"; or nothing. */
void say_changes(struct prose *prose, const struct provenance *provenance);
/* For a scenario that has `measure`: which figures count jobs and which count time. */
void say_what_is_measured(struct prose *prose, const struct provenance *provenance);

/* One sentence on how far a study's base is from the waits that its trace recorded; or nothing. */
void say_base_error(struct prose *prose, const struct recorded_waits *waits);

bool note_tells_of_random_series(const struct note *note);

bool unserved_has_any(const struct unserved *unserved);
/* A clause: "max_runtime ends every job", or "idle_timeout ends 3 jobs and 1 job never starts". */
void add_unserved(struct prose *prose, const struct unserved *unserved);
/* That clause as a sentence that begins "Under NAME,"; or nothing if every job is served. */
void say_unserved_under(struct prose *prose, const char *name, const struct unserved *unserved);

/* The changes, what is measured and the base's error, each on a labelled line. The notes go to
 * standard error instead. */
void provenance_print(const struct terminal *terminal, const struct provenance *provenance);
/* Only the changes, and where series of readings were dealt at random. */
void provenance_print_changes(const struct terminal *terminal, const struct provenance *provenance);

/* The members "set", "currency", "notes" and "warnings" of an open object, and for a study
 * "base_error". */
void provenance_put_json(struct json_writer *json, const struct provenance *provenance);
/* The same, after the member "variant". */
void study_provenance_put_json(struct json_writer *json, const struct provenance *provenance);
/* The members "jobs", "recorded" and "simulated". The last two have the mean, p50 and p95 wait. */
void recorded_waits_put_json(struct json_writer *json, const struct recorded_waits *waits);
/* An object from paths to values. */
void settings_put_json(struct json_writer *json, const char *key, const struct setting *settings,
                       size_t count);
/* A value as it was written: a number where it is spelt as JSON would spell it, else text. */
void setting_put_value(struct json_writer *json, const char *key, const char *value);

#endif
