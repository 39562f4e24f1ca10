/* survey.h - what a trace's teams used, found with no scenario to read it into. */
#ifndef INPUT_DERIVE_SURVEY_H
#define INPUT_DERIVE_SURVEY_H

#include "input/jobs/terms.h"
#include "input/series/identity.h"
#include "input/series/track.h"
#include "input/series/trial.h"
#include "input/trace/replay.h"

/* All times are as job_time gives them. */
struct surveyed_team {
    const char *name; /* "" for the jobs that name none */
    uint64_t jobs;
    gpu_time work;
    int64_t largest_mgpus;
    struct track changes; /* in the GPUs held, as recorded, else as if nobody waited */
    int64_t peak_mgpus, peak_time;
    int64_t usual_mgpus; /* enough for USUAL_PERCENT of the time in which it held any */
};
#define USUAL_PERCENT 95

/* Set the first two members if they are wanted, and leave the rest as zeroes. */
struct trace_survey {
    struct series_trial *series; /* which is told of every job */
    job_keys optional_keys;      /* those of OPTIONAL_KEYS that are read */

    struct intern team_names;
    VEC(struct surveyed_team) teams; /* by name */
    struct track submits;            /* sorted */
    int64_t last_end;
    struct surveyed_team cluster; /* all the teams together; only its use is filled in */
    struct intern job_hashes;
    uint64_t twins; /* jobs that nothing tells from an earlier one */
    bool has_recorded_starts;
    job_keys given;    /* bit k: some row gives key k */
    job_keys unusable; /* bit k: its column holds something that key k cannot be */
    const struct zone *zone;
    struct trace_facts facts;
    VEC(struct note) notes;
    struct arena arena; /* of their texts */

    struct job_terms terms;
    struct load load;
};

/* Does the key mean nothing without `pools`? Its column is then unusable. */
bool key_needs_pools(enum job_field key);

/* The `timezone` of an entry, in `arena`. It is NULL, for UTC, if the entry has none. */
bool survey_read_zone(const struct yaml *entry, struct arena *arena, const struct zone **zone,
                      struct error *error);

/* `entry` holds any of `trace_keys`, and `timezone`. Call survey_free whether or not this succeeds.
 */
bool survey_take(struct trace_survey *survey, const char *path, const struct yaml *entry,
                 struct error *error);
void survey_free(struct trace_survey *survey);

#endif
