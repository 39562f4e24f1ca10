/* The values of Slurm's keys: numbers, times and lists. */
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/parse/scan.h"
#include "input/site/slurm/importer.h"

const struct slurm_field *slurm_field(struct slurm_entry *entry, const char *const *keys)
{
    const struct slurm_field *first = NULL;

    for (; entry && *keys; keys++) {
        for (size_t i = 0; i < entry->fields.count; i++) {
            struct slurm_field *field = &entry->fields.items[i];

            if (strcasecmp(field->key, *keys) == 0) {
                field->is_read = true;
                first = first ? first : field;
            }
        }
    }
    return first;
}

void slurm_refuse(struct slurm_importer *importer, const struct slurm_field *field,
                  const char *wanted)
{
    if (!importer->has_failed)
        (void)error_at(importer->error, field->place, "%.60s: \"%.60s\" is not %s", field->key,
                       field->value, wanted);
    importer->has_failed = true;
}

const struct slurm_field *slurm_whole_field(struct slurm_importer *importer,
                                            struct slurm_entry *entry, const char *const *keys)
{
    const struct slurm_field *field = slurm_field(entry, keys);

    if (!field || field->value[strlen(field->value) - 1] != '+')
        return field;
    slurm_refuse(importer, field,
                 "the whole value, since its column was too narrow; export the table again with "
                 "`sacctmgr -P show`");
    return NULL;
}

const char *slurm_text(struct slurm_importer *importer, struct slurm_entry *entry, const char *key)
{
    const struct slurm_field *field = slurm_whole_field(importer, entry, WORDS(key));

    return field && strcmp(field->value, "none") != 0 ? field->value : "";
}

static bool is_unlimited(const char *text)
{
    static const char *const words[] = {"UNLIMITED", "INFINITE", "NONE"};

    return strcmp(text, "-1") == 0 || value_find_word(text, words, COUNT_OF(words)) >= 0;
}

/* `scontrol show config` puts a unit after some numbers, as in "30 sec". */
int64_t slurm_whole(struct slurm_importer *importer, const struct slurm_field *field)
{
    const char *at = field ? field->value : "";
    int64_t number = NOT_SET;

    if (!field || is_unlimited(at))
        return NOT_SET;
    if (take_digits(&at, 1, 10, &number) && number <= UINT32_MAX && (!*at || *at == ' '))
        return number;
    slurm_refuse(importer, field, "a whole number that Slurm allows; correct it");
    return NOT_SET;
}

/* The forms are M, M:S, H:M:S, D-H, D-H:M and D-H:M:S. */
int64_t slurm_time_s(struct slurm_importer *importer, const struct slurm_field *field)
{
    const char *at = field ? field->value : "";
    int64_t days = 0, parts[3] = {0};
    size_t count = 0;

    if (!field || is_unlimited(at))
        return NOT_SET;

    bool has_days = at[count_digits(at)] == '-';
    bool ok = !has_days || (take_digits(&at, 1, 5, &days) && take_char(&at, '-'));
    do
        ok = ok && take_digits(&at, 1, 8, &parts[count++]);
    while (ok && count < COUNT_OF(parts) && take_char(&at, ':'));

    int64_t time_s = has_days || count == 3
                         ? days * DAY_S + parts[0] * HOUR_S + parts[1] * MINUTE_S + parts[2]
                         : parts[0] * MINUTE_S + parts[1];
    if (ok && !*at && time_s <= MAX_TIME_S)
        return time_s;
    slurm_refuse(importer, field, "a time such as 30, 12:00:00 or 2-00:00:00; correct it");
    return NOT_SET;
}

bool slurm_list_has(const char *list, const char *word)
{
    for (const char *at = list; *at; at += strcspn(at, ","), at += *at == ',')
        if (strcspn(at, ",") == strlen(word) && strncasecmp(at, word, strlen(word)) == 0)
            return true;
    return false;
}

struct slurm_entry *slurm_items(struct slurm_importer *importer, const struct slurm_field *field)
{
    struct arena *arena = &importer->files.arena;
    struct slurm_entry *items = arena_alloc(arena, 1, sizeof *items);

    if (!field || strcmp(field->value, "none") == 0)
        return items;

    size_t most = 1;
    for (const char *at = field->value; *at; at++)
        most += *at == ',';
    items->fields.items = arena_alloc(arena, most, sizeof *items->fields.items);
    for (char *rest = arena_string(arena, field->value), *value; (value = strsep(&rest, ","));) {
        const char *key = slurm_trim(strsep(&value, "="));

        if (*key)
            items->fields.items[items->fields.count++] =
                (struct slurm_field){key, value && *value ? value : "yes", field->place, false};
    }
    return items;
}

int64_t slurm_amount(struct slurm_importer *importer, const struct slurm_field *item)
{
    static const char suffixes[] = "KMGTP";
    const char *at = item ? item->value : "";
    struct decimal number;

    if (!item || is_unlimited(at))
        return NOT_SET;

    bool is_memory = strcasecmp(item->key, "mem") == 0;
    bool is_number = is_digit(*at) && strlen(at) < 16 && take_decimal(&at, &number);
    const char *suffix = is_number && *at ? strchr(suffixes, *at & ~' ') : NULL;
    if (is_number && (!*at || (suffix && *suffix && !at[1]))) {
        int64_t power = suffix ? suffix - suffixes + (is_memory ? -1 : 1) : 0;
        int128 amount = decimal_times(number, INT64_C(1) << 10 * max64(power, 0));

        if (amount <= (is_memory ? INT64_C(1) << 39 : MAX_GPUS))
            return (int64_t)(power < 0 ? amount / 1024 : amount);
    }
    slurm_refuse(importer, item,
                 "an amount such as 8 or 500G that a cluster could have; correct it");
    return NOT_SET;
}

void slurm_account_unread(struct slurm_importer *importer, const struct slurm_entry *entry,
                          const char *subject, const char *prefix, const char *const *harmless)
{
    static const char *const neutral[] = {"ALL", "NO", "0", "00:00:00", "UP"};

    for (size_t i = 0; i < entry->fields.count; i++) {
        const struct slurm_field *field = &entry->fields.items[i];
        const char *const *known = harmless;
        bool is_limit = strncasecmp(field->key, "Max", 3) == 0 ||
                        strncasecmp(field->key, "Grp", 3) == 0 || strstr(prefix, "TRES");

        while (*known && strcasecmp(*known, field->key) != 0)
            known++;
        if (!field->is_read && !*known && !is_unlimited(field->value) &&
            (is_limit || value_find_word(field->value, neutral, COUNT_OF(neutral)) < 0))
            account_add(importer->account, ACCOUNT_LEFT_OUT, subject, "%s%.40s", prefix,
                        field->key);
    }
}
