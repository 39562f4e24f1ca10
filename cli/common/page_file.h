/* page_file.h - the --html flag. Where it was not given, each function does nothing and succeeds.
 */
#ifndef CLI_COMMON_PAGE_FILE_H
#define CLI_COMMON_PAGE_FILE_H

#include "base/system/output.h"
#include "cli/common/arguments.h"
#include "report/format/html/pages.h"

extern const struct flag html_flags[];

/* Can the page be written? Ask before long work, so that a mistyped path wastes none of it. */
bool page_file_check(const struct arguments *arguments, struct error *error);

/* Does the page go to standard output, in place of the command's own report? */
bool page_file_is_stdout(const struct arguments *arguments);

struct page_file {
    const struct arguments *arguments;
    struct output output;
    bool has_failed;
};

/* The stream for the page. It is NULL if no page was asked for, or if it cannot be opened. In every
 * case call page_file_close, which tells whether all went well.
 */
FILE *page_file_open(struct page_file *page, const struct arguments *arguments,
                     struct error *error);
bool page_file_close(struct page_file *page, struct error *error);

bool page_file_write_run(const struct arguments *arguments, const struct analysis *analysis,
                         struct error *error);

#endif
