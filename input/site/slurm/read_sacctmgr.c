/* What sacctmgr writes: its dump, and its tables of associations and of QOS. */
#include <string.h>
#include <strings.h>

#include "base/parse/scan.h"
#include "base/table/table.h"
#include "input/site/slurm/entries.h"

/* Cut the next option off a line of a dump. A colon is a part of it between quotes, in a time such
 * as 1:00:00, and in a typed resource such as gres/gpu:a100=4.
 */
static char *next_option(char **line)
{
    char *option = *line, *end = option;
    const char *item = option;

    for (char quote = '\0'; *end; end++) {
        if (quote || strchr("'\"", *end))
            quote = (char)(!quote ? *end : *end == quote ? '\0' : quote);
        else if (*end == '=' || *end == ',')
            item = end + 1;
        else if (*end == ':' && strncasecmp(item, "gres/", 5) != 0 &&
                 !(is_digit(*item) && is_digit(end[1])))
            break;
    }
    *line = end + (*end != '\0');
    *end = '\0';
    return end > option || **line ? option : NULL;
}

struct dump_context {
    const char *cluster, *parent;
};

static struct slurm_entry *begin_dumped(struct slurm_reading *reading, struct dump_context *context,
                                        const char *kind, const char *name)
{
    bool is_cluster = value_is_word(kind, "Cluster"), is_user = value_is_word(kind, "User");

    if (value_is_word(kind, "QOS"))
        return slurm_add_entry(reading, LIST_QOS, name);
    if (is_cluster)
        *context = (struct dump_context){name, "root"};

    struct slurm_entry *entry =
        slurm_add_entry(reading, LIST_ASSOCIATIONS, is_cluster || is_user ? context->parent : name);
    slurm_add_field(reading, entry, "Cluster", context->cluster);
    if (!is_cluster)
        slurm_add_field(reading, entry, is_user ? "User" : "ParentName",
                        is_user ? name : context->parent);
    return entry;
}

bool slurm_read_dump(struct slurm_reading *reading, struct error *error)
{
    static const char *const kinds[] = {"Cluster", "Parent", "Account", "User", "QOS"};
    struct dump_context context = {"", "root"};

    for (char *line; (line = slurm_next_line(reading));) {
        char *rest = strchr(line, '-'), *name = NULL;

        if (is_at_end(line) || *skip_spaces(line) == '#')
            continue;
        if (rest) {
            *rest++ = '\0';
            line = slurm_trim(line);
            name = next_option(&rest);
        }
        if (!name || !*(name = slurm_trim(name)) || strchr(name, '\'') ||
            value_find_word(line, kinds, COUNT_OF(kinds)) < 0)
            return error_at(error, reading->place,
                            "this is no line of a dump, such as Account - 'name':Fairshare=1; "
                            "export it again with `sacctmgr dump CLUSTER file=FILE`");
        if (value_is_word(line, "Parent")) {
            context.parent = name;
            continue;
        }

        struct slurm_entry *entry = begin_dumped(reading, &context, line, name);
        for (char *option, *equals; (option = next_option(&rest));) {
            if (!(equals = strchr(option, '=')))
                return error_at(error, reading->place,
                                "an option on this line is not of the form Key=Value, so the "
                                "file may be cut short; export it again");
            *equals = '\0';
            slurm_add_field(reading, entry, slurm_trim(option), slurm_trim(equals + 1));
        }
    }
    return true;
}

struct table_reading {
    struct slurm_reading *reading;
    struct table *table;
    const char **keys;                 /* by column */
    uint32_t name_column, user_column; /* a table of QOS has no users */
    VEC(const char *) accounts;        /* in a tree: the last account at each depth */
};

static bool wants_heading(const void *context, const char *heading)
{
    (void)context;
    return heading_is_any(heading, WORDS("Name", "Preempt", "UsageFactor", "GraceTime", "MaxTRESPU",
                                         "Account", "User", "Share", "GrpTRES"));
}

/* In a tree, each account is indented by its depth. Another table of fixed widths puts the names at
 * the right, so there a tree is known by its root.
 */
static const char *parent_in_tree(struct table_reading *rows, const char *account)
{
    size_t depth = table_indent(rows->table, rows->name_column);

    if (*rows->table->cells[rows->user_column].text || depth > rows->accounts.count ||
        (rows->table->is_fixed_width && depth == 0 && strcmp(account, "root") != 0))
        return "";
    rows->accounts.count = depth;
    vec_push(&rows->accounts, account);
    return depth > 0 ? rows->accounts.items[depth - 1] : "";
}

static const char *copy_cell(const struct table_reading *rows, uint32_t column)
{
    return slurm_trim(arena_string(&rows->reading->files->arena, rows->table->cells[column].text));
}

static bool read_row(struct table_reading *rows)
{
    struct slurm_reading *reading = rows->reading;
    const char *name = rows->name_column == NO_COLUMN ? "" : copy_cell(rows, rows->name_column);
    bool is_of_qos = rows->user_column == NO_COLUMN;

    if (!*name)
        return false;

    struct slurm_entry *entry =
        slurm_add_entry(reading, is_of_qos ? LIST_QOS : LIST_ASSOCIATIONS, name);
    for (uint32_t i = 0; i < rows->table->column_count; i++)
        slurm_add_field(reading, entry, rows->keys[i], copy_cell(rows, i));
    if (!is_of_qos)
        slurm_add_field(reading, entry, "ParentName", parent_in_tree(rows, name));
    return true;
}

static bool read_rows(struct table_reading *rows, struct error *error)
{
    struct slurm_reading *reading = rows->reading;
    enum table_step step;

    while ((step = table_next(rows->table, error)) != TABLE_END) {
        reading->place.line = rows->table->line;
        if (step == TABLE_FAILED)
            return false;
        if (step == TABLE_BAD_ROW || !read_row(rows))
            return error_at(error, reading->place,
                            "this row does not match the headings, so the file may be cut short; "
                            "export it again with `sacctmgr -P show`");
    }
    if (rows->table->footer_line)
        account_add(reading->account, ACCOUNT_WARNING, reading->place.file,
                    "its last row is read as a total, and is passed over");
    return true;
}

bool slurm_read_table(struct slurm_reading *reading, struct error *error)
{
    struct arena *arena = &reading->files->arena;
    struct table *table =
        table_open(reading->place.file, &(struct table_options){.wants = wants_heading}, error);
    struct table_reading rows = {.reading = reading, .table = table};

    if (!table)
        return false;
    rows.user_column = table_find(table, "User");
    rows.name_column = table_find(table, rows.user_column == NO_COLUMN ? "Name" : "Account");
    rows.keys = arena_alloc(arena, table->column_count, sizeof *rows.keys);
    for (uint32_t i = 0; i < table->column_count; i++) {
        const char *heading = table->columns[i].heading;

        rows.keys[i] =
            heading_is(heading, "Par Name") ? "ParentName" : arena_string(arena, heading);
    }

    bool ok = read_rows(&rows, error);
    free((void *)rows.accounts.items);
    table_close(table);
    return ok;
}
