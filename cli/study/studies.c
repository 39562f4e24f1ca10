#include "cli/study/studies.h"

#include <malloc.h>
#include <string.h>

#include "base/parse/value.h"
#include "report/format/words.h"

enum { MOST_WARNINGS = 10, LEAST_BUDGET = 5, MOST_BUDGET = 10000000 };

const struct flag study_flags[] = {
    {"--seeds", "N", "run under N seeds, counting up from the first (default: 1)", false},
    {"--threads", "N", "how many runs to make at once (default: one for each core)", false},
    {0},
};

const struct flag search_flags[] = {
    {"--budget", "RUNS", "the most runs for the search (default: about half a minute's worth)",
     false},
    {"--threads", "N", "how many runs to make at once (default: one for each core)", false},
    {0},
};

const struct flag goal_flags[] = {
    {"--goal", "GOAL", "a bound to meet, as in 'p95_wait<30m' or 'priorities.7-9.max_wait<1h'",
     true},
    {0},
};

const struct flag grouping_flags[] = {
    {"--by", "GROUP", "give figures by quota, priority, module or user (default: quota)", false},
    {0},
};

const struct flag study_report_flags[] = {
    {"--all", NULL, "show every row of long tables", false},
    {0},
};

const struct flag trade_off_flags[] = {
    {"--trade-off", "WAIT,WASTE", "the two figures to weigh (default: mean_wait,idle_gpu_hours)",
     false},
    {0},
};

static void show_progress(void *context, size_t done, size_t total)
{
    struct progress *progress = context;

    if (done == 0) {
        progress_clear(progress);
        *progress = progress_begin("runs");
    }
    progress_update(progress, done, total);
}

static bool read_flags(struct study *study, struct error *error)
{
    const struct arguments *arguments = study->arguments;
    int64_t seed_count = 1, threads = 0;
    int grouping = BY_QUOTA;

    if (!argument_whole(arguments, "--seeds", 1, MAX_SEEDS, &seed_count, error) ||
        !argument_whole(arguments, "--threads", 1, MAX_THREADS, &threads, error) ||
        !argument_keyword(arguments, "--by", grouping_names, GROUPING_COUNT, &grouping, error))
        return false;
    study->seed_count = (uint32_t)seed_count;
    study->grouping = (enum grouping)grouping;
    study->thread_pool = (struct thread_pool){(uint32_t)threads, show_progress, &study->progress};
    return load_options_read(arguments, &study->arena, &study->subject.options, error);
}

/* Each run frees the memory that the next run will need. Giving it back to the system in between
 * would stall every thread, because the threads share one page table.
 */
static void keep_freed_memory(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

bool study_run(const struct arguments *arguments, bool (*perform)(struct study *, struct error *),
               struct error *error)
{
    struct study study = {.arguments = arguments};

    keep_freed_memory();
    if (read_flags(&study, error) && page_file_check(arguments, error))
        study.subject.source = source_open(arguments->operands.items[0], error);

    bool is_done = study.subject.source && perform(&study, error);
    progress_clear(&study.progress);
    if (study.subject.source)
        source_close(study.subject.source);
    arena_free(&study.arena);
    return is_done;
}

const char **study_flag_values(struct study *study, const char *name, size_t *count)
{
    const char **values =
        arena_alloc(&study->arena, study->arguments->given.count + 1, sizeof *values);
    size_t cursor = 0;

    for (*count = 0; (values[*count] = argument_next(study->arguments, name, &cursor));)
        ++*count;
    return values;
}

bool study_read_axes(struct study *study, const struct axis **axes, size_t *count,
                     struct error *error)
{
    struct setting *given;

    if (!settings_read(study->arguments, "--vary", &study->arena, &given, count, error))
        return false;

    struct axis *parsed = arena_alloc(&study->arena, *count, sizeof *parsed);
    *axes = parsed;
    for (size_t i = 0; i < *count; i++)
        if (!axis_parse(given[i], &study->arena, &parsed[i], error))
            return argument_error(error, "--vary");
    return true;
}

bool study_read_budget(const struct study *study, size_t *budget, struct error *error)
{
    int64_t runs = 0;

    if (!argument_whole(study->arguments, "--budget", LEAST_BUDGET, MOST_BUDGET, &runs, error))
        return false;
    *budget = (size_t)runs;
    return true;
}

bool study_open_store(const struct study *study, struct store **store, struct error *error)
{
    const char *path = argument_given(study->arguments, "--no-db")
                           ? NULL
                           : argument_text(study->arguments, "--db");

    *store = path ? database_open(study->arguments, STORE_WRITE, error) : NULL;
    return !path || *store;
}

bool study_save(const struct study *study, const struct subject *subject, uint64_t first_seed,
                const char *what, struct store *store, struct error *error)
{
    for (uint32_t seed = 0; seed < study->seed_count; seed++) {
        struct subject seeded = subject_under_seed(subject, first_seed + seed);
        struct run_entry saved;

        if (!subject_save(&seeded, store, &saved, error))
            return false;
        message_note("%s is run %lld in %s", what, (long long)saved.run_id,
                     database_path(study->arguments));
    }
    return true;
}

struct printer printer_begin(const struct arguments *arguments)
{
    bool prints_json = argument_given(arguments, "--json");
    struct printer printer = {prints_json,
                              !prints_json && !page_file_is_stdout(arguments),
                              {.file = stdout},
                              terminal_open(stdout),
                              argument_given(arguments, "--all")};

    if (prints_json)
        json_open_object(&printer.json, NULL);
    return printer;
}

void printer_end(struct printer *printer)
{
    if (printer->prints_json)
        json_close(&printer->json);
}

bool sweep_write_page(const struct arguments *arguments, const struct sweep *sweep,
                      struct error *error)
{
    struct page_file page;

    if (page_file_open(&page, arguments, error))
        sweep_put_html(page.output.stream, sweep);
    return page_file_close(&page, error);
}

bool trade_off_read(const struct arguments *arguments, struct trade_off *trade_off,
                    struct error *error)
{
    const char *text = argument_text(arguments, "--trade-off");
    const char *comma = text ? strchr(text, ',') : NULL;
    int wait = FIGURE_MEAN_WAIT, waste = FIGURE_IDLE_GPU_HOURS;

    if (text && !comma)
        return error_input(error, "--trade-off: give two figures, as in p95_wait,lost_gpu_hours");
    if (text && !(value_keyword(word_printf("%.*s", (int)(comma - text), text).text, figure_names,
                                SUMMARY_FIGURE_COUNT, &wait, error) &&
                  value_keyword(comma + 1, figure_names, SUMMARY_FIGURE_COUNT, &waste, error)))
        return argument_error(error, "--trade-off");
    *trade_off = (struct trade_off){(enum figure)wait, (enum figure)waste};
    return true;
}

void sweep_warn_of_problems(const struct sweep *sweep)
{
    size_t count = 0;

    for (size_t i = 0; i < sweep->point_count; i++)
        if (sweep->points[i].problem && count++ < MOST_WARNINGS)
            message_warning("%s has no result:\n%s", sweep->points[i].candidate.name,
                            sweep->points[i].problem);
    if (count > MOST_WARNINGS)
        message_warning("%s more have none; --json lists them as invalid",
                        word_count((double)(count - MOST_WARNINGS)).text);
}
