#include "cli/common/shared.h"
#include "report/format/grid.h"
#include "report/format/run/run_report.h"
#include "report/format/words.h"

enum { USUAL_LIMIT = 40 };

static const struct flag flags[] = {
    {"--name", "NAME", "list only the versions of this name", false},
    {"--all", NULL, "list every run, not only the latest 40; --json always does", false},
    {0},
};

static const enum figure shown[] = {FIGURE_JOBS, FIGURE_P95_WAIT, FIGURE_IDLE_GPU_HOURS};

static void put_run(struct json_writer *json, const struct run_listing *run)
{
    json_open_object(json, NULL);
    json_put_integer(json, "run_id", run->entry.run_id);
    json_put_text(json, "name", run->entry.name);
    json_put_integer(json, "version", run->entry.version);
    json_put_text(json, "variant", run->entry.variant);
    json_put_unsigned(json, "seed", run->entry.seed);
    json_put_text(json, "saved_at", run->entry.saved_at);
    json_put_text(json, "saved_by", run->entry.saved_by);
    json_put_bool(json, "has_jobs", run->entry.has_jobs);
    summary_put_object(json, "summary", &run->summary);
    json_close(json);
}

static void put_json(const struct run_list *list)
{
    struct json_writer json = {.file = stdout};

    json_open_object(&json, NULL);
    json_open_array(&json, "runs");
    for (size_t i = 0; i < list->runs.count; i++)
        put_run(&json, &list->runs.items[i]);
    json_close(&json);
    json_close(&json);
}

static void add_run(struct grid *grid, const struct run_listing *run)
{
    const struct run_entry *entry = &run->entry;

    grid_cell(grid, STYLE_BOLD, "%lld", (long long)entry->run_id);
    grid_text(grid, entry->name);
    grid_cell(grid, STYLE_PLAIN, "%lld", (long long)entry->version);
    grid_text(grid, entry->variant ? entry->variant : "");
    grid_cell(grid, STYLE_PLAIN, "%llu", (unsigned long long)entry->seed);
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        grid_text(grid, word_bounds(shown[i], summary_bounds(&run->summary, shown[i])).text);
    grid_cell(grid, STYLE_DIM, "%s", entry->saved_at);
    grid_cell(grid, STYLE_DIM, "%s", entry->saved_by);
    grid_cell(grid, STYLE_DIM, "%s", entry->has_jobs ? "" : "figures only");
}

static void print_text(const struct run_list *list, const char *path)
{
    struct terminal terminal = terminal_open(stdout);
    struct grid grid = {0};

    grid_column(&grid, ALIGN_RIGHT, "run");
    /* A script needs the whole of a sweep's long names. */
    grid_column(&grid, terminal.is_interactive ? ALIGN_NAME : ALIGN_LEFT, "name");
    grid_column(&grid, ALIGN_RIGHT, "version");
    grid_column(&grid, ALIGN_NAME, "variant");
    grid_column(&grid, ALIGN_RIGHT, "seed");
    grid_column(&grid, ALIGN_RIGHT, "jobs");
    grid_column(&grid, ALIGN_RIGHT, "p95 wait");
    grid_column(&grid, ALIGN_RIGHT, "idle GPU-h");
    grid_column(&grid, ALIGN_LEFT, "saved at");
    grid_column(&grid, ALIGN_NAME, "by");
    grid_column(&grid, ALIGN_WRAP, "");
    for (size_t i = 0; i < list->runs.count; i++)
        add_run(&grid, &list->runs.items[i]);
    grid_print(&grid, &terminal);
    if (list->total == 0)
        terminal_line(&terminal, STYLE_PLAIN, "No run is saved in %s.", path);
    if (list->total > (int64_t)list->runs.count)
        terminal_line(&terminal, STYLE_DIM, "These are the latest of %s; --all lists them all.",
                      word_count((double)list->total).text);
}

static bool run(const struct arguments *arguments, struct error *error)
{
    bool as_json = argument_given(arguments, "--json");
    int64_t limit = as_json || argument_given(arguments, "--all") ? INT64_MAX : USUAL_LIMIT;
    struct store *store = database_open(arguments, STORE_READ, error);
    struct run_list list = {0};
    bool is_read =
        store && store_list(store, argument_text(arguments, "--name"), limit, &list, error);

    if (is_read && as_json)
        put_json(&list);
    else if (is_read)
        print_text(&list, database_path(arguments));
    free(list.runs.items);
    store_close(store);
    return is_read;
}

const struct command runs_command = {
    .name = "runs",
    .summary = "list the saved runs",
    .details =
        "`waste` and `report` take a run by its id, by its name for its latest version, or as "
        "NAME@VERSION.",
    .example = "runs\nruns --name cluster --db plans.db",
    .flags = {flags, database_flags, json_flags},
    .run = run,
};
