/* value.h - the one parser of written values, for YAML, flags and table cells alike.
 *
 * Each function reads the whole of `text`, less the spaces around it: a half-read value is an
 * error. A failure quotes the text and gives the cause and the fix, but has no place. Add that
 * with value_error_at. Nothing here allocates, keeps state or depends on the locale.
 */
#ifndef BASE_PARSE_VALUE_H
#define BASE_PARSE_VALUE_H

#include <stddef.h>

#include "base/error.h"
#include "base/units.h"

struct zone;

/* Put "file:line:column: key: " before the message of a failure. It returns false. */
#define value_error_at(error, place, key) error_at(error, place, "%s: %s", key, (error)->text)

/* Numbers may have a sign, decimals, an exponent and grouped digits (1_000, 1 000, 1,000,000). A
 * comma is a decimal mark where it can be nothing else (0,5); 1,500 alone is an error.
 */

/* From `min` to `max`. 8.0 is whole, and 8.5 is an error. */
bool value_whole(const char *text, int64_t min, int64_t max, int64_t *whole, struct error *error);
/* A whole number from 0 to 2^64 - 1. */
bool value_seed(const char *text, uint64_t *seed, struct error *error);
/* A number of 0 or more times `scale`, such as PPM, to the nearest whole. `max` is not scaled. One
 * that is above 0 and would round to 0 is an error.
 */
bool value_scaled(const char *text, int64_t scale, int64_t max, int64_t *scaled,
                  struct error *error);
/* Any finite number. */
bool value_real(const char *text, double *real, struct error *error);
/* 0 to 100, with or without "%". */
bool value_percent(const char *text, int64_t *ppm, struct error *error);
/* The same with another bound. */
bool value_percent_to(const char *text, int64_t most_percent, int64_t *ppm, struct error *error);
/* Does it end in "%"? */
bool value_is_percent(const char *text);

enum decimal_mark { DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA, DECIMAL_MARK_COUNT };
extern const char *const decimal_mark_names[DECIMAL_MARK_COUNT];
/* The decimal mark that this number proves, if any. */
enum decimal_mark value_decimal_mark(const char *text);
/* The point of 1.500 or the comma of 1,500, which could be a decimal mark or could separate
 * thousands. It is NULL for any other number. */
const char *value_unclear_mark(const char *text);

#define SECOND_NS INT64_C(1000000000)

/* 90, 90s, 45 min, 1.5h, 2d12h, 1w, 01:30:00, 2-12:00:00, PT90M: to the nearest second, from 0 to
 * MAX_TIME_S.
 */
bool value_duration(const char *text, int64_t *seconds, struct error *error);
/* The same, where a bare number counts units of `unit_ns` nanoseconds. */
bool value_duration_in(const char *text, int64_t unit_ns, int64_t *seconds, struct error *error);
/* The nanoseconds in a unit such as "ms", "min" or "hours"; 0 if it is none. */
int64_t value_time_unit_ns(const char *word, size_t length);
/* 12/h, 3/10m, 2 per day: 0 or more. */
bool value_rate(const char *text, double *per_second, struct error *error);

/* 500GB, 80GiB. The unit is required. */
bool value_size(const char *text, int64_t *bytes, struct error *error);
/* The bytes in a unit such as "MiB"; 0 if it is none. */
int64_t value_size_unit_bytes(const char *word, size_t length);

/* Words match in any letter case, and whatever stands between their parts: Best-Effort, bestEffort
 * and "best effort" are all best_effort.
 */
bool value_is_word(const char *text, const char *word);
/* What follows `word` if the text begins with it, else NULL. */
const char *value_after_word(const char *text, const char *word);
/* The place of the word among `words`, or -1. */
int value_find_word(const char *text, const char *const *words, size_t count);
/* The same, but a failure names the likely word and lists them all. */
bool value_keyword(const char *text, const char *const *words, size_t count, int *index,
                   struct error *error);
/* Is the text, exactly as it is written, in a list that ends in NULL? */
bool value_is_listed(const char *text, const char *const *list);
/* Write a name in lower case and without spaces, dashes and underscores, so that names which look
 * alike are equal. It returns the length, and writes no NUL. */
enum { MAX_FOLDED_BYTES = 256 };
size_t value_fold_name(const char *name, char folded[MAX_FOLDED_BYTES]);
/* true, yes, on, 1; false, no, off, 0. */
bool value_bool(const char *text, bool *truth, struct error *error);
/* Empty, none, null or ~; or off, and the false that YAML tools rewrite it as. */
bool value_is_none(const char *text);

/* 4, 1-3, 1..3 or "1, 2, 5-7", each from `min` to `max`, which is below 32. Bit n stands for n. */
bool value_set(const char *text, int min, int max, uint32_t *set, struct error *error);

/* How to read 03/04/2026. Where it is not known, only a day above 12 can tell. */
enum date_order { DATE_ORDER_UNKNOWN, DATE_DAY_FIRST, DATE_MONTH_FIRST, DATE_ORDER_COUNT };
extern const char *const date_order_names[DATE_ORDER_COUNT];

struct moment {
    int64_t at_s;    /* counts from 1970 if `is_dated`, else from the scenario's start */
    int64_t until_s; /* for an `until`: the end of a day that stands alone; else `at_s` */
    bool is_dated;
};

/* Its `at_s` and `until_s`, as seconds from a start. */
static inline struct interval moment_from_start(struct moment moment, int64_t start_unix_s)
{
    int64_t origin_s = moment.is_dated ? start_unix_s : 0;

    return (struct interval){moment.at_s - origin_s, moment.until_s - origin_s};
}

/* RFC 3339 and the other usual spellings, with a time or alone. `zone` is for one with no offset;
 * NULL is UTC.
 */
bool value_date(const char *text, const struct zone *zone, enum date_order order,
                struct moment *moment, struct error *error);
/* A duration or a date. */
bool value_moment(const char *text, const struct zone *zone, struct moment *moment,
                  struct error *error);
/* Is it shaped like a date, valid or not, rather than like a number or a duration? */
bool value_is_date(const char *text);
/* Does it begin with two numbers, of which either could be the month? If so, `*shown` gets the
 * order that it proves, if any.
 */
bool value_date_may_swap(const char *text, enum date_order *shown);

#endif
