#include "report/format/gnuplot/plots.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system/embedded.h"
#include "base/system/output_set.h"
#include "report/format/chart/load.h"
#include "report/format/gnuplot/sheet.h"

enum { CHART_STEPS = 1000 };

#define SCRIPTS "report/format/gnuplot/"

static const struct plot_kind {
    const char *name, *script;
    bool (*fill)(struct sheet *sheet);
} charts[] = {
    {"ledger", SCRIPTS "bars.gp", sheet_ledger}, {"cluster", SCRIPTS "load.gp", sheet_cluster},
    {"quotas", SCRIPTS "load.gp", sheet_quotas}, {"waste", SCRIPTS "bars.gp", sheet_waste},
    {"waits", SCRIPTS "bars.gp", sheet_waits},   {"evictions", SCRIPTS "bars.gp", sheet_evictions},
    {"gantt", SCRIPTS "gantt.gp", sheet_gantt},
};

/* The first two are pictures. */
static const char *const endings[] = {"svg", "png", "tsv", "gp"};
enum { PICTURE_ENDINGS = 2, SHEET_ENDINGS = 2 };

struct plot_writer {
    const char *folder;
    struct sheet blank;
    struct plots_done *done;
    struct arena arena;
};

static const char *path_of(struct plot_writer *writer, const struct plot_kind *chart,
                           const char *ending)
{
    return arena_printf(&writer->arena, "%s/%s.%s", writer->folder, chart->name, ending);
}

/* The sheet is made in memory, because a chart that has nothing to show gets no files. */
static bool add_sheet(struct plot_writer *writer, struct output_set *set,
                      const struct plot_kind *chart, bool *has_content, struct error *error)
{
    struct sheet sheet = writer->blank;
    char *texts[SHEET_ENDINGS];
    size_t sizes[SHEET_ENDINGS];
    bool ok = true;

    sheet.data = memory_stream(&texts[0], &sizes[0]);
    sheet.script = memory_stream(&texts[1], &sizes[1]);
    fprintf(sheet.script, "name = '%s'\n", chart->name);
    sheet_state_changes(&sheet);
    *has_content = chart->fill(&sheet);
    fputs(embedded_text(SCRIPTS "common.gp"), sheet.script);
    fputs(embedded_text(chart->script), sheet.script);
    fclose(sheet.data);
    fclose(sheet.script);
    for (size_t i = 0; i < SHEET_ENDINGS; i++) {
        const char *path = path_of(writer, chart, endings[PICTURE_ENDINGS + i]);
        FILE *file = ok && *has_content ? output_set_add(set, path, error) : NULL;

        if (file)
            fwrite(texts[i], 1, sizes[i], file);
        ok = ok && (file || !*has_content);
        free(texts[i]);
    }
    return ok;
}

/* Replace the data and scripts of every chart, or of none. Then remove what is left of an earlier
 * run, so that it cannot pass for this one. Only files that were beside a script are ours to
 * remove.
 */
static bool write_sheets(struct plot_writer *writer, bool *has_content, struct error *error)
{
    struct output_set set = output_set_begin();
    bool had_script[COUNT_OF(charts)], ok = true;

    for (size_t i = 0; i < COUNT_OF(charts); i++) {
        had_script[i] = access(path_of(writer, &charts[i], "gp"), F_OK) == 0;
        for (size_t k = 0; k < COUNT_OF(endings); k++)
            ok = ok && output_check_not_database(path_of(writer, &charts[i], endings[k]), error);
        ok = ok && add_sheet(writer, &set, &charts[i], &has_content[i], error);
        writer->done->count += has_content[i];
    }
    if (ok)
        ok = output_set_commit(&set, error);
    else
        output_set_abandon(&set);
    for (size_t i = 0; ok && i < COUNT_OF(charts); i++)
        for (size_t k = 0; had_script[i] && k < COUNT_OF(endings); k++)
            if (k < PICTURE_ENDINGS || !has_content[i])
                unlink(path_of(writer, &charts[i], endings[k]));
    return ok;
}

/* Start gnuplot in the folder, with no shell and without the user's ~/.gnuplot. Gives an errno. */
static int start_gnuplot(struct plot_writer *writer, const struct plot_kind *chart,
                         const char *ending, FILE *picture, pid_t *child)
{
    struct arena *arena = &writer->arena;
    char *words[] = {arena_printf(arena, "gnuplot"),
                     arena_printf(arena, "-d"),
                     arena_printf(arena, "-e"),
                     arena_printf(arena, "as='%s'", ending),
                     arena_printf(arena, "%s.gp", chart->name),
                     NULL};
    posix_spawn_file_actions_t actions;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(picture), STDOUT_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, writer->folder);

    int cause = posix_spawnp(child, words[0], &actions, NULL, words, environ);

    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool has_succeeded(pid_t child)
{
    int status;

    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static bool draw(struct plot_writer *writer, const struct plot_kind *chart, const char *ending,
                 struct error *error)
{
    const char *path = path_of(writer, chart, ending);
    struct output picture;
    pid_t child;

    if (!output_open(&picture, path, OUTPUT_REPLACE, error))
        return false;

    int cause = start_gnuplot(writer, chart, ending, picture.stream, &child);

    if (!cause && has_succeeded(child))
        return output_commit(&picture, error);
    output_abandon(&picture);
    writer->done->are_drawn = false;
    if (cause)
        return cause == ENOENT || error_failed(error, "cannot start gnuplot: %s", strerror(cause));
    return error_failed(error, "gnuplot could not draw %s; the scripts need version 5.2 or later",
                        path);
}

bool plots_write(const char *folder, const struct analysis *analysis, struct plots_done *done,
                 struct error *error)
{
    struct run_series *series =
        series_create_within(analysis->record, load_span(analysis), CHART_STEPS, MEANS_ONLY);
    struct plot_writer writer = {folder, {.analysis = analysis, .series = series}, done, {0}};
    bool has_content[COUNT_OF(charts)] = {0};
    bool ok = output_make_folder(folder, error);

    *done = (struct plots_done){.are_drawn = true};
    ok = ok && write_sheets(&writer, has_content, error);
    for (size_t i = 0; i < COUNT_OF(charts); i++)
        for (size_t k = 0; ok && has_content[i] && done->are_drawn && k < PICTURE_ENDINGS; k++)
            ok = draw(&writer, &charts[i], endings[k], error);
    arena_free(&writer.arena);
    series_destroy(series);
    return ok;
}
