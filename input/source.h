/* source.h - a scenario file, from which the base, its variants and any changes to it are loaded.
 *
 * The file is parsed once. Scenarios of one source share its job tables and measured series
 * wherever a change leaves them the same, so destroy them before the source. Any number of threads
 * may load from one source at once.
 */
#ifndef INPUT_SOURCE_H
#define INPUT_SOURCE_H

#include "base/error.h"
#include "model/scenario.h"
#include "model/setting.h"

/* What to change, in the order in which it is applied. All zeroes loads the base. */
struct load_options {
    const char *variant;
    const struct setting *settings;
    size_t setting_count;
    bool has_seed;
    uint64_t seed;
};

struct source *source_open(const char *path, struct error *error);
/* The same for YAML in memory. `path` names it in messages, and anchors relative paths. */
struct source *source_open_text(const char *path, const char *text, struct error *error);
void source_close(struct source *source);

/* Parse a scenario's text as a source does, and check no key. It changes `text`. */
const struct yaml *source_parse(const char *path, char *text, struct arena *arena,
                                struct error *error);

/* The variants, in the file's order, and what each changes. The source owns them. */
struct variant {
    const char *name;
    const struct setting *settings;
    size_t setting_count;
};
const struct variant *source_variants(const struct source *source, size_t *count);

/* Release the scenario with source_unload, which lets go of a job table that is no longer used. */
struct scenario *source_load(struct source *source, const struct load_options *options,
                             struct error *error);
void source_unload(struct source *source, struct scenario *scenario);

/* The scenario's YAML as it is written, and with some changes made to it. The parts that change go
 * in `arena`. No value is checked.
 */
const struct yaml *source_base_tree(const struct source *source);
const struct yaml *source_tree(const struct source *source, const struct load_options *options,
                               struct arena *arena, struct error *error);

/* Add the files that a scenario names to a list. Its options must be ones that load. */
struct named_files;
void source_list_files(const struct source *source, const struct load_options *options,
                       struct named_files *files);

#endif
