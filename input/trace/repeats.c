#include "input/trace/repeats.h"

static bool has_end(const struct trace_reader *reader, const struct table *table)
{
    return !reader_has(reader, FIELD_END) ||
           !cell_is_blank(table->cells[reader->columns[FIELD_END]].text);
}

/* Is it a field that is the same for a job in every export? */
static bool is_identity(const struct trace_reader *reader, int field)
{
    return field == JOB_NAME || field == JOB_QUOTA || field == JOB_USER || field == JOB_SUBMIT ||
           (field == FIELD_START && !reader_has(reader, JOB_SUBMIT));
}

static uint64_t hash_row(const struct trace_reader *reader, const struct table *table,
                         bool is_whole)
{
    uint64_t hashes[FIELD_COUNT];
    size_t count = 0;

    for (int field = 0; field < FIELD_COUNT; field++) {
        if (reader_has(reader, field) && (is_whole || is_identity(reader, field))) {
            struct cell cell = table->cells[reader->columns[field]];

            hashes[count++] = hash_bytes(cell.text, cell.length);
        }
    }
    return hash_bytes(hashes, count * sizeof *hashes);
}

/* The export that has the job's end is kept, and of equals the last. But in one file, the rows of
 * the first export may have been used before a second was found, so the first to have the end is
 * kept.
 */
static void offer(const struct trace_reader *reader, struct kept_exports *kept, uint64_t hash,
                  struct kept_export export)
{
    uint32_t id = intern_add(&kept->hashes, &hash, sizeof hash);

    if (id == kept->by_hash.count)
        vec_push(&kept->by_hash, export);
    else if (!kept->by_hash.items[id].has_end || (export.has_end && reader->joins_tables))
        kept->by_hash.items[id] = export;
}

static void index_rows(struct repeats *repeats, struct trace_reader *reader)
{
    struct error error;
    struct table *again = table_reopen(reader->table, &error);

    repeats->is_indexed = true;
    if (!again && reader->table->export_number > 0)
        reader_note(reader, true, "rows that its exports share may be counted twice: %.500s",
                    error.text);
    while (again && reader_look_ahead(reader, again)) {
        struct kept_export export = {again->export_number, has_end(reader, again)};

        offer(reader, &repeats->rows, hash_row(reader, again, true), export);
        offer(reader, &repeats->jobs, hash_row(reader, again, false), export);
    }
    table_close(again);
}

bool repeats_include_row(struct repeats *repeats, struct trace_reader *reader)
{
    const struct table *table = reader->table;
    bool is_ended = has_end(reader, table);

    if (is_ended && table->export_number == 0 && !reader->joins_tables)
        return false;

    bool is_named = reader_has(reader, JOB_NAME) && *reader_text(reader, JOB_NAME);
    bool is_timed = reader_has(reader, JOB_SUBMIT) || reader_has(reader, FIELD_START);

    if (!reader->joins_tables && (reader->join || !is_named || !is_timed))
        return false;
    if (!repeats->is_indexed)
        index_rows(repeats, reader);

    bool is_whole = reader->joins_tables ? !is_named : is_ended;
    const struct kept_exports *kept = is_whole ? &repeats->rows : &repeats->jobs;
    uint64_t hash = hash_row(reader, table, is_whole);
    uint32_t id = intern_find(&kept->hashes, &hash, sizeof hash);
    return id != NO_ID && kept->by_hash.items[id].number != table->export_number;
}

void repeats_free(struct repeats *repeats)
{
    intern_free(&repeats->rows.hashes);
    intern_free(&repeats->jobs.hashes);
    free(repeats->rows.by_hash.items);
    free(repeats->jobs.by_hash.items);
}
