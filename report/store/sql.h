/* sql.h - statements and transactions, for the files of the store.
 *
 * The first failure is kept, and every later statement does nothing, so a save reads as a plain
 * list of statements. store_finish ends the transaction and reports that failure.
 */
#ifndef REPORT_STORE_SQL_H
#define REPORT_STORE_SQL_H

#include <sqlite3.h>

#include "base/intern.h"
#include "base/system/stop_signals.h"
#include "report/store/store.h"

struct store {
    sqlite3 *database;
    const char *path;
    const char *user;                         /* user@host, once it has been looked up */
    const char *summary_table, *ledger_table; /* with their columns, once those have been listed */
    bool is_writing, has_failed;
    bool is_up_to_date; /* schema_update has been called, and not rolled back */
    struct error failure;
    store_wait_notice *on_wait;
    unsigned pause_count; /* for a lock, in this transaction */
    sigset_t deferred;    /* signals that wait until the transaction is rolled back or committed */
    struct intern texts;  /* of the statements that have been prepared */
    VEC(sqlite3_stmt *) statements; /* by the id of their text */
    struct arena arena;
};

/* Make the store fail, unless it has already. The message gets the file's name before it. */
__attribute__((format(printf, 3, 4))) void store_fail(struct store *store, enum error_kind kind,
                                                      const char *format, ...);
void store_fail_as_damaged(struct store *store);
void store_fail_as_empty(struct store *store);
/* The same for one of SQLite's result codes, if it is a failure. */
void store_check(struct store *store, int status);

/* A write waits for other writers. Ctrl-C during one rolls it back, and then takes effect. */
void store_begin(struct store *store, enum store_access access);
/* Commit, or after a failure roll back. Either way the store can be used again. */
bool store_finish(struct store *store, struct error *error);

/* The value of one parameter. Text and bytes are borrowed. */
struct sql_cell {
    int type; /* SQLITE_INTEGER and its like */
    int size; /* of a blob */
    union {
        int64_t integer;
        double real;
        const void *bytes;
    };
};

struct sql_cells {
    const struct sql_cell *items;
    size_t count;
};

#define CELLS(...)                                                                                 \
    ((struct sql_cells){(struct sql_cell[]){__VA_ARGS__},                                          \
                        COUNT_OF(((struct sql_cell[]){__VA_ARGS__}))})
#define NO_CELLS ((struct sql_cells){0})
#define NULL_CELL ((struct sql_cell){.type = SQLITE_NULL})

static inline struct sql_cell cell_integer(int64_t integer)
{
    return (struct sql_cell){.type = SQLITE_INTEGER, .integer = integer};
}

static inline struct sql_cell cell_time(int64_t time_s)
{
    return time_s == NO_TIME_S ? NULL_CELL : cell_integer(time_s);
}

/* NAN is NULL. */
static inline struct sql_cell cell_real(double real)
{
    return (struct sql_cell){.type = SQLITE_FLOAT, .real = real};
}

static inline struct sql_cell cell_text(const char *text)
{
    return text ? (struct sql_cell){.type = SQLITE_TEXT, .bytes = text} : NULL_CELL;
}

/* SQLite has no unsigned integers, so a large seed is text. */
struct sql_cell cell_seed(struct store *store, uint64_t seed);

/* `place` counts from 1. Returns one of SQLite's result codes. */
int sql_bind_cell(sqlite3_stmt *statement, int place, const struct sql_cell *cell);
void sql_bind(struct store *store, sqlite3_stmt *statement, struct sql_cells cells);

/* Read the rows with sql_next, and end with sqlite3_reset; both take the NULL of a failure. A text
 * is prepared only once, so it may not be in use twice at a time.
 */
sqlite3_stmt *sql_query(struct store *store, const char *sql, struct sql_cells cells);
bool sql_next(struct store *store, sqlite3_stmt *query);

/* One statement that gives no rows. */
void sql_run(struct store *store, const char *sql, struct sql_cells cells);
/* The first value that a query gives, or 0 where there is none. */
int64_t sql_integer(struct store *store, const char *sql, struct sql_cells cells);

/* A column of the present row: as a copy in `arena`, or NULL; as a number, or NAN. */
const char *sql_text(sqlite3_stmt *query, int column, struct arena *arena);
const char *sql_required_text(sqlite3_stmt *query, int column, struct arena *arena); /* or "" */
double sql_real(sqlite3_stmt *query, int column);
uint64_t sql_seed(sqlite3_stmt *query, int column);

#endif
