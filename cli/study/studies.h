/* studies.h - what the commands that make many runs share: their flags, and how they report. */
#ifndef CLI_STUDY_STUDIES_H
#define CLI_STUDY_STUDIES_H

#include "cli/common/messages.h"
#include "cli/common/page_file.h"
#include "cli/common/shared.h"
#include "report/format/json.h"
#include "report/format/terminal.h"
#include "report/results/sweep.h"
#include "study/range.h"
#include "study/simulation.h"
#include "study/thread_pool.h"

extern const struct flag study_flags[];        /* --seeds, --threads */
extern const struct flag search_flags[];       /* --budget, --threads */
extern const struct flag goal_flags[];         /* --goal */
extern const struct flag grouping_flags[];     /* --by */
extern const struct flag study_report_flags[]; /* --all */
extern const struct flag trade_off_flags[];    /* --trade-off */

/* One command's study. It must not move, since its thread pool points into it. */
struct study {
    const struct arguments *arguments;
    struct subject subject; /* the first operand, as the scenario flags change it */
    uint32_t seed_count;
    enum grouping grouping;
    struct thread_pool thread_pool; /* which shows its progress */
    struct progress progress;
    struct arena arena;
};

/* Read the flags, open the scenario, call `perform`, and release it all. */
bool study_run(const struct arguments *arguments, bool (*perform)(struct study *, struct error *),
               struct error *error);

/* Every value of a flag that repeats, and then NULL. */
const char **study_flag_values(struct study *study, const char *name, size_t *count);

/* The axes that --vary gives. They go in the study's arena. */
bool study_read_axes(struct study *study, const struct axis **axes, size_t *count,
                     struct error *error);

/* --budget, or 0 where it is not given. */
bool study_read_budget(const struct study *study, size_t *budget, struct error *error);

/* For a command that saves only with --db: `*store` is NULL without it. */
bool study_open_store(const struct study *study, struct store **store, struct error *error);
/* Save a subject's run under each seed, and say where it went. */
bool study_save(const struct study *study, const struct subject *subject, uint64_t first_seed,
                const char *what, struct store *store, struct error *error);

/* What a command prints on standard output: JSON, text, or neither if the page goes there. */
struct printer {
    bool prints_json, prints_text;
    struct json_writer json; /* its outer object is open */
    struct terminal terminal;
    bool in_full; /* --all */
};

struct printer printer_begin(const struct arguments *arguments);
void printer_end(struct printer *printer);

bool sweep_write_page(const struct arguments *arguments, const struct sweep *sweep,
                      struct error *error);

bool trade_off_read(const struct arguments *arguments, struct trade_off *trade_off,
                    struct error *error);
/* Warn of each combination of a concluded sweep that has no result. */
void sweep_warn_of_problems(const struct sweep *sweep);

#endif
