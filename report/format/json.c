#include "report/format/json.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "report/format/characters.h"
#include "report/format/words.h"

/* Keys and most names are all of these, and need no decoding. */
static bool is_plain(char byte)
{
    return byte == '_' || (byte >= 'a' && byte <= 'z');
}

static void write_text(FILE *file, const char *text)
{
    putc_unlocked('"', file);
    while (*text) {
        if (is_plain(*text)) {
            putc_unlocked(*text++, file);
            continue;
        }

        struct character character = character_take(&text);

        if (character.code == '"' || character.code == '\\')
            putc_unlocked('\\', file);
        if (character.is_control || character.code == '<')
            fprintf(file, "\\u%04x", (unsigned)character.code);
        else
            fwrite_unlocked(character.bytes, 1, character.length, file);
    }
    putc_unlocked('"', file);
}

static void break_line(const struct json_writer *json)
{
    if (json->is_compact)
        return;
    putc_unlocked('\n', json->file);
    for (unsigned i = 0; i < 2 * json->depth; i++)
        putc_unlocked(' ', json->file);
}

static void begin_value(struct json_writer *json, const char *key)
{
    if (json->depth == 0)
        return;
    assert((key == NULL) == (json->arrays >> json->depth & 1));
    if (json->has_members)
        putc_unlocked(',', json->file);
    json->has_members = true;
    break_line(json);
    if (key) {
        write_text(json->file, key);
        fputs_unlocked(json->is_compact ? ":" : ": ", json->file);
    }
}

static void put_literal(struct json_writer *json, const char *key, const char *literal)
{
    begin_value(json, key);
    fputs_unlocked(literal, json->file);
}

static void open_container(struct json_writer *json, const char *key, bool is_array)
{
    assert(json->depth < 63);
    put_literal(json, key, is_array ? "[" : "{");
    json->depth++;
    json->arrays &= ~(UINT64_C(1) << json->depth);
    json->arrays |= (uint64_t)is_array << json->depth;
    json->has_members = false;
}

void json_open_object(struct json_writer *json, const char *key)
{
    open_container(json, key, false);
}

void json_open_array(struct json_writer *json, const char *key)
{
    open_container(json, key, true);
}

void json_close(struct json_writer *json)
{
    assert(json->depth > 0);
    bool is_array = json->arrays >> json->depth-- & 1;

    if (json->has_members)
        break_line(json);
    json->has_members = true;
    putc_unlocked(is_array ? ']' : '}', json->file);
    if (json->depth == 0)
        putc_unlocked('\n', json->file);
}

void json_put_text(struct json_writer *json, const char *key, const char *text)
{
    if (!text) {
        json_put_null(json, key);
        return;
    }
    begin_value(json, key);
    write_text(json->file, text);
}

void json_put_number(struct json_writer *json, const char *key, double number)
{
    put_literal(json, key, isfinite(number) ? word_exact(number).text : "null");
}

void json_put_integer(struct json_writer *json, const char *key, int64_t number)
{
    begin_value(json, key);
    fprintf(json->file, "%" PRId64, number);
}

void json_put_unsigned(struct json_writer *json, const char *key, uint64_t number)
{
    begin_value(json, key);
    fprintf(json->file, "%" PRIu64, number);
}

void json_put_time(struct json_writer *json, const char *key, int64_t time_s)
{
    if (time_s <= -NEVER_S || time_s >= NEVER_S)
        json_put_null(json, key);
    else
        json_put_integer(json, key, time_s);
}

void json_put_bool(struct json_writer *json, const char *key, bool value)
{
    put_literal(json, key, value ? "true" : "false");
}

void json_put_null(struct json_writer *json, const char *key)
{
    put_literal(json, key, "null");
}

void json_put_prose(struct json_writer *json, const char *key, struct prose *prose)
{
    json_put_text(json, key, prose->text);
    prose_clear(prose);
}

void json_put_names(struct json_writer *json, const char *key, unsigned set,
                    const char *const *names, size_t count)
{
    json_open_array(json, key);
    for (unsigned i = 0; i < count; i++)
        if (set >> i & 1)
            json_put_text(json, NULL, names[i]);
    json_close(json);
}
