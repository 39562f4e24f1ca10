/* A table of quota sizes: a column of dates, then one for each quota. An empty cell changes
 * nothing. */
#include "base/parse/scan.h"
#include "base/suggest.h"
#include "base/table/table.h"
#include "input/capacity/resizes.h"
#include "input/capacity/targets.h"
#include "input/field.h"

static const char *const time_headings[] = {"date", "day", "time", "timestamp", "at", "from", NULL};

struct resizes_reader {
    struct load *load;
    struct intern folded_names;  /* the quotas' names, in lower case and without spacing */
    VEC(uint32_t) folded_quotas; /* by those ids; NO_ID where several fold alike */
    struct table *table;
    uint32_t pool, time_column;
    uint32_t *quotas; /* by column, or NO_ID */
};

static void fold_names(struct resizes_reader *reader)
{
    const struct scenario *scenario = reader->load->scenario;
    char folded[MAX_FOLDED_BYTES];

    for (uint32_t quota = 0; quota < scenario->quota_count; quota++) {
        uint32_t id = intern_add(&reader->folded_names, folded,
                                 value_fold_name(scenario->quotas[quota].name, folded));

        if (id < reader->folded_quotas.count)
            reader->folded_quotas.items[id] = NO_ID;
        else
            vec_push(&reader->folded_quotas, quota);
    }
}

static uint32_t find_quota(const struct resizes_reader *reader, const char *heading)
{
    uint32_t quota = load_find_quota(reader->load, heading, NULL);
    char folded[MAX_FOLDED_BYTES];

    if (quota != NO_ID)
        return quota;
    uint32_t id = intern_find(&reader->folded_names, folded, value_fold_name(heading, folded));

    return id == NO_ID ? NO_ID : reader->folded_quotas.items[id];
}

static bool wants_heading(const void *context, const char *heading)
{
    return heading_is_any(heading, time_headings) || find_quota(context, heading) != NO_ID;
}

/* The first that is headed as a time and is no quota's, or else the first of all. */
static uint32_t find_time_column(const struct resizes_reader *reader)
{
    for (uint32_t column = 0; column < reader->table->column_count; column++)
        if (reader->quotas[column] == NO_ID &&
            heading_is_any(reader->table->columns[column].heading, time_headings))
            return column;
    return 0;
}

static bool check_repeats(const struct resizes_reader *reader, struct error *error)
{
    const struct scenario *scenario = reader->load->scenario;
    bool *is_seen = memory_zeroed(scenario->quota_count, sizeof *is_seen);
    bool ok = true;

    for (uint32_t column = 0; ok && column < reader->table->column_count; column++) {
        uint32_t quota = reader->quotas[column];

        if (quota == NO_ID)
            continue;
        if (is_seen[quota])
            ok = error_at(error, table_place(reader->table, column),
                          "quota \"%s\" has two columns; remove one", scenario->quotas[quota].name);
        is_seen[quota] = true;
    }
    free(is_seen);
    return ok;
}

static bool check_strangers(const struct resizes_reader *reader, struct error *error)
{
    const struct table *table = reader->table;
    const char **strangers = memory_zeroed(table->column_count, sizeof *strangers);
    size_t count = 0, known_count = 0;
    struct error list = {0};

    for (uint32_t column = 0; column < table->column_count; column++)
        if (reader->quotas[column] != NO_ID)
            known_count++;
        else if (column != reader->time_column && table->columns[column].heading[0])
            strangers[count++] = table->columns[column].heading;
    error_append_list(&list, strangers, count, "and");
    free(strangers);
    if (known_count == 0)
        return error_at(error, table_place(table, 0),
                        "no column bears the name of a quota%s%s; head the first \"date\", and "
                        "each of the others with a quota's name",
                        count ? ", of " : "", list.text);
    if (count > 0)
        load_note(reader->load, true, "%s: left out %s %s, as no quota has that name", table->path,
                  count == 1 ? "column" : "columns", list.text);
    return true;
}

static bool map_columns(struct resizes_reader *reader, struct error *error)
{
    const struct table *table = reader->table;

    reader->quotas = memory_zeroed(table->column_count, sizeof *reader->quotas);
    for (uint32_t column = 0; column < table->column_count; column++) {
        reader->quotas[column] = find_quota(reader, table->columns[column].heading);
        if (reader->quotas[column] == NO_ID)
            reader->quotas[column] = find_quota(reader, table->columns[column].name);
    }
    reader->time_column = find_time_column(reader);
    reader->quotas[reader->time_column] = NO_ID;
    return check_repeats(reader, error) && check_strangers(reader, error);
}

static bool read_row(const struct resizes_reader *reader, resize_list *resizes, struct error *error)
{
    struct table *table = reader->table;
    struct moment moment;

    if (!table_moment(table, reader->time_column, &moment, error))
        return false;
    struct resize resize = {
        .at_s = moment_from_start(moment, reader->load->scenario->start_unix_s).from_s,
        .pool = reader->pool};

    for (uint32_t column = 0; column < table->column_count; column++) {
        resize.quota = reader->quotas[column];
        if (resize.quota == NO_ID || cell_is_blank(table->cells[column].text))
            continue;
        const char *number = table_number(table, column, error);

        if (!number)
            return false;
        if (!value_scaled(number, GPU_MGPUS, MAX_GPUS, &resize.size_mgpus, error))
            return table_error(error, table, column);
        vec_push(resizes, resize);
    }
    return resizes_check_count(resizes, error) || table_error(error, table, reader->time_column);
}

static bool read_rows(const struct resizes_reader *reader, resize_list *resizes,
                      struct error *error)
{
    size_t count_before = resizes->count;
    enum table_step step;

    while ((step = table_next(reader->table, error)) == TABLE_ROW)
        if (!read_row(reader, resizes, error))
            return false;
    if (step != TABLE_END)
        return false;
    return resizes->count > count_before ||
           error_at(error, (struct place){.file = reader->table->path},
                    "there is no size below the header; add a row for each date");
}

bool resizes_read_file(struct load *load, const struct yaml *event, resize_list *resizes,
                       struct error *error)
{
    static const char *const keys[] = {"file", "pool", "reason", SPELLING_KEYS};
    struct resizes_reader reader = {.load = load};
    struct table_options options = {.wants = wants_heading, .context = &reader};
    const char *path = NULL;

    if (!field_keys(event, keys, COUNT_OF(keys), error) ||
        !load_path(load, yaml_get(event, "file"), &path, error) ||
        !targets_read_pool(load, event, &reader.pool, error) ||
        !field_spelling(event, load->scenario->zone, &options.spelling, error))
        return false;
    fold_names(&reader);
    reader.table = table_open(path, &options, error);
    bool ok = reader.table ? map_columns(&reader, error) && read_rows(&reader, resizes, error)
                           : field_failed(yaml_get(event, "file"), error);

    table_close(reader.table);
    intern_free(&reader.folded_names);
    free(reader.folded_quotas.items);
    free(reader.quotas);
    return ok;
}
