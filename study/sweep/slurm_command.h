/* slurm_command.h - run one of Slurm's commands, with no shell, and collect what it prints. */
#ifndef STUDY_SWEEP_SLURM_COMMAND_H
#define STUDY_SWEEP_SLURM_COMMAND_H

#include <stdbool.h>

#include "base/arena.h"

enum slurm_command_kind {
    SLURM_REQUEST,  /* it may take any time, and the user sees its errors */
    SLURM_QUESTION, /* it is ended if it is silent for ten seconds, and its errors are hidden */
};

struct slurm_reply {
    int start_errno; /* why it could not be started, or 0 */
    bool has_succeeded;
    char *text; /* its standard output, in the arena */
};

/* `words` ends with NULL. The program is looked for on the PATH. */
struct slurm_reply slurm_command_run(const char *const *words, enum slurm_command_kind kind,
                                     struct arena *arena);

#endif
