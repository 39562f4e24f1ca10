/* findings.h - what `check` has to say of a scenario, ready for a terminal or for JSON. */
#ifndef CLI_CHECK_FINDINGS_H
#define CLI_CHECK_FINDINGS_H

#include "base/intern.h"
#include "model/scenario.h"
#include "report/analysis/jobs/services.h"
#include "report/format/json.h"
#include "report/format/prose.h"
#include "report/format/terminal.h"

/* A statement about one or more quotas. */
struct finding {
    const char *kind; /* a rule's name, or the kind of warning */
    VEC(uint32_t) quotas;
    struct prose text;
};

typedef VEC(struct finding) finding_list;

/* The jobs of the run that are in a quota or below it, and what they ask of their first pool. */
struct asked {
    uint32_t jobs;
    gpu_time time;
};

struct check_findings {
    const struct scenario *scenario;
    struct asked *asked;              /* by quota */
    struct service_results *services; /* what they want; NULL if there are none */
    finding_list rules, sharing, warnings;
    const char *no_rules;           /* what to say if `rules` is empty; NULL for the usual words */
    const struct variant *variants; /* borrowed, and all valid */
    size_t variant_count;
};

/* Each of these functions also adds warnings. */

/* Add to `rules`. The last two do nothing under another scheduler. */
void findings_on_rules(struct check_findings *findings);
void findings_on_slurm(struct check_findings *findings);
void findings_on_kueue(struct check_findings *findings);
/* Fill in `asked`. */
void findings_on_jobs(struct check_findings *findings);
/* Fill in `sharing`. It needs `asked`, and calls findings_on_guarantees. */
void findings_on_sharing(struct check_findings *findings);
void findings_on_guarantees(struct check_findings *findings);
/* Fill in `services`. */
void findings_on_services(struct check_findings *findings);

/* Add the names of some quotas, or of the first few: "a, b and c". */
void finding_add_names(struct prose *text, const struct scenario *scenario, const uint32_t *quotas,
                       size_t count);

/* Print the table of services, and return their number. */
size_t findings_print_services(const struct check_findings *findings,
                               const struct terminal *terminal, size_t max_rows);
/* Add "services" to an open object. */
void findings_put_services(const struct check_findings *findings, struct json_writer *json);

/* `in_full` lifts the limit on the length of each list. */
void findings_print(const struct check_findings *findings, const struct terminal *terminal,
                    bool in_full);
void findings_put_json(const struct check_findings *findings, struct json_writer *json);

#endif
