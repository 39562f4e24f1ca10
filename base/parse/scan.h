/* scan.h - the characters and digits from which the value parsers are built. None of it depends
 * on the locale.
 */
#ifndef BASE_PARSE_SCAN_H
#define BASE_PARSE_SCAN_H

#include <string.h>

#include "base/parse/value.h"

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool is_letter(char c)
{
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* No-break spaces too, which spreadsheets put before a unit. */
static inline const char *skip_spaces(const char *at)
{
    for (;;) {
        if (is_space(*at))
            at++;
        else if (at[0] == '\xc2' && at[1] == '\xa0')
            at += 2;
        else if (at[0] == '\xe2' && at[1] == '\x80' && at[2] == '\xaf')
            at += 3;
        else
            return at;
    }
}

static inline bool is_at_end(const char *at)
{
    return *skip_spaces(at) == '\0';
}

static inline size_t count_digits(const char *at)
{
    size_t count = 0;

    while (is_digit(at[count]))
        count++;
    return count;
}

static inline size_t count_letters(const char *at)
{
    size_t count = 0;

    while (is_letter(at[count]))
        count++;
    return count;
}

/* Step over `c` if it is next. */
static inline bool take_char(const char **at, char c)
{
    return **at == c && ++*at;
}

/* Step over a run of `least` to `most` digits, if it is next. `most` is 18 at most. */
static inline bool take_digits(const char **at, size_t least, size_t most, int64_t *whole)
{
    size_t count = count_digits(*at);

    if (count < least || count > most)
        return false;
    for (*whole = 0; count > 0; count--)
        *whole = *whole * 10 + (*(*at)++ - '0');
    return true;
}

/* Step over an English name, or its first three or more letters, if one is next. These give its
 * number, with January and Sunday as 1; or else 0.
 */
int take_month(const char **at);
int take_weekday(const char **at);

/* Are these `length` letters the lower-case `word`, in any case? */
bool letters_are(const char *letters, size_t length, const char *word);

/* digits x 10^exponent, to 19 significant digits. */
struct decimal {
    uint64_t digits;
    int exponent;
    bool is_negative;
    bool is_cut; /* there were more digits, not all 0 */
};

/* Step over a number if one is next, and it can be read in only one way. */
bool take_decimal(const char **at, struct decimal *decimal);

/* Its absolute value times `scale`, rounded to a whole number, and at most DECIMAL_HUGE. */
#define DECIMAL_HUGE ((int128)INT64_MAX * INT64_MAX)
int128 decimal_times(struct decimal decimal, int64_t scale);
double decimal_to_real(struct decimal decimal);

/* As a Unix time, this is in 1989; as seconds from a start, it is 19 years. */
#define FIRST_LIKELY_UNIX_S INT64_C(600000000)
#define LAST_UNIX_S INT64_C(4102444800) /* 2100 */

/* That number of units, rounded to whole seconds. */
int128 decimal_seconds(struct decimal count, int64_t unit_ns);
/* Is that number of units likely to be a Unix time? */
bool is_likely_unix_time(struct decimal count, int64_t unit_ns);
/* The unit, from seconds to nanoseconds, in which it is a likely Unix time. It is a second if there
 * is no such unit. */
int64_t likely_time_unit_ns(struct decimal count);

/* Write `"text" ` and the rest, cutting a long text short. It returns false. */
#define value_error(error, text, ...)                                                              \
    (value_quote(error, text), error_append(error, __VA_ARGS__), failure())
void value_quote(struct error *error, const char *text);

/* Say that the text is not `expected`. For a common mistake, also say how to fix it. */
void value_refuse(struct error *error, const char *text, const char *expected);
#define value_is_not(error, text, expected) (value_refuse(error, text, expected), failure())

#endif
