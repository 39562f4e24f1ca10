/* replay.h - what `run` and `demo` share: simulate a scenario, save the run, and report on it. */
#ifndef CLI_REPLAY_H
#define CLI_REPLAY_H

#include "cli/common/arguments.h"

extern const struct flag replay_flags[];

/* The scenario is `text`, or where that is NULL the file at `path`. */
bool replay_scenario(const struct arguments *arguments, const char *path, const char *text,
                     struct error *error);

#endif
