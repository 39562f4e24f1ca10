#include "report/store/schema.h"

#include <string.h>

#include "base/system/embedded.h"

/* Run a script, whose format may use SQLite's %w for a name within double quotes. */
static void execute(struct store *store, const char *format, ...)
{
    va_list arguments;

    if (store->has_failed)
        return;
    va_start(arguments, format);
    char *script = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    store_check(store,
                script ? sqlite3_exec(store->database, script, NULL, NULL, NULL) : SQLITE_NOMEM);
    sqlite3_free(script);
}

struct names sql_names(struct store *store, const char *sql, struct sql_cells cells)
{
    sqlite3_stmt *query = sql_query(store, sql, cells);
    VEC(const char *) found = {0};

    while (sql_next(store, query))
        vec_push(&found, sql_required_text(query, 0, &store->arena));
    sqlite3_reset(query);

    struct names names = {arena_copy(&store->arena, found.items, found.count, sizeof *found.items),
                          found.count};
    free(found.items);
    return names;
}

struct names schema_columns(struct store *store, const char *table)
{
    return sql_names(store, "SELECT name FROM pragma_table_info(?)", CELLS(cell_text(table)));
}

const char *sql_name_list(struct store *store, const char *const *names, size_t count)
{
    sqlite3_str *list = sqlite3_str_new(NULL);

    for (size_t i = 0; i < count; i++)
        sqlite3_str_appendf(list, "%s\"%w\"", i > 0 ? ", " : "", names[i]);
    store_check(store, sqlite3_str_errcode(list));

    char *text = sqlite3_str_finish(list);
    const char *copy = arena_string(&store->arena, text ? text : "");
    sqlite3_free(text);
    return copy;
}

static bool names_have(struct names names, const char *name)
{
    for (size_t i = 0; i < names.count; i++)
        if (sqlite3_stricmp(names.items[i], name) == 0)
            return true;
    return false;
}

/* The statement that made a table or a view; "" where there is none. */
static const char *definition_of(struct store *store, const char *name)
{
    struct names found =
        sql_names(store, "SELECT sql FROM sqlite_master WHERE name = ?", CELLS(cell_text(name)));

    return found.count > 0 ? found.items[0] : "";
}

static void add_column(struct store *store, const char *table, const char *column, const char *type)
{
    execute(store, "ALTER TABLE \"%w\" ADD COLUMN \"%w\" %s", table, column, type);
}

static void replace_view(struct store *store, const char *view, const char *definition)
{
    execute(store, "DROP VIEW IF EXISTS \"%w\"; %s", view, definition);
}

/* A type becomes part of a statement, so only the plain ones are taken from another file. */
static void add_missing_columns(struct store *store, struct store *other, const char *table)
{
    struct names own = schema_columns(store, table);
    sqlite3_stmt *columns =
        sql_query(other,
                  "SELECT name, CASE WHEN type IN ('INTEGER', 'REAL', 'NUMERIC', 'TEXT') THEN type "
                  "END FROM pragma_table_info(?)",
                  CELLS(cell_text(table)));

    while (sql_next(other, columns)) {
        const char *column = sql_required_text(columns, 0, &other->arena);

        if (!names_have(own, column))
            add_column(store, table, column, sql_required_text(columns, 1, &other->arena));
    }
    sqlite3_reset(columns);
}

/* A view stays as it is if it has every wanted column, since a later release may have added more.
 */
static void update_view(struct store *store, struct store *wanted, const char *view)
{
    const char *definition = definition_of(wanted, view);

    if (strcmp(definition_of(store, view), definition) == 0)
        return;

    struct names own = schema_columns(store, view), columns = schema_columns(wanted, view);
    bool has_all = true;
    for (size_t i = 0; i < columns.count; i++)
        has_all &= names_have(own, columns.items[i]);
    if (!has_all)
        replace_view(store, view, definition);
}

static void add_what_is_missing(struct store *store, struct store *wanted)
{
    static const char of_type[] = "SELECT name FROM sqlite_master WHERE type = ? ORDER BY rowid";
    struct names tables = sql_names(wanted, of_type, CELLS(cell_text("table")));
    struct names views = sql_names(wanted, of_type, CELLS(cell_text("view")));

    for (size_t i = 0; i < tables.count; i++) {
        const char *own = definition_of(store, tables.items[i]);
        const char *definition = definition_of(wanted, tables.items[i]);

        if (own[0] == '\0')
            execute(store, "%s", definition);
        else if (strcmp(own, definition) != 0)
            add_missing_columns(store, wanted, tables.items[i]);
    }
    for (size_t i = 0; i < views.count; i++)
        update_view(store, wanted, views.items[i]);
}

/* schema.sql is run in a database in memory, which the file is then compared with. */
static void follow_schema_file(struct store *store)
{
    struct store *wanted = memory_zeroed(1, sizeof *wanted);

    wanted->path = store->path;
    store_check(wanted, sqlite3_open(":memory:", &wanted->database));
    execute(wanted, "%s", embedded_text("report/store/schema.sql"));
    add_what_is_missing(store, wanted);
    if (wanted->has_failed && !store->has_failed) {
        store->failure = wanted->failure;
        store->has_failed = true;
    }
    store_close(wanted);
}

static void add_figure_columns(struct store *store)
{
    struct names summary = schema_columns(store, "summary_rows");
    struct names ledger = schema_columns(store, "ledger_rows");

    for (enum figure figure = 0; figure < SUMMARY_FIGURE_COUNT; figure++)
        if (!names_have(summary, figure_names[figure]))
            add_column(store, "summary_rows", figure_names[figure],
                       figure_unit(figure) == UNIT_COUNT ? "INTEGER" : "REAL");
    for (size_t entry = 0; entry < LEDGER_ENTRY_COUNT; entry++)
        if (!names_have(ledger, ledger_names[entry]))
            add_column(store, "ledger_rows", ledger_names[entry], "REAL");
}

/* These views show every figure that their table has, whichever release added it. */
static void update_figure_views(struct store *store)
{
    static const struct {
        const char *name, *table, *condition;
        size_t hidden_columns; /* the table's first: `id`, and for a whole run also `name` */
    } views[] = {
        {"summaries", "summary_rows", "id = low", 2},
        {"group_summaries", "summary_rows", "id > low AND id <= high", 1},
        {"ledgers", "ledger_rows", "id = low", 1},
    };

    for (size_t i = 0; i < COUNT_OF(views); i++) {
        struct names columns = schema_columns(store, views[i].table);
        size_t hidden = views[i].hidden_columns;

        if (columns.count <= hidden) {
            store_fail_as_damaged(store);
            return;
        }

        const char *definition = arena_printf(
            &store->arena, "CREATE VIEW %s AS SELECT run_id, %s FROM run_ranges JOIN %s ON %s",
            views[i].name, sql_name_list(store, columns.items + hidden, columns.count - hidden),
            views[i].table, views[i].condition);
        if (strcmp(definition_of(store, views[i].name), definition) != 0)
            replace_view(store, views[i].name, definition);
    }
}

void schema_update(struct store *store)
{
    if (store->is_up_to_date)
        return;
    if (sql_integer(store, "PRAGMA user_version", NO_CELLS) < FORMAT)
        execute(store, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                FORMAT);
    follow_schema_file(store);
    add_figure_columns(store);
    update_figure_views(store);
    store->is_up_to_date = true;
}

void schema_adopt_table(struct store *store, struct store *other, const char *table)
{
    int64_t changes = sql_integer(store, "PRAGMA schema_version", NO_CELLS);

    execute(store, "CREATE TABLE IF NOT EXISTS \"%w\" (id INTEGER PRIMARY KEY)", table);
    add_missing_columns(store, other, table);
    if (sql_integer(store, "PRAGMA schema_version", NO_CELLS) != changes)
        update_figure_views(store);
}

int64_t schema_outcome_code(struct store *store, const char *outcome)
{
    sql_run(store,
            "INSERT INTO outcome_rows (code, word) "
            "SELECT (SELECT coalesce(max(code) + 1, 0) FROM outcome_rows), ?1 "
            "WHERE NOT EXISTS (SELECT 1 FROM outcome_rows WHERE word = ?1)",
            CELLS(cell_text(outcome)));
    return sql_integer(store, "SELECT code FROM outcome_rows WHERE word = ?",
                       CELLS(cell_text(outcome)));
}
