/* PAI's cron lines have six fields, and the first is the second. A line of ExcludeDates stops the
 * firings that it matches. A scenario has no such thing, so those times are taken out of each line.
 */
#include "input/site/pai/importer.h"

#include <inttypes.h>
#include <string.h>

#include "base/calendar/cron.h"
#include "input/records/member.h"
#include "model/service.h"

struct line {
    const char *fields[CRON_FIELD_COUNT];
    struct cron cron;
};

static const char *join_fields(const struct line *line, struct arena *arena)
{
    const char *const *fields = line->fields;

    return arena_printf(arena, "%s %s %s %s %s", fields[0], fields[1], fields[2], fields[3],
                        fields[4]);
}

static bool read_line(const char *text, struct arena *arena, struct line *line)
{
    const char *fields[CRON_FIELD_COUNT + 2];
    char *rest = arena_string(arena, text);
    struct error ignored;
    size_t count = 0;

    for (char *field; count < COUNT_OF(fields) && (field = strtok_r(rest, " \t", &rest));)
        fields[count++] = strcmp(field, "?") == 0 ? "*" : field;
    if (count != CRON_FIELD_COUNT && count != CRON_FIELD_COUNT + 1)
        return false;
    memcpy((void *)line->fields, (const void *)(fields + count - CRON_FIELD_COUNT),
           sizeof line->fields);
    return cron_parse(join_fields(line, arena), &line->cron, &ignored);
}

static const char *write_values(uint64_t values, struct arena *arena)
{
    const char *text = "";

    for (int low = 0, high; low < 64; low = high + 1) {
        for (high = low; high < 64 && values >> high & 1;)
            high++;
        if (high > low)
            text = arena_printf(arena, "%s%s%d", text, *text ? "," : "", low);
        if (high > low + 1)
            text = arena_printf(arena, "%s-%d", text, high - 1);
    }
    return text;
}

/* It can be done where the exclusion limits one field, unless the result would limit both the day
 * of the month and the weekday, of which cron then takes either. A field may end up empty.
 */
static bool exclude(struct line *line, const struct line *exclusion, struct arena *arena)
{
    int limited = -1;

    for (int field = 0; field < CRON_FIELD_COUNT; field++) {
        if (strcmp(exclusion->fields[field], "*") == 0)
            continue;
        if (limited >= 0)
            return false;
        limited = field;
    }
    if (limited < 0 || (limited == CRON_DAY && strcmp(line->fields[CRON_WEEKDAY], "*") != 0) ||
        (limited == CRON_WEEKDAY && strcmp(line->fields[CRON_DAY], "*") != 0))
        return false;
    line->cron.values[CRON_WEEKDAY] &= (1 << 7) - 1; /* Sunday is bit 0, and not bit 7 too */
    line->cron.values[limited] &= ~exclusion->cron.values[limited];
    line->fields[limited] = write_values(line->cron.values[limited], arena);
    return true;
}

bool pai_write_schedule(const struct yaml *cron_scaler, const char *service,
                        struct account *account, struct draft *replicas, int64_t *most,
                        struct error *error)
{
    struct yaml_items jobs = member_items(cron_scaler, "ScaleJobs");
    struct yaml_items exclusions = member_items(cron_scaler, "ExcludeDates");
    struct arena *arena = replicas->arena;

    for (uint32_t i = 0; i < jobs.count; i++) {
        struct line line, exclusion;
        int64_t size = 0;

        if (!member_whole(&jobs.items[i], "TargetSize", 0, MAX_REPLICAS, &size, error))
            return false;
        if (!read_line(member_text(&jobs.items[i], "Schedule"), arena, &line)) {
            account_add(account, ACCOUNT_LEFT_OUT, service,
                        "a scaling Schedule that is not a cron line");
            continue;
        }
        for (uint32_t k = 0; k < exclusions.count; k++)
            if (!read_line(member_text(&exclusions.items[k], ""), arena, &exclusion) ||
                !exclude(&line, &exclusion, arena))
                account_add(
                    account, ACCOUNT_LEFT_OUT, service,
                    "ExcludeDates that cannot be written into the schedule's own cron lines");
        if (!cron_parse(join_fields(&line, arena), &line.cron, &(struct error){0}))
            continue; /* every firing is excluded */

        struct draft *item = draft_row(replicas, "schedule");
        draft_text(item, "cron", join_fields(&line, arena));
        draft_whole(item, "size", size);
        *most = max64(*most, size);
    }
    return true;
}
