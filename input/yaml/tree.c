#include "input/yaml.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"

const struct yaml *yaml_get(const struct yaml *map, const char *key)
{
    if (!map || map->kind != YAML_MAP)
        return NULL;
    for (uint32_t i = 0; i < map->count; i++)
        if (strcmp(map->items[i].key, key) == 0)
            return &map->items[i];
    return NULL;
}

bool yaml_is_null(const struct yaml *node)
{
    static const char *const spellings[] = {"", "~", "null", "Null", "NULL"};

    if (!node)
        return true;
    if (node->kind != YAML_SCALAR || node->is_quoted)
        return false;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(node->text, spellings[i]) == 0)
            return true;
    return false;
}

struct place yaml_key_place(const struct yaml *node)
{
    return (struct place){node->place.file, node->key_line, node->key_column};
}

struct yaml_items yaml_as_list(const struct yaml *node)
{
    if (yaml_is_null(node))
        return (struct yaml_items){NULL, 0};
    if (node->kind == YAML_LIST)
        return (struct yaml_items){node->items, node->count};
    return (struct yaml_items){node, 1};
}

static bool can_stand_unquoted(const char *text)
{
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at < ' ' || strchr(",[]{}", *at))
            return false;
    return text[0] && !strchr("*&!|>'\"%@`#? ", text[0]) && !strstr(text, ": ") &&
           !strstr(text, " #");
}

/* YAML forbids these, or takes them for line ends. */
static bool needs_escape(int32_t point)
{
    return point < ' ' || (point >= 0x7f && point < 0xa0) || point == 0x2028 || point == 0x2029 ||
           point == 0xfeff || point == 0xfffe || point == 0xffff;
}

static void write_text(FILE *out, const char *text, bool is_quoted)
{
    if (!is_quoted && can_stand_unquoted(text)) {
        fputs(text, out);
        return;
    }
    fputc('"', out);
    while (*text) {
        int32_t point;
        int size = (int)utf8proc_iterate((const uint8_t *)text, -1, &point);

        if (size > 0 && needs_escape(point))
            fprintf(out, "\\u%04x", (unsigned)point);
        else
            fprintf(out, "%s%.*s", strchr("\"\\", *text) ? "\\" : "", size > 0 ? size : 1, text);
        text += size > 0 ? size : 1;
    }
    fputc('"', out);
}

static void write_node(FILE *out, const struct yaml *node)
{
    if (node->kind == YAML_SCALAR) {
        write_text(out, yaml_is_null(node) ? "null" : node->text, node->is_quoted);
        return;
    }
    fputc(node->kind == YAML_MAP ? '{' : '[', out);
    for (uint32_t i = 0; i < node->count; i++) {
        fputs(i ? ", " : "", out);
        if (node->kind == YAML_MAP) {
            write_text(out, node->items[i].key, false);
            fputs(": ", out);
        }
        write_node(out, &node->items[i]);
    }
    fputc(node->kind == YAML_MAP ? '}' : ']', out);
}

char *yaml_write(const struct yaml *node)
{
    char *text = NULL;
    size_t length;
    FILE *out = memory_stream(&text, &length);

    write_node(out, node);
    fclose(out);
    return text;
}

const char *yaml_write_in(struct arena *arena, const struct yaml *node)
{
    char *written = yaml_write(node);
    const char *copy = arena_string(arena, written);

    free(written);
    return copy;
}
