/* demo.c - `quotasim demo`: simulate the scenario that is built into the program. */
#include <assert.h>

#include "base/system/embedded.h"
#include "cli/common/page_file.h"
#include "cli/common/shared.h"
#include "cli/replay.h"

static bool run(const struct arguments *arguments, struct error *error)
{
    const char *text = embedded_text("scenarios/demo.yaml");

    assert(text);
    return replay_scenario(arguments, "demo.yaml", text, error);
}

const struct command demo_command = {
    .name = "demo",
    .summary = "run two weeks of a made-up company's training, notebooks and inference",
    .details = "It is `run` on a scenario that is built into the program. `quotasim init --example "
               "demo` writes that scenario to a file.",
    .example = "demo\n"
               "demo --variant idle-timeout",
    .flags = {scenario_flags, replay_flags, html_flags, database_flags, json_flags},
    .run = run,
};
