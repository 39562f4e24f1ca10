/* A packed run in the database. It is saved in parts, and each part has a checksum.
 */
#include <zlib.h>

#include "report/store/archive.h"
#include "report/store/rows.h"
#include "report/store/tables.h"

enum { PART_BYTES = 256 * 1024 };

void archive_insert(struct store *store, int64_t run_id, const struct byte_writer *packed)
{
    size_t part = 0;

    for (const uint8_t *bytes = packed->start; bytes < packed->at; part++) {
        int size = (int)min64(PART_BYTES, packed->at - bytes);

        sql_run(store, "INSERT INTO archive_rows (id, crc32, bytes) VALUES (?, ?, ?)",
                CELLS(cell_key(run_id, part),
                      cell_integer((int64_t)crc32(0, bytes, (unsigned)size)),
                      {.type = SQLITE_BLOB, .size = size, .bytes = bytes}));
        bytes += size;
    }
}

static void join_parts(struct store *store, int64_t run_id, struct byte_writer *whole)
{
    sqlite3_stmt *parts = sql_query(
        store, "SELECT crc32, bytes FROM archive_rows WHERE id >= ? AND id < ? ORDER BY id",
        CELLS(cell_key(run_id, 0), cell_key(run_id + 1, 0)));

    while (sql_next(store, parts)) {
        const uint8_t *part = sqlite3_column_blob(parts, 1);
        unsigned size = (unsigned)sqlite3_column_bytes(parts, 1);

        if ((int64_t)crc32(0, part, size) != sqlite3_column_int64(parts, 0))
            store_fail_as_damaged(store);
        bytes_put(whole, part, size);
    }
    sqlite3_reset(parts);
}

void archive_read(struct store *store, struct saved_run *run)
{
    struct byte_writer whole = bytes_memory_writer();
    const char *unknown = NULL;

    join_parts(store, run->entry.run_id, &whole);
    if (!store->has_failed)
        run->record =
            run_unpack(whole.start, (size_t)(whole.at - whole.start), run->scenario, &unknown);
    if (unknown)
        store_fail(store, ERROR_INPUT,
                   "a newer quotasim saved run %lld, and this one does not know its %s; upgrade "
                   "quotasim, or query the run with SQL",
                   (long long)run->entry.run_id, unknown);
    else if (!run->record)
        store_fail_as_damaged(store);
    free(whole.start);
}
