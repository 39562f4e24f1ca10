/* help.h - what --help prints, made from the commands' declarations. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/common/command.h"
#include "report/format/terminal.h"

void help_print_program(const struct terminal *terminal);
void help_print_command(const struct terminal *terminal, const struct command *command);

#endif
