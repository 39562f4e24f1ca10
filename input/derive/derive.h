/* derive.h - a first scenario for a trace: its teams as quotas, sized from their use. */
#ifndef INPUT_DERIVE_DERIVE_H
#define INPUT_DERIVE_DERIVE_H

#include "input/source.h"
#include "input/yaml.h"

/* A file is read at `path`. The scenario calls it `written`, which leads to it from its folder. */
struct derive_file {
    const char *path, *written;
};

struct derive_request {
    const struct derive_file *traces; /* which are joined */
    size_t trace_count;
    const struct derive_file *readings; /* which are joined too */
    size_t reading_count;
    const struct setting *settings; /* keys for the trace's entry, such as `columns` */
    size_t setting_count;
    void (*warn)(const char *text); /* hears each warning about the trace; may be NULL */
};

/* The keys for a trace that `init --set` gives, as a mapping in `arena`; NULL on failure. It may
 * also have `timezone`, which belongs at the top of the scenario.
 */
const struct yaml *trace_settings_read(const struct setting *settings, size_t count,
                                       struct arena *arena, struct error *error);

/* Commented YAML, which the caller frees; NULL on failure. */
char *scenario_derive(const struct derive_request *request, struct error *error);

#endif
