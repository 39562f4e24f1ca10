#include "input/derive/quotas.h"

#include <inttypes.h>
#include <string.h>

#include "input/derive/write.h"

static int64_t team_gpus(const struct surveyed_team *team)
{
    return min64(divide_up(max64(team->usual_mgpus, team->largest_mgpus), GPU_MGPUS), MAX_GPUS);
}

static int compare_teams(const void *left, const void *right)
{
    const struct surveyed_team *a = left, *b = right;

    if (team_gpus(a) != team_gpus(b))
        return team_gpus(a) > team_gpus(b) ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void write_use(FILE *out, const struct surveyed_team *team)
{
    fprintf(out, "%" PRIu64 " job%s, %.*f GPU-hours, peak %.10g, largest job %.10g\n", team->jobs,
            team->jobs == 1 ? "" : "s", gpu_time_hours(team->work) < 10 ? 2 : 0,
            gpu_time_hours(team->work), mgpus_to_gpus(team->peak_mgpus),
            mgpus_to_gpus(team->largest_mgpus));
}

/* Returns how many there are. A team whose rows were all left out is among them, since the trace is
 * checked against the tree as it is read.
 */
static size_t write_children(const struct trace_survey *survey, FILE *out)
{
    size_t count = 0;

    for (size_t i = 0; i < survey->teams.count; i++) {
        const struct surveyed_team *team = &survey->teams.items[i];

        if (!*team->name)
            continue;
        fputs(count++ ? "      - {name: " : "    children:\n      - {name: ", out);
        derive_write_text(out, team->name);
        fprintf(out, ", gpus: %" PRId64 "}  # ", team_gpus(team));
        write_use(out, team);
    }
    return count;
}

static void write_peak(const struct trace_survey *survey, FILE *out)
{
    fprintf(out, "# The cluster's size is %s: %.10g GPU%s, at ",
            survey->has_recorded_starts ? "the recorded peak" : "the peak if nobody had waited",
            mgpus_to_gpus(survey->cluster.peak_mgpus),
            survey->cluster.peak_mgpus == GPU_MGPUS ? "" : "s");
    derive_write_time(out, survey->zone, survey->cluster.peak_time);
    fputs(".\n", out);
    if (!survey->has_recorded_starts)
        fputs("# The trace has no starts or waits, so the real cluster may be far smaller.\n", out);
    if (survey->cluster.usual_mgpus < survey->cluster.peak_mgpus)
        fprintf(out, "# For %d%% of the time in which anything ran, %.10g were enough.\n",
                USUAL_PERCENT, mgpus_to_gpus(survey->cluster.usual_mgpus));
    fprintf(out,
            "# A team's size covers its use for %d%% of the time in which it ran anything, and its "
            "largest job.\n",
            USUAL_PERCENT);
}

size_t derive_write_quotas(struct trace_survey *survey, FILE *out)
{
    const char *root = intern_unique(&survey->team_names, "cluster");
    int64_t gpus = min64(divide_up(survey->cluster.peak_mgpus, GPU_MGPUS), MAX_GPUS),
            teams_gpus = 0;

    qsort(survey->teams.items, survey->teams.count, sizeof *survey->teams.items, compare_teams);
    for (size_t i = 0; i < survey->teams.count; i++) {
        /* A job of 0 seconds is in no peak, but it must fit. */
        gpus = max64(gpus, team_gpus(&survey->teams.items[i]));
        teams_gpus += *survey->teams.items[i].name ? team_gpus(&survey->teams.items[i]) : 0;
    }
    fprintf(out,
            "# GPUs are counted, not placed. To see fragmentation, give the real nodes:\n"
            "# pools: [{name: gpu, nodes: %" PRId64 ", gpus_per_node: 8}]\n\n",
            divide_up(gpus, 8));
    write_peak(survey, out);
    fprintf(out, "quotas:\n  - name: %s\n    gpus: %" PRId64 "\n", root, gpus);
    if (teams_gpus > gpus)
        fprintf(out, "    overcommit: true  # the teams' sizes add up to %" PRId64 "\n",
                teams_gpus);
    for (size_t i = 0; i < survey->teams.count; i++) {
        if (!*survey->teams.items[i].name) {
            fputs("    # Of no team: ", out);
            write_use(out, &survey->teams.items[i]);
        }
    }
    return write_children(survey, out);
}
