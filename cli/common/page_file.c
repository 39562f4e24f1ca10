#include "cli/common/page_file.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/system/sqlite_file.h"
#include "cli/common/messages.h"
#include "cli/common/shared.h"

const struct flag html_flags[] = {
    {"--html", "FILE", "write a page with charts that needs no other file; - prints it", false},
    {0},
};

bool page_file_is_stdout(const struct arguments *arguments)
{
    const char *path = argument_text(arguments, "--html");

    return path && output_is_stdout(path);
}

static bool is_named_as_page(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot && (strcasecmp(dot, ".html") == 0 || strcasecmp(dot, ".htm") == 0);
}

/* Leaves `output` with no stream where no page was asked for. */
static bool begin(struct output *output, const struct arguments *arguments, struct error *error)
{
    const char *path = argument_text(arguments, "--html");

    *output = (struct output){0};
    if (!path)
        return true;
    if (output_is_stdout(path) && argument_given(arguments, "--json"))
        return error_input(error, "--html and --json cannot both print; name a file for the page");
    /* A slip such as `--html cluster.yaml` must not cost a scenario, a trace or a database. */
    if (!output_is_stdout(path) && !is_named_as_page(path) &&
        output_holds_other(path, "<!DOCTYPE html>"))
        return error_input(error, "--html: %s exists and is not a page; name another file", path);
    if (!output_is_stdout(path) && sqlite_file_is_of(database_path(arguments), path))
        return error_input(error, "--html: %s is the database, or its journal; name another file",
                           path);
    return output_open(output, path, OUTPUT_REPLACE, error);
}

FILE *page_file_open(struct page_file *page, const struct arguments *arguments, struct error *error)
{
    page->arguments = arguments;
    page->has_failed = !begin(&page->output, arguments, error);
    return page->output.stream;
}

bool page_file_close(struct page_file *page, struct error *error)
{
    if (!page->output.stream)
        return !page->has_failed;
    if (!output_commit(&page->output, error))
        return false;
    /* The note must follow the report where both go to one pipe. */
    fflush(stdout);
    if (!page_file_is_stdout(page->arguments))
        message_note("wrote %s", argument_text(page->arguments, "--html"));
    return true;
}

bool page_file_check(const struct arguments *arguments, struct error *error)
{
    const char *path = argument_text(arguments, "--html");
    struct output output;
    struct stat old;

    /* The reader of a named pipe would take this trial for the whole page. */
    if (path && !output_is_stdout(path) && stat(path, &old) == 0 && S_ISFIFO(old.st_mode))
        return true;
    if (!begin(&output, arguments, error))
        return false;
    output_abandon(&output);
    return true;
}

bool page_file_write_run(const struct arguments *arguments, const struct analysis *analysis,
                         struct error *error)
{
    struct page_file page;

    if (page_file_open(&page, arguments, error))
        run_put_html(page.output.stream, analysis);
    return page_file_close(&page, error);
}
