/* run.c - `quotasim run`: simulate a scenario file. */
#include "cli/common/page_file.h"
#include "cli/common/shared.h"
#include "cli/replay.h"

static bool run(const struct arguments *arguments, struct error *error)
{
    return replay_scenario(arguments, arguments->operands.items[0], NULL, error);
}

const struct command run_command = {
    .name = "run",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "simulate a scenario, save the run, and report its waits, evictions and waste",
    .details = "The exit status is 1 if a goal in the scenario's `expect` is not met. A name that "
               "is used again gets the next version; no run is overwritten.",
    .example = "run cluster.yaml\n"
               "run cluster.yaml --set quotas.vision.gpus=64 --name bigger-vision",
    .flags = {scenario_flags, replay_flags, html_flags, database_flags, json_flags},
    .run = run,
};
