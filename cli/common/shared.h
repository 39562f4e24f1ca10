/* shared.h - flags that several commands have, and the steps that go with them. */
#ifndef CLI_COMMON_SHARED_H
#define CLI_COMMON_SHARED_H

#include "cli/common/arguments.h"
#include "input/source.h"
#include "report/format/prose.h"
#include "report/store/store.h"

extern const struct flag scenario_flags[];  /* --variant, --set, --seed */
extern const struct flag database_flags[];  /* --db */
extern const struct flag saved_run_flags[]; /* --db, --run */
extern const struct flag json_flags[];      /* --json */

/* Every PATH=VALUE that a flag gives. They go in `arena`. */
bool settings_read(const struct arguments *arguments, const char *flag, struct arena *arena,
                   struct setting **settings, size_t *count, struct error *error);

/* What the scenario flags ask for. The settings go in `arena`. */
bool load_options_read(const struct arguments *arguments, struct arena *arena,
                       struct load_options *options, struct error *error);

struct opened_scenario {
    struct source *source;
    struct scenario *scenario;
    struct load_options options; /* with which it was loaded */
    struct arena arena;
};

/* Load a scenario as the scenario flags ask, and print its notes. It comes from `text`, or where
 * that is NULL from the file at `path`. After success, call scenario_close.
 */
bool scenario_open(struct opened_scenario *opened, const struct arguments *arguments,
                   const char *path, const char *text, struct error *error);
void scenario_close(struct opened_scenario *opened);

/* Begin a command line for the user to copy: "quotasim NAME". */
void say_command(struct prose *command, const char *name);

/* Add a flag that has a value to it, if it was given. */
void say_given_flag(struct prose *command, const struct arguments *arguments, const char *name);

/* --db, or the default. */
const char *database_path(const struct arguments *arguments);

/* Open that database. If another program has it locked, the user is told of the wait. */
struct store *database_open(const struct arguments *arguments, enum store_access access,
                            struct error *error);
void database_note_wait(const char *path);

/* End a command whose report was printed although its save had failed. If the report failed too,
 * that error is printed here. Returns false. */
bool fail_after_report(bool is_reported, const struct error *save_error, struct error *error);

/* Load the run that --db and --run name. After success, call saved_run_free. */
bool saved_run_open(struct saved_run *run, const struct arguments *arguments, struct error *error);

#endif
