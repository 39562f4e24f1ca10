/* sniff.h - find a table's separator and header from its first lines. */
#ifndef BASE_TABLE_SNIFF_H
#define BASE_TABLE_SNIFF_H

#include "base/table/split.h"

struct sniffed_layout {
    char separator;
    const char *first_row; /* the header, unless that is implied; NULL if there is no row */
    uint32_t line;
    bool is_implied;
    const char *rule;       /* the line of dashes that gives the columns' widths, or NULL */
    const char *sample_end; /* no text after this was looked at */
};

/* `text` is the file's beginning, and all of it if `is_all`. It changes the splitter's settings. */
struct sniffed_layout sniff_layout(struct splitter *splitter, const char *text, bool is_all,
                                   const struct table_options *options);

#endif
