#include "input/trace/reader/lookup.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/parse/scan.h"
#include "input/series/reading.h"
#include "input/trace/reader/columns.h"

/* No more texts than this are remembered, because a larger table costs more than it saves. */
enum { MOST_REMEMBERED = 1 << 18 };

enum { RECENT_BITS = 12 };

struct recent_text {
    uint64_t word; /* inverted, so that 0 is none */
    int64_t value;
};

/* These two stand in place of a value. */
#define TAKES_DEFAULT INT64_MIN
#define UNKNOWN_QUOTA (INT64_MIN + 1)

/* Parse a text as the sink does. A trace may also have 0 GPUs, a missing reading, or one of Slurm's
 * lists of resources. */
static bool parse_text(struct trace_reader *reader, enum job_field key, const char *text,
                       int64_t *value, struct error *error)
{
    const struct job_sink *sink = &reader->request->sink;
    int32_t ppm;

    if (key == JOB_UTILIZATION) {
        bool is_read = reading_parse(text, PERCENT_PPM, &ppm, error);

        *value = is_read ? ppm : 0;
        return is_read;
    }
    if (key == JOB_GPUS && tres_is_list(text)) {
        reader->has_resource_lists = true;
        return tres_count_gpus(text, &reader->shares, value, error);
    }
    if ((key == JOB_CPUS || key == JOB_MEMORY) && tres_is_list(text)) {
        bool is_read = (key == JOB_CPUS ? tres_count_cpus : tres_count_memory)(text, value, error);

        *value = is_read && *value == NOT_LISTED ? TAKES_DEFAULT : *value;
        return is_read;
    }
    if (key == JOB_GPUS && value_scaled(text, GPU_MGPUS, MAX_GPUS, value, error) && *value == 0)
        return true;
    return sink->parse(sink->context, key, text, value, error);
}

/* Parse a value of a `map`. An empty value stands for the key's default. */
static bool parse_target(struct trace_reader *reader, enum job_field key, const struct yaml *target,
                         int64_t *value, struct error *error)
{
    struct error joined = {0}; /* a list of pools, with commas between */
    struct yaml_items list = yaml_as_list(target);

    for (uint32_t i = 0; i < list.count; i++) {
        const char *text = "";

        if (!field_text(key == JOB_POOL ? &list.items[i] : target, &text, error))
            return false;
        error_append(&joined, "%s%s", i ? "," : "", text);
    }
    *value = TAKES_DEFAULT;
    return list.count == 0 || parse_text(reader, key, joined.text, value, error) ||
           field_failed(target, error);
}

static bool prepare_map(struct trace_reader *reader, enum job_field key, const struct yaml *map,
                        struct error *error)
{
    struct lookup *lookup = &reader->lookups[key];
    int64_t value;

    if (!field_map(map, error))
        return false;
    if (!reader_has(reader, (int)key))
        return error_at(error, yaml_key_place(map),
                        "%s has no column for this map; name one with columns: {%s: HEADING}",
                        reader->table->path, job_key_names[key]) ||
               table_list_headings(reader->table, job_key_names[key], error);
    lookup->map = map;
    for (uint32_t i = 0; i < map->count; i++) {
        intern_add_text(&lookup->mapped, map->items[i].key);
        if (!parse_target(reader, key, &map->items[i], &value, error))
            return false;
    }
    return true;
}

bool lookups_prepare(struct trace_reader *reader, struct error *error)
{
    const struct yaml *maps = yaml_get(reader->request->entry, "map");

    if (!field_keys(maps, job_key_names, JOB_KEY_COUNT, error))
        return false;
    for (enum job_field key = 0; key < JOB_KEY_COUNT; key++) {
        const struct yaml *map = yaml_get(maps, job_key_names[key]);

        if (reader_has(reader, (int)key))
            reader->lookups[key].recent =
                memory_zeroed(1 << RECENT_BITS, sizeof(struct recent_text));
        if (!yaml_is_null(map) && !reader_ignores(reader, (int)key) &&
            !prepare_map(reader, key, map, error))
            return false;
        if (reader_has(reader, (int)key) && key != JOB_GPUS && key != JOB_SUBMIT &&
            key != JOB_DURATION && (key != JOB_NAME || reader->lookups[key].map))
            reader->other_keys[reader->other_key_count++] = key;
    }
    return true;
}

void lookups_release(struct trace_reader *reader)
{
    for (int key = 0; key < JOB_KEY_COUNT; key++) {
        intern_free(&reader->lookups[key].mapped);
        intern_free(&reader->lookups[key].texts);
        free(reader->lookups[key].values.items);
        free(reader->lookups[key].recent);
    }
}

/* The cell as it stands, with its column's unit and decimal mark. */
static bool parse_cell(struct trace_reader *reader, enum job_field key, int64_t *value,
                       struct error *error)
{
    struct table *table = reader->table;
    uint32_t column = reader->columns[key];
    const char *unit = table->columns[column].unit;
    bool is_name = key == JOB_QUOTA || key == JOB_POOL || key == JOB_NAME || key == JOB_USER ||
                   job_keys_have(LABEL_KEYS, key);
    const char *text = is_name ? table->cells[column].text : table_number(table, column, error);
    struct spelled_value spelled;
    char with_unit[128];

    if (!text)
        return false;
    if (reader->format->respell)
        text = reader->format->respell(table->columns[column].heading, text, &spelled);
    if ((trace_field_is_time((int)key) || key == JOB_GPU_MEMORY ||
         job_keys_have(MEMORY_KEYS, key)) &&
        cell_is_unit(unit) && is_digit(text[strlen(text) - 1]) && !strchr(text, ':') &&
        snprintf(with_unit, sizeof with_unit, "%s%s", text, unit) < (int)sizeof with_unit)
        text = with_unit;
    return parse_text(reader, key, text, value, error) || table_error(error, table, column);
}

/* The entry of a `map` for a text that is not listed and not valid: the same text in another letter
 * case, or else "*". */
static const struct yaml *catching_entry(const struct yaml *map, const char *text)
{
    for (uint32_t i = 0; map && i < map->count; i++)
        if (strcasecmp(map->items[i].key, text) == 0)
            return &map->items[i];
    return yaml_get(map, "*");
}

static bool work_out(struct trace_reader *reader, enum job_field key, int64_t *value,
                     struct error *error)
{
    const struct lookup *lookup = &reader->lookups[key];
    struct cell cell = reader->table->cells[reader->columns[key]];
    uint32_t listed = intern_find(&lookup->mapped, cell.text, cell.length);

    if (listed == NO_ID)
        listed = intern_find(&lookup->mapped, cell.text, cell_length_as_whole(cell));
    if (listed != NO_ID)
        return parse_target(reader, key, &lookup->map->items[listed], value, error);
    *value = TAKES_DEFAULT;
    if (!*reader_text(reader, (int)key))
        return true;

    bool is_unknown_quota = key == JOB_QUOTA && !reader_knows_quota(reader, cell);
    if (!is_unknown_quota && parse_cell(reader, key, value, error))
        return true;
    const struct yaml *catching = catching_entry(lookup->map, cell.text);
    if (catching)
        return parse_target(reader, key, catching, value, error);
    if (!is_unknown_quota && key != JOB_GPUS)
        error_append(error, ". To translate it, add map: {%s: {\"%.60s\": VALUE}}",
                     job_key_names[key], cell.text);
    *value = UNKNOWN_QUOTA;
    return is_unknown_quota;
}

static enum row_fate count_unknown_quota(struct trace_reader *reader, struct cell cell)
{
    struct row_counts *counts = &reader->counts;

    if (intern_add(&counts->unknown_quotas, cell.text, cell.length) == 0 &&
        !counts->first_unknown_quota.file)
        counts->first_unknown_quota = table_place(reader->table, reader->columns[JOB_QUOTA]);
    return FATE_UNKNOWN_QUOTA;
}

static bool recall(struct trace_reader *reader, enum job_field key, int64_t *value,
                   struct error *error)
{
    struct lookup *lookup = &reader->lookups[key];
    struct cell cell = reader->table->cells[reader->columns[key]];
    uint32_t known = intern_find(&lookup->texts, cell.text, cell.length);

    if (known != NO_ID) {
        *value = lookup->values.items[known];
        return true;
    }
    if (!work_out(reader, key, value, error))
        return false;
    if (lookup->values.count < MOST_REMEMBERED) {
        intern_add(&lookup->texts, cell.text, cell.length);
        vec_push(&lookup->values, *value);
    }
    return true;
}

/* Only a short text that stands for a value is kept in `recent`. */
OUT_OF_LINE static enum row_fate look_further(struct trace_reader *reader, enum job_field key,
                                              struct recent_text *recent, uint64_t word,
                                              struct job_values *values, struct error *error)
{
    int64_t value;

    if (!recall(reader, key, &value, error))
        return FATE_BAD;
    if (value == UNKNOWN_QUOTA)
        return count_unknown_quota(reader, reader->table->cells[reader->columns[key]]);
    if (value != TAKES_DEFAULT) {
        *recent = (struct recent_text){word, value};
        job_values_set(values, key, value);
    }
    return FATE_USED;
}

enum row_fate lookup_cell(struct trace_reader *reader, enum job_field key,
                          struct job_values *values, struct error *error)
{
    struct cell cell = reader->table->cells[reader->columns[key]];
    uint64_t word = cell.length < WORD_BYTES ? ~cell_word(cell) : 0;
    struct recent_text *recent =
        &reader->lookups[key].recent[word * HASH_MULTIPLIER >> (64 - RECENT_BITS)];

    if (word == 0 || recent->word != word)
        return look_further(reader, key, recent, word, values, error);
    job_values_set(values, key, recent->value);
    return FATE_USED;
}

enum row_fate lookup_gpus(struct trace_reader *reader, struct job_values *values,
                          struct error *error)
{
    enum row_fate fate = FATE_USED;

    if (reader_has(reader, JOB_GPUS))
        fate = lookup_cell(reader, JOB_GPUS, values, error);
    if (fate == FATE_USED && reader->format->adjust_gpus)
        fate = reader->format->adjust_gpus(reader, values, error);
    if (fate != FATE_USED || job_values_or(values, JOB_GPUS, GPU_MGPUS) > 0)
        return fate;
    return values->of[JOB_GPUS] == UNKNOWN_SHARE_MGPUS ? FATE_UNKNOWN_SHARE : FATE_NO_GPUS;
}

void lookup_swap_requests(struct trace_reader *reader)
{
    static const enum job_field keys[] = {JOB_GPUS, JOB_CPUS, JOB_MEMORY};
    uint32_t granted = reader->columns[JOB_GPUS], other = reader->request_column;

    if (granted == NO_COLUMN)
        return;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (reader->columns[keys[i]] == granted)
            reader->columns[keys[i]] = other;
    reader->request_column = granted;
}

void lookup_warn_of_lookalikes(const struct trace_reader *reader, enum job_field key)
{
    const struct lookup *lookup = &reader->lookups[key];
    const struct intern_key *texts = lookup->texts.keys.items;
    /* By folded text: the first text that gave it. */
    uint32_t *firsts = memory_zeroed(lookup->texts.keys.count, sizeof *firsts);
    struct intern folded = {0};

    for (uint32_t i = 0; i < lookup->texts.keys.count; i++) {
        if (lookup->values.items[i] == TAKES_DEFAULT ||
            intern_find(&lookup->mapped, texts[i].bytes, texts[i].length) != NO_ID)
            continue;

        char text[MAX_FOLDED_BYTES];
        size_t known = folded.keys.count;
        uint32_t id = intern_add(&folded, text, value_fold_name(texts[i].bytes, text));
        if (id == known)
            firsts[id] = i;

        const char *first = texts[firsts[id]].bytes, *name = job_key_names[key];
        if (lookup->values.items[firsts[id]] != lookup->values.items[i]) {
            reader_note(reader, true,
                        "\"%.60s\" and \"%.60s\" differ only in letter case or punctuation, and "
                        "count as two %ss; if they are one, set map: {%s: {\"%.60s\": \"%.60s\"}}",
                        first, texts[i].bytes, name, name, first, texts[i].bytes);
            break;
        }
    }
    intern_free(&folded);
    free(firsts);
}
