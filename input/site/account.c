#include "input/site/account.h"

#include <stdarg.h>
#include <string.h>

#include "base/parse/scan.h"
#include "input/records/member.h"

void account_add(struct account *account, enum account_kind kind, const char *subject,
                 const char *format, ...)
{
    char text[sizeof(struct error)];
    va_list arguments;

    text[0] = (char)('0' + kind);
    va_start(arguments, format);
    vsnprintf(text + 1, sizeof text - 1, format, arguments);
    va_end(arguments);

    uint32_t id = intern_add_text(&account->texts, text);
    if (id == account->entries.count)
        vec_push(
            &account->entries,
            (struct account_entry){.kind = kind, .text = account->texts.keys.items[id].bytes + 1});
    if (!subject)
        return;

    struct account_entry *entry = &account->entries.items[id];
    const uint64_t pair[] = {id, hash_bytes(subject, strlen(subject))};
    size_t known = account->pairs.keys.count;

    if (intern_add(&account->pairs, pair, sizeof pair) < known)
        return;
    if (entry->subject_count < ACCOUNT_NAMED_SUBJECTS)
        entry->subjects[entry->subject_count] = arena_printf(&account->arena, "%.300s", subject);
    entry->subject_count++;
}

/* As `member` finds a key, with its first letter in either case. */
static bool is_known(const char *key, const char *const *known)
{
    for (; *key && *known; known++)
        if (to_lower(*key) == to_lower(**known) && strcmp(key + 1, *known + 1) == 0)
            return true;
    return false;
}

void account_unread_keys(struct account *account, const char *subject, const char *prefix,
                         const struct yaml *map, const char *const *known)
{
    if (map && map->kind != YAML_MAP && member_digest(map))
        account_add(account, ACCOUNT_WARNING,
                    arena_printf(&account->arena, "%s:%u", map->place.file, map->place.line),
                    "%.80s is not a mapping, so it is left out; write its value under a key "
                    "such as %s",
                    map->key, *known);
    for (uint32_t i = 0; map && map->kind == YAML_MAP && i < map->count; i++) {
        const struct yaml *item = &map->items[i];
        bool is_empty =
            item->kind == YAML_SCALAR ? yaml_is_null(item) || !*item->text : !item->count;

        if (!is_empty && !is_known(item->key, known))
            account_add(account, ACCOUNT_LEFT_OUT, subject, "%s%.80s", prefix, item->key);
    }
}

bool account_takes_copy(struct account *account, struct site_copy copy)
{
    struct arena *arena = &account->arena;
    uint32_t id =
        intern_add_text(&account->copy_ids, arena_printf(arena, "%s %s", copy.kind, copy.id));

    if (id == account->copies.count)
        vec_push(&account->copies, (struct kept_copy){.copy.digest = copy.digest});

    struct kept_copy *kept = &account->copies.items[id];
    kept->count++;
    kept->others_differ |= copy.digest != kept->copy.digest;
    /* A proposal that was never applied has no version, and is not older for that. */
    copy.version = copy.version ? copy.version : kept->copy.version;
    if (copy.version < kept->copy.version)
        return false;
    copy.id = NULL;
    copy.kind = arena_string(arena, copy.kind);
    copy.name = arena_string(arena, copy.name);
    copy.file = arena_string(arena, copy.file);
    kept->copy = copy;
    return true;
}

void account_note_copies(struct account *account)
{
    const struct kept_copy *all = account->copies.items;
    size_t export_count = 0;

    for (size_t i = 0; i < account->copies.count; i++)
        if (all[i].copy.is_in_every_export && all[i].count > export_count)
            export_count = all[i].count;
    for (size_t i = 0; i < account->copies.count; i++) {
        const struct site_copy *copy = &all[i].copy;

        if (all[i].others_differ)
            account_add(account, ACCOUNT_WARNING, copy->name,
                        "the files hold different copies of this %s, and the copy in %.300s is "
                        "used; to use another, give it to --from last%s%s",
                        copy->kind, copy->file, copy->version_key ? ", without its " : "",
                        copy->version_key ? copy->version_key : "");
        if (copy->is_in_every_export && all[i].count < export_count)
            account_add(account, ACCOUNT_WARNING, copy->name,
                        "only some of the exports have this %s, and it is counted; if it has "
                        "left the cluster, keep only the latest list",
                        copy->kind);
    }
}

static const char *describe(const struct account_entry *entry, struct arena *arena)
{
    size_t named = (size_t)min64((int64_t)entry->subject_count, ACCOUNT_NAMED_SUBJECTS);
    const char *subjects = "";

    for (size_t i = 0; i < named; i++)
        subjects = arena_printf(arena, "%s%s%s", subjects, i ? ", " : "", entry->subjects[i]);
    if (named < entry->subject_count)
        subjects = arena_printf(arena, "%s and %zu more", subjects, entry->subject_count - named);

    char *text = named == 0 ? arena_string(arena, entry->text)
                 : entry->kind == ACCOUNT_WARNING
                     ? arena_printf(arena, "%s: %s", subjects, entry->text)
                     : arena_printf(arena, "%s (%s)", entry->text, subjects);
    /* A name must not begin a line of its own. */
    for (char *at = text; (at = strpbrk(at, "\r\n"));)
        *at = '?';
    return text;
}

struct note *account_notes(const struct account *account, struct arena *arena)
{
    static const char *const labels[] = {"exact: ", "approximated: ", "left out: ", "", ""};
    struct note *notes = arena_alloc(arena, account->entries.count, sizeof *notes);
    size_t count = 0;

    for (enum account_kind kind = 0; kind < ACCOUNT_KIND_COUNT; kind++)
        for (size_t i = 0; i < account->entries.count; i++)
            if (account->entries.items[i].kind == kind)
                notes[count++] =
                    (struct note){kind == ACCOUNT_WARNING,
                                  arena_printf(arena, "%s%s", labels[kind],
                                               describe(&account->entries.items[i], arena))};
    return notes;
}

const char *account_paragraphs(const struct account *account, struct arena *arena)
{
    static const char *const headings[] = {"Carried over exactly", "Approximated", "Left out",
                                           "Read", "Warnings"};
    char *text = NULL;
    size_t length;
    FILE *out = memory_stream(&text, &length);

    for (enum account_kind kind = 0; kind < ACCOUNT_KIND_COUNT; kind++) {
        bool has_heading = false;

        for (size_t i = 0; i < account->entries.count; i++) {
            if (account->entries.items[i].kind != kind)
                continue;
            if (!has_heading)
                fprintf(out, "\n\n%s:", headings[kind]);
            fprintf(out, "\n- %s", describe(&account->entries.items[i], arena));
            has_heading = true;
        }
    }
    fclose(out);

    const char *copy = arena_string(arena, text);
    free(text);
    return copy;
}

void account_clear(struct account *account)
{
    intern_free(&account->texts);
    intern_free(&account->pairs);
    intern_free(&account->copy_ids);
    free(account->entries.items);
    free(account->copies.items);
    arena_free(&account->arena);
    *account = (struct account){0};
}
