#include "input/site/draft.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/parse/scan.h"
#include "model/quota.h"

enum { LINE_COLUMNS = 100, INDENT = 2 };

struct draft *draft_create(struct arena *arena)
{
    return arena_copy(arena, &(struct draft){.arena = arena, .kind = YAML_MAP}, 1,
                      sizeof(struct draft));
}

void draft_append(struct draft *list, struct draft *item)
{
    *(list->last ? &list->last->next : &list->first) = item;
    list->last = item;
}

struct draft *draft_find(const struct draft *map, const char *key)
{
    struct draft *item = map && map->kind == YAML_MAP ? map->first : NULL;

    while (item && strcmp(item->key, key) != 0)
        item = item->next;
    return item;
}

static struct draft *add(struct draft *parent, const char *key, enum yaml_kind kind)
{
    struct draft *node = key ? draft_find(parent, key) : NULL;

    if (!node) {
        node = draft_create(parent->arena);
        node->key = arena_string(parent->arena, key);
        draft_append(parent, node);
    }
    if (node->kind != kind)
        node->first = node->last = NULL;
    node->kind = kind;
    return node;
}

struct draft *draft_map(struct draft *parent, const char *key)
{
    return add(parent, key, YAML_MAP);
}

struct draft *draft_list(struct draft *parent, const char *key)
{
    return add(parent, key, YAML_LIST);
}

struct draft *draft_row(struct draft *parent, const char *key)
{
    return draft_map(draft_list(parent, key), NULL);
}

void draft_adopt(struct draft *parent, const char *key, const struct draft *map)
{
    struct draft *node = draft_map(parent, key);

    node->first = map->first;
    node->last = map->last;
}

static bool is_plain(const char *text)
{
    static const char *const special[] = {"y",   "n",    "yes",   "no",   "on",
                                          "off", "true", "false", "null", "none"};
    const char *first = text[0] == '.' && text[1] == '/' ? text + 2 : text;

    while (strncmp(first, "../", strlen("../")) == 0)
        first += strlen("../");
    for (const char *at = text; *at; at++)
        if (!is_letter(*at) && !is_digit(*at) && !strchr("_-./*", *at))
            return false;
    for (size_t i = 0; i < COUNT_OF(special); i++)
        if (strcasecmp(text, special[i]) == 0)
            return false;
    return is_letter(*first) || *first == '/';
}

static const char *as_scalar(struct arena *arena, const char *text)
{
    if (is_plain(text))
        return arena_string(arena, text);

    return yaml_write_in(arena, &(struct yaml){.key = "", .text = text, .is_quoted = true});
}

struct draft *draft_text(struct draft *parent, const char *key, const char *text)
{
    return draft_value(parent, key, "%s", as_scalar(parent->arena, text));
}

struct draft *draft_value(struct draft *parent, const char *key, const char *format, ...)
{
    struct draft *node = add(parent, key, YAML_SCALAR);
    va_list arguments;

    va_start(arguments, format);
    node->written = arena_vprintf(parent->arena, format, arguments);
    va_end(arguments);
    return node;
}

struct draft *draft_gpus(struct draft *parent, const char *key, int64_t mgpus)
{
    return draft_value(parent, key, "%.12g", mgpus_to_gpus(mgpus));
}

struct draft *draft_whole(struct draft *parent, const char *key, int64_t whole)
{
    return draft_value(parent, key, "%" PRId64, whole);
}

struct draft *draft_cpus(struct draft *parent, const char *key, int64_t microcpus)
{
    return draft_value(parent, key, "%.15g", (double)microcpus / (double)CPU_MICROCPUS);
}

struct draft *draft_bytes(struct draft *parent, const char *key, int64_t bytes)
{
    static const struct {
        const char *name;
        int64_t bytes;
    } units[] = {{"GiB", 1 << 30}, {"GB", 1000000000}, {"MiB", 1 << 20},
                 {"MB", 1000000},  {"KiB", 1 << 10},   {"B", 1}};
    size_t unit = 0;

    while (bytes % units[unit].bytes != 0)
        unit++;
    return draft_value(parent, key, "%" PRId64 "%s", bytes / units[unit].bytes, units[unit].name);
}

struct draft *draft_duration(struct draft *parent, const char *key, int64_t duration_s)
{
    static const int64_t lengths_s[] = {DAY_S, HOUR_S, MINUTE_S, 1};
    const char *text = duration_s > 0 ? "" : "0";

    for (size_t i = 0; i < COUNT_OF(lengths_s); duration_s %= lengths_s[i++])
        if (duration_s >= lengths_s[i])
            text = arena_printf(parent->arena, "%s%" PRId64 "%c", text, duration_s / lengths_s[i],
                                "dhms"[i]);
    return draft_value(parent, key, "%s", text);
}

struct draft *draft_priorities(struct draft *parent, const char *key, unsigned set)
{
    int low = __builtin_ctz(set), count = __builtin_popcount(set);

    if (count == 1)
        return draft_value(parent, key, "%d", low);
    if (set >> low == (1U << count) - 1)
        return draft_value(parent, key, "%d-%d", low, low + count - 1);

    struct draft *list = draft_list(parent, key);
    for (unsigned priority = MIN_PRIORITY; priority <= MAX_PRIORITY; priority++)
        if (set_has(set, priority))
            draft_value(list, NULL, "%u", priority);
    return list;
}

struct draft *draft_copy(struct draft *parent, const char *key, const struct yaml *node)
{
    struct draft *copy = add(parent, key, (enum yaml_kind)node->kind);

    if (node->kind == YAML_SCALAR)
        copy->written = yaml_write_in(parent->arena, node);
    if (node->kind == YAML_LIST)
        copy->first = copy->last = NULL;
    for (uint32_t i = 0; i < node->count; i++)
        draft_copy(copy, node->kind == YAML_MAP ? node->items[i].key : NULL, &node->items[i]);
    return copy;
}

void draft_comment(struct draft *node, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = arena_vprintf(node->arena, format, arguments);
    va_end(arguments);
    node->comment = node->comment ? arena_printf(node->arena, "%s\n%s", node->comment, text) : text;
}

/* What YAML forbids or takes for a line end, and what would act on a terminal, becomes "?". */
static void write_safely(FILE *out, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        int32_t point;
        int size = (int)utf8proc_iterate((const uint8_t *)text, end - text, &point);
        utf8proc_category_t kind = size > 0 ? utf8proc_category(point) : UTF8PROC_CATEGORY_CC;
        bool is_safe = kind != UTF8PROC_CATEGORY_CN && kind < UTF8PROC_CATEGORY_ZL;

        fprintf(out, "%.*s", is_safe ? size : 1, is_safe ? text : "?");
        text += size > 0 ? size : 1;
    }
}

void write_comment_lines(FILE *out, int indent, const char *text)
{
    /* The later lines of a paragraph that begins with "- " line up with its text. */
    for (int hanging = 0;; text++) {
        size_t length = strcspn(text, "\n");
        int room = LINE_COLUMNS - (int)strlen("# ") - indent - hanging;
        const char *space =
            (int)length > room && room > 0 ? memrchr(text, ' ', (size_t)room + 1) : NULL;

        length = space && space > text + 1 ? (size_t)(space - text) : length;
        fprintf(out, "%*s#%*s", indent, "", length ? 1 + hanging : 0, "");
        write_safely(out, text, length);
        fputc('\n', out);
        hanging = text[length] != ' ' ? 0 : strncmp(text, "- ", 2) == 0 ? 2 : hanging;
        text += length;
        if (!*text)
            return;
    }
}

/* The columns that a node takes on one line, or more than `room` if it cannot stand on one. */
static int flow_width(const struct draft *node, int room)
{
    int width = node->first ? 0 : 2;

    if (node->kind == YAML_SCALAR)
        return (int)strnlen(node->written, LINE_COLUMNS + 1);
    for (const struct draft *item = node->first; item && width <= room; item = item->next) {
        if (item->comment || (item->key && strcmp(item->key, "children") == 0))
            return room + 1;
        width += 2 + (item->key ? (int)strlen(as_scalar(node->arena, item->key)) + 2 : 0);
        width += flow_width(item, room - width);
    }
    return width;
}

static void write_flow(const struct draft *node, FILE *out)
{
    if (node->kind == YAML_SCALAR) {
        fputs(node->written, out);
        return;
    }
    fputc(node->kind == YAML_MAP ? '{' : '[', out);
    for (const struct draft *item = node->first; item; item = item->next) {
        if (item->key)
            fprintf(out, "%s: ", as_scalar(node->arena, item->key));
        write_flow(item, out);
        fputs(item->next ? ", " : "", out);
    }
    fputc(node->kind == YAML_MAP ? '}' : ']', out);
}

/* Write one entry of a mapping or list. If `follows_dash`, its line is already begun. */
static void write_entry(const struct draft *node, enum draft_style style, int indent,
                        bool follows_dash, FILE *out)
{
    if (node->comment)
        write_comment_lines(out, indent, node->comment);

    const char *label = node->key ? as_scalar(node->arena, node->key) : "-";
    int room = LINE_COLUMNS - indent - (int)strlen(label) - 2;
    bool may_flow =
        style == DRAFT_SCENARIO && indent > 0 && !(node->key && strcmp(node->key, "children") == 0);

    fprintf(out, "%*s%s%s", follows_dash ? 0 : indent, "", label, node->key ? ":" : "");
    if (!node->first || (may_flow && flow_width(node, room) <= room)) {
        fputc(' ', out);
        write_flow(node, out);
        fputc('\n', out);
        return;
    }

    bool shares_line = !node->key && !node->first->comment;
    fputc(shares_line ? ' ' : '\n', out);
    for (const struct draft *item = node->first; item; item = item->next)
        write_entry(item, style, indent + INDENT, shares_line && item == node->first, out);
}

void draft_write(const struct draft *top, enum draft_style style, FILE *out)
{
    bool is_first = !top->comment;

    if (top->comment)
        write_comment_lines(out, 0, top->comment);
    for (const struct draft *item = top->first; item; item = item->next) {
        if (style == DRAFT_SCENARIO && item->kind != YAML_SCALAR && !item->first)
            continue;
        if (style == DRAFT_SCENARIO && !is_first)
            fputc('\n', out);
        write_entry(item, style, 0, false, out);
        is_first = false;
    }
}

const char *draft_to_text(const struct draft *top, enum draft_style style)
{
    char *text = NULL;
    size_t length;
    FILE *out = memory_stream(&text, &length);

    draft_write(top, style, out);
    fclose(out);

    const char *copy = arena_text(top->arena, text, length);
    free(text);
    return copy;
}
