#include "study/sweep/slurm.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/output.h"
#include "report/format/prose.h"
#include "study/sweep/slurm_command.h"

/* No path is written in an #SBATCH line, because it could not be quoted there. */
struct slurm_paths {
    const char *program, *here, *folder;
};

static bool resolve(const char *path, const char **whole, struct arena *arena, struct error *error)
{
    char *real = realpath(path, NULL);

    if (!real)
        return error_failed(error, "cannot find the whole path of %s: %s", path, strerror(errno));
    *whole = arena_string(arena, real);
    free(real);
    return true;
}

static void add_command(struct prose *script, const struct slurm_paths *paths, const char *command)
{
    prose_add(script, "set -eu\ncd ");
    prose_add_shell_word(script, paths->here);
    prose_add(script, "\nshards=");
    prose_add_shell_word(script, paths->folder);
    prose_add(script, "\nexec ");
    prose_add_shell_word(script, paths->program);
    prose_add(script, " %s", command);
}

static void end_command(struct prose *script, const char *const *words)
{
    for (; *words; words++) {
        prose_add(script, " ");
        prose_add_shell_word(script, *words);
    }
    prose_add(script, "\n");
}

static void add_array_script(struct prose *script, const struct slurm_request *request,
                             const struct slurm_paths *paths)
{
    prose_add(script,
              "#!/bin/sh\n#SBATCH --job-name=quotasim-sweep\n#SBATCH --array=0-%u\n"
              "#SBATCH --cpus-per-task=%u\n#SBATCH --output=shard-%%a.log\n"
              "# One shard a task. A task that is run again goes on from what it saved.\n",
              request->shard_count - 1, request->threads);
    add_command(script, paths, "sweep");
    prose_add(script,
              " --shard \"$SLURM_ARRAY_TASK_ID/%u\" --threads %u \\\n"
              "    --db \"$shards/shard-$SLURM_ARRAY_TASK_ID.db\" \\\n   ",
              request->shard_count, request->threads);
    end_command(script, request->words);
}

static void add_merge_script(struct prose *script, const struct slurm_request *request,
                             const struct slurm_paths *paths)
{
    prose_add(script,
              "#!/bin/sh\n#SBATCH --job-name=quotasim-merge\n#SBATCH --output=merge.log\n"
              "# Bring the shards together, and print the results. It is safe to repeat.\n");
    add_command(script, paths, "merge \"$shards\"/shard-*.db --db=");
    prose_add_shell_word(script, request->database);
    end_command(script, request->merge_words);
}

/* Slurm would write a log over any file that has its name. */
static bool check_logs(const struct slurm_request *request, struct arena *arena,
                       struct error *error)
{
    for (uint32_t shard = 0; shard < request->shard_count; shard++)
        if (!output_check_not_database(
                arena_printf(arena, "%s/shard-%u.log", request->folder, shard), error))
            return false;
    return output_check_not_database(arena_printf(arena, "%s/merge.log", request->folder), error);
}

bool slurm_write_scripts(const struct slurm_request *request, struct slurm_jobs *jobs,
                         struct arena *arena, struct error *error)
{
    struct slurm_paths paths = {0};
    struct prose array = {0}, merge = {0};

    if (!output_make_folder(request->folder, error) || !check_logs(request, arena, error) ||
        !resolve("/proc/self/exe", &paths.program, arena, error) ||
        !resolve(".", &paths.here, arena, error) ||
        !resolve(request->folder, &paths.folder, arena, error))
        return false;
    *jobs = (struct slurm_jobs){.folder = paths.folder,
                                .array_script = arena_printf(arena, "%s/array.sh", paths.folder),
                                .merge_script = arena_printf(arena, "%s/merge.sh", paths.folder)};
    add_array_script(&array, request, &paths);
    add_merge_script(&merge, request, &paths);

    bool are_written =
        output_write_text(jobs->array_script, array.text, OUTPUT_EXECUTABLE, error) &&
        output_write_text(jobs->merge_script, merge.text, OUTPUT_EXECUTABLE, error);
    free(array.text);
    free(merge.text);
    return are_written;
}

/* The first number of the last line that has one: a site's wrapper may print other things first. */
static const char *find_job_id(char *said, struct arena *arena)
{
    const char *id = NULL;

    for (char *rest = said; rest;) {
        const char *digits = strpbrk(strsep(&rest, "\n"), "0123456789");

        if (digits)
            id = arena_text(arena, digits, strspn(digits, "0123456789"));
    }
    return id;
}

static bool run_sbatch(const char *const *words, const char *script, const char **id,
                       struct arena *arena, struct error *error)
{
    struct slurm_reply reply = slurm_command_run(words, SLURM_REQUEST, arena);

    if (reply.start_errno)
        return error_failed(
            error,
            "cannot run sbatch: %s; run this where Slurm is installed, or submit %s "
            "yourself, and merge.sh after it",
            strerror(reply.start_errno), script);
    *id = find_job_id(reply.text, arena);
    return (reply.has_succeeded && *id) ||
           error_failed(error,
                        "sbatch did not take %s; give what it lacks with --sbatch, as in "
                        "--sbatch=--partition=cpu",
                        script);
}

static bool submit(const struct slurm_request *request, struct slurm_jobs *jobs, const char *script,
                   const char **id, struct arena *arena, struct error *error)
{
    VEC(const char *) words = {0};

    vec_push(&words, "sbatch");
    vec_push(&words, "--parsable");
    vec_push(&words, arena_printf(arena, "--chdir=%s", jobs->folder));
    for (const char *const *option = request->sbatch_options; *option; option++)
        vec_push(&words, *option);
    if (jobs->array_id)
        vec_push(&words, arena_printf(arena, "--dependency=afterany:%s", jobs->array_id));
    vec_push(&words, script);
    vec_push(&words, NULL);

    bool is_submitted = run_sbatch(words.items, script, id, arena, error);
    free(words.items);
    return is_submitted;
}

bool slurm_submit(const struct slurm_request *request, struct slurm_jobs *jobs, struct arena *arena,
                  struct error *error)
{
    if (!submit(request, jobs, jobs->array_script, &jobs->array_id, arena, error))
        return false;
    if (submit(request, jobs, jobs->merge_script, &jobs->merge_id, arena, error))
        return true;
    error_append(error, "\nThe array is job %s; run that script once it has ended.",
                 jobs->array_id);
    return false;
}

/* The number in "NAME = 5" or "NAME=5", or -1 if there is none. */
static int64_t find_setting(const char *configuration, const char *name)
{
    const char *at = strcasestr(configuration, name);

    if (!at)
        return -1;
    at += strlen(name);
    at += strspn(at, " \t=");
    return *at >= '0' && *at <= '9' ? strtoll(at, NULL, 10) : -1;
}

struct slurm_array_limit slurm_ask_array_limit(const char *const *sbatch_options,
                                               struct arena *arena)
{
    VEC(const char *) words = {0};

    vec_push(&words, "scontrol");
    for (const char *const *option = sbatch_options; *option; option++) {
        if (strncmp(*option, "--clusters=", strlen("--clusters=")) == 0 ||
            (strncmp(*option, "-M", 2) == 0 && (*option)[2]))
            vec_push(&words, *option);
        else if (option[1] && (strcmp(*option, "--clusters") == 0 || strcmp(*option, "-M") == 0))
            vec_push(&words, arena_printf(arena, "--clusters=%s", option[1]));
    }
    vec_push(&words, "show");
    vec_push(&words, "config");
    vec_push(&words, NULL);

    struct slurm_reply reply = slurm_command_run(words.items, SLURM_QUESTION, arena);
    int64_t size = find_setting(reply.text, "MaxArraySize");
    int64_t tasks = find_setting(reply.text, "max_array_tasks");
    free(words.items);
    if (size < 0)
        return (struct slurm_array_limit){SLURM_DEFAULT_ARRAY_SIZE, NULL};
    if (tasks >= 0 && tasks < size)
        return (struct slurm_array_limit){tasks, "max_array_tasks"};
    return (struct slurm_array_limit){size, "MaxArraySize"};
}
