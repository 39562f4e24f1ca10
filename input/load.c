#include "input/load.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "base/system/path.h"

void load_note(struct load *load, bool is_warning, const char *format, ...)
{
    char text[sizeof(struct error)];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* Entries that share a file would each say the same of it. */
    if (load->notes.count > 0 && strcmp(load->notes.items[load->notes.count - 1].text, text) == 0)
        return;
    vec_push(&load->notes, (struct note){is_warning, arena_string(&load->scenario->arena, text)});
}

static uint32_t find_name(const struct intern *names, const char *kind, const char *name,
                          struct error *error)
{
    uint32_t id = intern_find_text(names, name);

    if (id != NO_ID || !error)
        return id;
    error_input(error, "there is no %s named \"%s\"", kind, name);
    suggest_name_in_error(error, name, names);
    return NO_ID;
}

uint32_t load_find_quota(const struct load *load, const char *name, struct error *error)
{
    return find_name(&load->quota_names, "quota", name, error);
}

uint32_t load_find_pool(const struct load *load, const char *name, struct error *error)
{
    return find_name(&load->pool_names, "pool", name, error);
}

static bool read_name(const struct intern *names, const char *kind, const struct yaml *node,
                      uint32_t *id, struct error *error)
{
    const char *name = NULL;

    if (!field_text(node, &name, error))
        return false;
    if (name)
        *id = find_name(names, kind, name, error);
    return !name || *id != NO_ID || field_failed(node, error);
}

bool load_quota(const struct load *load, const struct yaml *node, uint32_t *quota,
                struct error *error)
{
    return read_name(&load->quota_names, "quota", node, quota, error);
}

bool load_pool(const struct load *load, const struct yaml *node, uint32_t *pool,
               struct error *error)
{
    return read_name(&load->pool_names, "pool", node, pool, error);
}

bool load_path(struct load *load, const struct yaml *node, const char **path, struct error *error)
{
    const char *name = NULL;

    if (!field_text(node, &name, error))
        return false;
    if (name)
        *path = path_beside(&load->scenario->arena, load->path, name);
    return true;
}

bool load_paths(struct load *load, const struct yaml *node, const char **path, struct error *error)
{
    bool is_list = node->kind == YAML_LIST && node->count > 0;

    if (!load_path(load, is_list ? node->items : node, path, error))
        return false;
    if (is_list && node->count > 1)
        *path = arena_printf(&load->scenario->arena, "%s and %u more", *path, node->count - 1);
    return true;
}

static bool read_time(const struct load *load, const struct yaml *node, bool is_until,
                      int64_t *at_s, struct error *error)
{
    struct moment moment = {0};

    if (!field_moment(node, load->scenario->zone, &moment, error))
        return false;
    if (!node)
        return true;

    struct interval named = moment_from_start(moment, load->scenario->start_unix_s);
    *at_s = is_until ? named.to_s : named.from_s;
    return *at_s <= MAX_TIME_S ||
           field_error(error, node, "%s is over 100 years after the start; write an earlier time",
                       node->text);
}

bool load_time(const struct load *load, const struct yaml *node, int64_t *at_s, struct error *error)
{
    return read_time(load, node, false, at_s, error);
}

bool load_until(const struct load *load, const struct yaml *node, int64_t *at_s,
                struct error *error)
{
    return read_time(load, node, true, at_s, error);
}
