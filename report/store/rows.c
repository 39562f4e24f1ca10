#include "report/store/rows.h"

#include <string.h>

static sqlite3_stmt *prepare_batch(const struct rows *rows)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);

    /* With OR FAIL, SQLite keeps no journal to undo this one statement. */
    sqlite3_str_appendf(sql, "INSERT OR FAIL INTO %s VALUES (?", rows->table);
    for (size_t i = 1; i < rows->cell_count; i++)
        sqlite3_str_appendall(sql, i % rows->column_count ? ",?" : "),(?");
    sqlite3_str_appendall(sql, ")");
    store_check(rows->store, sqlite3_str_errcode(sql));

    char *text = sqlite3_str_finish(sql);
    sqlite3_stmt *batch = sql_query(rows->store, text, NO_CELLS);
    sqlite3_free(text);
    return batch;
}

static void run_batch(struct rows *rows, sqlite3_stmt *batch)
{
    sql_next(rows->store, batch);
    sqlite3_reset(batch);
    rows->cell_count = 0;
}

static sqlite3_stmt *prepare_and_bind(const struct rows *rows)
{
    sqlite3_stmt *batch = prepare_batch(rows);

    sql_bind(rows->store, batch, (struct sql_cells){rows->cells, rows->cell_count});
    return batch;
}

/* A statement keeps its parameters from one run to the next. About half of a job's cells are the
 * same as those of the job that had its place in the last batch, and these need no binding.
 */
static void set_cells(struct rows *rows, struct sql_cells row)
{
    int status = SQLITE_OK;

    for (size_t i = 0; i < row.count && status == SQLITE_OK; i++) {
        const struct sql_cell *cell = &row.items[i];
        struct sql_cell *last = &rows->cells[rows->cell_count + i];

        if (cell->integer == last->integer && cell->type == last->type && cell->type != SQLITE_BLOB)
            continue;
        *last = *cell;
        if (rows->full_batch)
            status = sql_bind_cell(rows->full_batch, (int)(rows->cell_count + i) + 1, cell);
    }
    if (status != SQLITE_OK)
        store_check(rows->store, status);
}

void rows_add(struct rows *rows, struct sql_cells row)
{
    set_cells(rows, row);
    rows->column_count = row.count;

    rows->cell_count += row.count;
    if (rows->cell_count + row.count <= BATCH_CELLS)
        return;
    if (!rows->full_batch)
        rows->full_batch = prepare_and_bind(rows);
    run_batch(rows, rows->full_batch);
}

void rows_end(struct rows *rows)
{
    if (rows->cell_count > 0)
        run_batch(rows, prepare_and_bind(rows));
}
