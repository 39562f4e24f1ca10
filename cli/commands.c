#include "cli/common/command.h"

extern const struct command demo_command;
extern const struct command init_command;
extern const struct command check_command;
extern const struct command run_command;
extern const struct command waste_command;
extern const struct command explain_command;
extern const struct command compare_command;
extern const struct command sweep_command;
extern const struct command plan_command;
extern const struct command advise_command;
extern const struct command calibrate_command;
extern const struct command export_command;
extern const struct command report_command;
extern const struct command runs_command;
extern const struct command merge_command;
extern const struct command calendar_command;
extern const struct command grade_command;

const struct command *const commands[] = {
    &demo_command,     &init_command,      &check_command,
    &run_command,      &waste_command,     &explain_command,
    &compare_command,  &sweep_command,     &plan_command,
    &advise_command,   &calibrate_command, &export_command,
    &report_command,   &runs_command,      &merge_command,
    &calendar_command, &grade_command,     NULL,
};
