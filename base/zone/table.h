/* table.h - the inside of a zone, shared by the files that make and read one. */
#ifndef BASE_ZONE_TABLE_H
#define BASE_ZONE_TABLE_H

#include "base/memory.h"
#include "base/zone.h"

#define MAX_OFFSET_S (26 * HOUR_S) /* RFC 8536 keeps every offset within this */

/* A period in which the clocks keep one offset. It lasts until the next one begins. */
struct era {
    int64_t from_unix_s; /* -NEVER_S for the first */
    int32_t offset_s;    /* east of UTC */
    char abbreviation[12];
};

typedef VEC(struct era) era_list;

struct zone {
    const char *name;
    const struct era *eras;
    size_t count;
    int64_t cycle_unix_s; /* from here on, the eras repeat every 400 years; or NEVER_S */
};

/* Read a TZif file (RFC 8536) into `eras`, footer included. It returns false if it is not a valid
 * one. */
bool tzif_read(const unsigned char *bytes, size_t size, era_list *eras, int64_t *cycle_unix_s);

/* Go on from the last of `eras`, for a whole cycle, by a POSIX TZ rule such as
 * "CET-1CEST,M3.5.0,M10.5.0/3". It returns false if the rule is not valid.
 */
bool rule_extend(const char *rule, era_list *eras, int64_t *cycle_unix_s);

#endif
