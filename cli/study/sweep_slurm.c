#include "cli/study/sweep_slurm.h"

#include "base/parse/value.h"
#include "report/format/json.h"
#include "report/format/terminal.h"
#include "report/format/words.h"
#include "study/sweep/slurm.h"

enum { USUAL_SHARDS = 32 };

const struct flag slurm_flags[] = {
    {"--slurm", NULL, "submit the sweep as a job array, and a merge that follows it", false},
    {"--shards", "N", "with --slurm: the number of tasks (default: up to 32)", false},
    {"--sbatch", "OPTION", "with --slurm: pass this to sbatch, as in --sbatch=--time=30", true},
    {"--dry-run", NULL, "with --slurm: write the scripts, and submit nothing", false},
    {0},
};

/* The flags that decide the figures go to each shard, and those that shape the report to the merge.
 */
static const char *const shard_flags[] = {"--vary",  "--variant", "--set",       "--seed",
                                          "--seeds", "--by",      "--keep-jobs", "--goal"};
static const char *const merge_flags[] = {"--trade-off", "--all", "--html"};

bool slurm_flags_read(const struct arguments *arguments, uint32_t *shard_count, struct error *error)
{
    int64_t count = USUAL_SHARDS;

    if (!argument_given(arguments, "--slurm")) {
        for (const struct flag *flag = slurm_flags; flag->name; flag++)
            if (argument_given(arguments, flag->name))
                return error_input(error, "%s needs --slurm; to run one part here, use --shard I/N",
                                   flag->name);
        return true;
    }
    if (!arguments_exclude(arguments, "--slurm", "--shard", error) ||
        !arguments_exclude(arguments, "--slurm", "--no-db", error) ||
        !argument_whole(arguments, "--shards", 1, MAX_SWEEP_RUNS, &count, error))
        return false;
    *shard_count = (uint32_t)count;
    return true;
}

bool slurm_fit_shards(struct study *study, struct sweep *sweep, struct error *error)
{
    bool is_chosen = argument_given(study->arguments, "--shards");
    uint32_t *count = &sweep->design.shard_count;
    size_t option_count;
    struct slurm_array_limit limit =
        slurm_ask_array_limit(study_flag_values(study, "--sbatch", &option_count), &study->arena);
    struct word most = word_count((double)limit.task_count);

    *count = (uint32_t)min64(*count, (int64_t)sweep->run_count);
    if (*count <= limit.task_count)
        return true;
    if (!limit.setting) {
        message_warning("scontrol did not tell this cluster's MaxArraySize. Slurm's default is %s, "
                        "and would refuse an array of %s tasks",
                        most.text, word_count(*count).text);
        return true;
    }
    if (limit.task_count == 0)
        return error_input(error,
                           "this Slurm takes no job arrays, since its %s is 0; submit each --shard "
                           "I/N as a job, and merge them",
                           limit.setting);
    if (is_chosen)
        return error_input(error,
                           "--shards: this Slurm takes at most %s tasks in an array, which is its "
                           "%s; give --shards %lld or fewer, and each task does more runs",
                           most.text, limit.setting, (long long)limit.task_count);
    message_note("using %s, which is this Slurm's %s",
                 word_counted((double)limit.task_count, "task").text, limit.setting);
    *count = (uint32_t)limit.task_count;
    return true;
}

/* Those of some flags that were given, and then the operand if there is one, and NULL. */
static const char *const *words_of(struct study *study, const char *const *names, size_t name_count,
                                   const char *operand)
{
    const struct arguments *arguments = study->arguments;
    const char **words = arena_alloc(&study->arena, arguments->given.count + 3, sizeof *words);
    size_t count = 0;

    for (size_t i = 0; i < arguments->given.count; i++) {
        const struct given_flag *given = &arguments->given.items[i];

        if (value_find_word(given->flag->name, names, name_count) >= 0)
            words[count++] = arena_printf(&study->arena, "%s%s%s", given->flag->name,
                                          given->flag->value ? "=" : "", given->value);
    }
    words[count++] = operand ? "--" : NULL;
    words[count] = operand;
    return words;
}

static void put_json(const struct slurm_request *request, const struct slurm_jobs *jobs)
{
    struct json_writer json = {.file = stdout};

    json_open_object(&json, NULL);
    json_put_integer(&json, "shards", request->shard_count);
    json_put_text(&json, "folder", jobs->folder);
    json_put_text(&json, "database", request->database);
    json_put_text(&json, "array_job", jobs->array_id);
    json_put_text(&json, "merge_job", jobs->merge_id);
    json_close(&json);
}

static void print_text(const struct slurm_request *request, const struct slurm_jobs *jobs,
                       size_t run_count)
{
    struct terminal terminal = terminal_open(stdout);
    struct word work = word_printf("%s in %s", word_counted((double)run_count, "run").text,
                                   word_counted(request->shard_count, "task").text);

    if (!jobs->array_id) {
        terminal_paragraph(
            &terminal, STYLE_PLAIN,
            "Nothing is submitted. The scripts for %s are in %s: submit array.sh, and "
            "run merge.sh once it has ended.",
            work.text, request->folder);
        return;
    }
    terminal_paragraph(&terminal, STYLE_BOLD, "Submitted %s as job %s, and their merge as job %s.",
                       work.text, jobs->array_id, jobs->merge_id);
    terminal_paragraph(
        &terminal, STYLE_PLAIN,
        "The results go to %s, and their report to %s/merge.log. If a task fails, give "
        "this command again: each goes on from what it saved.",
        request->database, request->folder);
}

bool sweep_on_slurm(struct study *study, const struct sweep *sweep, struct error *error)
{
    const struct arguments *arguments = study->arguments;
    size_t option_count;
    const struct slurm_request request = {
        .folder = arena_printf(&study->arena, "sweep-%08x", (unsigned)sweep->design.fingerprint),
        .database = database_path(arguments),
        .words = words_of(study, shard_flags, COUNT_OF(shard_flags), arguments->operands.items[0]),
        .merge_words = words_of(study, merge_flags, COUNT_OF(merge_flags), NULL),
        .sbatch_options = study_flag_values(study, "--sbatch", &option_count),
        .shard_count = sweep->design.shard_count,
        .threads = study->thread_pool.threads ? study->thread_pool.threads : 1,
    };
    struct slurm_jobs jobs;

    if (!slurm_write_scripts(&request, &jobs, &study->arena, error) ||
        (!argument_given(arguments, "--dry-run") &&
         !slurm_submit(&request, &jobs, &study->arena, error)))
        return false;
    if (argument_given(arguments, "--json"))
        put_json(&request, &jobs);
    else
        print_text(&request, &jobs, sweep->run_count);
    return true;
}
