#include <strings.h>

#include "base/calendar/cron.h"
#include "base/memory.h"
#include "base/parse/scan.h"

#define SPACES " \t\r\n"

enum { LATE_SUNDAY = 7, LEAP_YEAR = 2000 };

static const struct field {
    const char *title, *allowed;
    int low, high;
    int (*take_name)(const char **at); /* 1 stands for `low` */
} fields[CRON_FIELD_COUNT] = {
    {"minute", "0 to 59", 0, 59, NULL},
    {"hour", "0 to 23", 0, 23, NULL},
    {"day of month", "1 to 31", 1, 31, NULL},
    {"month", "1 to 12 or jan to dec", 1, 12, take_month},
    {"weekday", "0 to 7 (both are Sunday) or sun to sat", 0, LATE_SUNDAY, take_weekday},
};

static const struct {
    const char *name, *line;
} shorthands[] = {
    {"@hourly", "0 * * * *"},   {"@daily", "0 0 * * *"},   {"@midnight", "0 0 * * *"},
    {"@weekly", "0 0 * * 0"},   {"@monthly", "0 0 1 * *"}, {"@yearly", "0 0 1 1 *"},
    {"@annually", "0 0 1 1 *"},
};

/* One field as it is being read. */
struct cron_reader {
    const struct field *field;
    const char *line, *word, *at;
    struct error *error;
};

/* Begin the message. The caller adds how to fix it. */
static bool refuse(const struct cron_reader *reader, const char *cause)
{
    return error_input(reader->error, "in \"%s\", the %s \"%.*s\" %s", reader->line,
                       reader->field->title, (int)strcspn(reader->word, SPACES), reader->word,
                       cause);
}

static bool refuse_value(const struct cron_reader *reader)
{
    refuse(reader, "is not valid");
    error_append(reader->error, "; write %s, or *, a list (a,b), a range (a-b) or a step (*/n)",
                 reader->field->allowed);
    return false;
}

/* -1 if there is none. */
static int read_number(struct cron_reader *reader)
{
    int64_t number = -1;

    take_digits(&reader->at, 1, 4, &number);
    return (int)number;
}

static bool read_value(struct cron_reader *reader, int *value)
{
    const struct field *field = reader->field;
    int named = field->take_name ? field->take_name(&reader->at) : 0;

    *value = named ? field->low + named - 1 : read_number(reader);
    return (*value >= field->low && *value <= field->high) || refuse_value(reader);
}

static bool read_range(struct cron_reader *reader, int *first, int *last)
{
    *first = reader->field->low;
    *last = reader->field->high;
    if (take_char(&reader->at, '*') || take_char(&reader->at, '?'))
        return true;
    if (!read_value(reader, first))
        return false;
    if (*reader->at != '/') /* "5/15" runs from 5 to the end */
        *last = *first;
    if (take_char(&reader->at, '-') && !read_value(reader, last))
        return false;
    if (reader->field == &fields[CRON_WEEKDAY] && *first > 0 && *last == 0)
        *last = LATE_SUNDAY;
    if (*first <= *last)
        return true;
    refuse(reader, "runs backwards");
    error_append(reader->error, "; to wrap round, write %d-%d,%d-%d", *first, reader->field->high,
                 reader->field->low, *last);
    return false;
}

static bool read_field(struct cron_reader *reader, uint64_t *values)
{
    do {
        int first, last;

        if (!read_range(reader, &first, &last))
            return false;
        int step = take_char(&reader->at, '/') ? read_number(reader) : 1;

        if (step < 1 || step > reader->field->high + 1) {
            refuse(reader, "has a bad step");
            error_append(reader->error, "; write one from 1 to %d", reader->field->high);
            return false;
        }
        for (int value = first; value <= last; value += step)
            *values |= UINT64_C(1) << value;
    } while (take_char(&reader->at, ','));
    return strchr(SPACES, *reader->at) || refuse_value(reader);
}

/* Returns the number of words, and where the first five begin. */
static size_t split_words(const char *line, const char *words[CRON_FIELD_COUNT])
{
    size_t count = 0;

    for (line += strspn(line, SPACES); *line; line += strspn(line, SPACES), count++) {
        if (count < CRON_FIELD_COUNT)
            words[count] = line;
        line += strcspn(line, SPACES);
    }
    return count;
}

static bool is_restricted(const char *word)
{
    size_t length = strcspn(word, SPACES);

    return strncmp(word, "*", length) != 0 && strncmp(word, "?", length) != 0 &&
           strncmp(word, "*/1", length) != 0;
}

static bool can_fire(const struct cron *cron)
{
    int first_day = __builtin_ctzll(cron->values[CRON_DAY]);

    for (int month = 1; month <= 12; month++)
        if (cron->values[CRON_MONTH] >> month & 1 &&
            first_day <= civil_month_days(LEAP_YEAR, month))
            return true;
    return cron->either_day;
}

bool cron_parse(const char *text, struct cron *cron, struct error *error)
{
    const char *words[CRON_FIELD_COUNT];

    for (size_t i = 0; i < COUNT_OF(shorthands); i++)
        if (strcasecmp(text, shorthands[i].name) == 0)
            text = shorthands[i].line;
    size_t count = split_words(text, words);

    if (count != CRON_FIELD_COUNT)
        return error_input(error,
                           "\"%s\" needs 5 fields, not %zu; write minute, hour, day of month, "
                           "month and weekday, as in \"0 22 * * 1-5\"",
                           text, count);
    *cron = (struct cron){.either_day =
                              is_restricted(words[CRON_DAY]) && is_restricted(words[CRON_WEEKDAY])};
    for (size_t i = 0; i < CRON_FIELD_COUNT; i++) {
        struct cron_reader reader = {&fields[i], text, words[i], words[i], error};

        if (!read_field(&reader, &cron->values[i]))
            return false;
    }
    cron->values[CRON_WEEKDAY] |= cron->values[CRON_WEEKDAY] >> LATE_SUNDAY;
    return can_fire(cron) ||
           error_input(error,
                       "\"%s\" never fires, as none of its months has such a day; change the day "
                       "of month or the month",
                       text);
}
