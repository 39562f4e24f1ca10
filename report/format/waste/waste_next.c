/* waste_next.c - the command that would look closer at the worst holder. */
#include "report/format/waste/waste_words.h"

/* Enough to judge a job that lasts for a small part of the window. */
enum { CLOSER_SAMPLES = 1000, CLOSEST_SAMPLES = 10000 };

static void say_option(struct prose *prose, const char *options, const char *name)
{
    prose_add(prose, " %s ", options);
    prose_add_shell_word(prose, name);
}

/* Each step looks at less: the cluster, its projects, their jobs, and then the jobs that are idle
 * now. */
static void say_closer_look(struct prose *prose, const struct waste *waste,
                            const struct holder *holder)
{
    const struct waste_options *options = &waste->options;
    const char *within = options->within;

    if (holder->class == CLASS_LOW_DATA && waste->sample_count < CLOSEST_SAMPLES) {
        prose_add(prose, " --scope %s --samples %d", scope_names[options->scope],
                  waste->sample_count < CLOSER_SAMPLES ? CLOSER_SAMPLES : CLOSEST_SAMPLES);
    } else if (options->scope == SCOPE_PROJECT) {
        prose_add(prose, " --scope workload --samples %d", CLOSER_SAMPLES);
        within = holder->name;
    } else if (options->scope == SCOPE_DEPARTMENT) {
        prose_add(prose, " --scope project");
        within = holder->name;
    } else if (options->scope == SCOPE_POOL && !options->pool) {
        say_option(prose, "--scope project --pool", holder->name);
    } else {
        prose_add(prose, " --scope project --idle-now");
    }
    if (within)
        say_option(prose, "--within", within);
}

/* A closer look at a holder that has no readings would show nothing more. */
static bool may_waste(const struct holder *holder)
{
    return holder->class != CLASS_WELL_UTILIZED && holder->class != CLASS_UNKNOWN;
}

bool say_next_options(struct prose *prose, const struct waste *waste)
{
    const struct holder *holder;

    if ((waste->is_metrics && waste->options.holder) ||
        waste_worst(waste, may_waste, &holder, 1) == 0)
        return false;
    if (waste->is_metrics)
        say_option(prose, "--holder", holder->name);
    else
        say_closer_look(prose, waste, holder);
    return true;
}
