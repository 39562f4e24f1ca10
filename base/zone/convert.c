/* Conversions between Unix time and the clocks of a zone, and dates as text. */
#include "base/zone.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/zone/table.h"

static const struct era utc_era = {-NEVER_S, 0, "UTC"};

const char *zone_name(const struct zone *zone)
{
    return zone ? zone->name : "UTC";
}

/* The whole 400-year cycles that must be subtracted from a time to bring it within the table. */
static int64_t cycles_past_s(const struct zone *zone, int64_t time_s)
{
    const int64_t cycle_s = CIVIL_CYCLE_DAYS * DAY_S;

    return max64(0, time_s - zone->cycle_unix_s) / cycle_s * cycle_s;
}

static const struct era *era_at(const struct zone *zone, int64_t unix_s)
{
    if (!zone)
        return &utc_era;
    size_t low = 0, high = zone->count;

    unix_s -= cycles_past_s(zone, unix_s);
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;

        if (zone->eras[middle].from_unix_s <= unix_s)
            low = middle;
        else
            high = middle;
    }
    return &zone->eras[low];
}

int64_t zone_to_local_s(const struct zone *zone, int64_t unix_s)
{
    return unix_s + era_at(zone, unix_s)->offset_s;
}

int64_t zone_to_unix_s(const struct zone *zone, int64_t local_s)
{
    if (!zone)
        return local_s;
    int64_t cycles_s = cycles_past_s(zone, local_s - MAX_OFFSET_S);
    const struct era *era = era_at(zone, local_s - MAX_OFFSET_S);
    const struct era *last = &zone->eras[zone->count - 1];

    local_s -= cycles_s;
    while (era < last && local_s - era->offset_s >= era[1].from_unix_s)
        era++;
    return max64(local_s - era->offset_s, era->from_unix_s) + cycles_s;
}

struct date_text date_format(const struct zone *zone, int64_t unix_s, const char *pattern)
{
    const struct era *era = era_at(zone, unix_s);
    time_t local_s = unix_s + era->offset_s;
    struct date_text date = {""};
    struct tm fields;

    if (!gmtime_r(&local_s, &fields))
        return date;
    fields.tm_gmtoff = era->offset_s;
    fields.tm_zone = era->abbreviation;
/* Callers' patterns are checked, but gcc does not see that for strftime as it does for printf. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (strftime(date.text, sizeof date.text, pattern, &fields) == 0)
        date.text[0] = '\0';
#pragma GCC diagnostic pop
    return date;
}

struct date_text date_rfc3339(const struct zone *zone, int64_t unix_s)
{
    struct date_text date = date_format(zone, unix_s, "%Y-%m-%dT%H:%M:%S");
    int offset_s = era_at(zone, unix_s)->offset_s;
    size_t length = strlen(date.text);

    snprintf(date.text + length, sizeof date.text - length, zone ? "%c%02d:%02d" : "Z",
             offset_s < 0 ? '-' : '+', abs(offset_s) / 3600, abs(offset_s) / 60 % 60);
    return date;
}
