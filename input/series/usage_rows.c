#include "input/series/usage_rows.h"

#include <string.h>

#include "base/parse/scan.h"
#include "input/clock_change.h"

/* nvidia-smi ends every row, so one with no line end may have lost the end of its last cell, as in
 * the "10" of "100 %". A cell is whole if it has its unit. A bare number is taken as whole if it is
 * as long as the one above it.
 */
static bool has_cut_number(const struct table *table, const struct usage_columns *columns,
                           uint32_t length_above)
{
    uint32_t last = table->column_count - 1;
    struct cell cell = table->cells[last];

    if (!columns->is_of_nvidia_smi ||
        (last != columns->gpu && last != columns->memory && last != columns->memory_total &&
         last != columns->memory_free))
        return false;
    return cell.length < length_above &&
           (cell.length == 0 || !strchr("%B]", cell.text[cell.length - 1]));
}

static bool is_last_row(struct table *table)
{
    struct error ignored;

    return table_next(table, &ignored) == TABLE_END;
}

static void note_clock_changes(const struct table *table, const struct usage_columns *columns,
                               struct note_list *notes)
{
    if (columns->first_repeat_line)
        note_list_add(notes, false,
                      "%s:%u: this time occurs twice in %s, since the clocks went back; the order "
                      "of the rows decides which of the two such a time is",
                      basename(table->path), columns->first_repeat_line, zone_name(columns->zone));
    if (columns->first_back_line)
        note_list_add(
            notes, true,
            "%s:%u: the times go back by an hour, so two hours are read as one; if summer "
            "time ended then, give the time zone",
            basename(table->path), columns->first_back_line);
}

bool usage_read_rows(struct table *table, const struct usage_columns *columns,
                     struct row_reader reader, struct note_list *notes, struct error *error)
{
    uint32_t length_above = 0;
    enum table_step step;

    for (size_t count = 0; (step = table_next(table, error)) != TABLE_END; count++) {
        uint32_t line = table->line;
        bool is_unended = step == TABLE_ROW && count > 0 && table_ends_in_row(table);

        if (step == TABLE_ROW && !(is_unended && has_cut_number(table, columns, length_above))) {
            length_above = table->cells[table->column_count - 1].length;
            if (reader.read(reader.context, table, error))
                continue;
        }
        bool is_cut = step == TABLE_BAD_ROW
                          ? count > 0 && table->extra_cells == 0 && is_last_row(table)
                          : is_unended && columns->is_of_nvidia_smi;
        if (is_cut)
            note_list_add(notes, false,
                          "%s:%u: the last row is cut short, as in a log that was copied while it "
                          "grew, and is left out",
                          basename(table->path), line);
        if (!is_cut)
            return false;
        break;
    }
    note_clock_changes(table, columns, notes);
    return true;
}

/* Is a time that occurs twice the second of the two? A track may also run from the newest point to
 * the oldest. A point at the same time as the last is another GPU's, unless the points are as far
 * apart as the two times are.
 */
static bool is_second_time(const struct track *track, int64_t first_s, int64_t repeat_s)
{
    int64_t last_s = track->items[track->count - 1].at_s;

    if (last_s == first_s)
        return track->count > 1 && track->items[track->count - 2].at_s == last_s - repeat_s;
    if (last_s == first_s + repeat_s)
        return track->count == 1 || track->items[track->count - 2].at_s != last_s + repeat_s;
    if (track->items[0].at_s > last_s)
        return first_s + repeat_s < last_s;
    return first_s < last_s && last_s < first_s + repeat_s;
}

/* Summer time ends in the night, and the clocks then go back by an hour. */
static bool looks_like_clock_change(const struct track *track, int64_t at_s)
{
    const struct point *last = &track->items[track->count - 1];
    int64_t back_s = last->at_s - at_s;

    return back_s > HOUR_S / 2 && back_s <= HOUR_S && track->items[0].at_s < last->at_s &&
           at_s % DAY_S < 4 * HOUR_S && at_s % HOUR_S < last->at_s % HOUR_S;
}

int64_t usage_next_time(const struct table *table, struct usage_columns *columns,
                        const struct track *track, int64_t at_s)
{
    if (columns->repeat_s && !columns->first_repeat_line)
        columns->first_repeat_line = table->line;
    if (track->count == 0)
        return at_s;
    if (columns->repeat_s && is_second_time(track, at_s, columns->repeat_s))
        return at_s + columns->repeat_s;
    if (!columns->zone && !columns->first_back_line && at_s >= FIRST_LIKELY_UNIX_S &&
        looks_like_clock_change(track, at_s) && time_is_local(table->cells[columns->time].text))
        columns->first_back_line = table->line;
    return at_s;
}

/* nvidia-smi writes its rows in order, so its clock only goes back at midnight, or by an hour when
 * summer time ends. Another table may be in any order, so only a long step back counts.
 */
static bool is_next_day(const struct usage_columns *columns, int64_t before_s, int64_t at_s)
{
    return before_s - at_s > (columns->is_of_nvidia_smi ? HOUR_S : DAY_S / 2);
}

static bool passes_midnight(const struct usage_columns *columns, const struct track *tracks,
                            size_t count)
{
    bool passes = false;

    for (const struct track *track = tracks; track < tracks + count; track++) {
        for (size_t i = 1; i < track->count; i++) {
            int64_t before_s = track->items[i - 1].at_s, at_s = track->items[i].at_s;

            if (is_next_day(columns, before_s, at_s))
                passes = true;
            else if (at_s < before_s && !columns->is_of_nvidia_smi)
                return false;
        }
    }
    return passes;
}

void usage_continue_past_midnight(const struct usage_columns *columns, const struct track *tracks,
                                  size_t count, const char *path, struct note_list *notes)
{
    int64_t first_s = NO_TIME_S;

    if (columns->has_other_times || !passes_midnight(columns, tracks, count))
        return;
    for (const struct track *track = tracks; track < tracks + count; track++) {
        int64_t days = 0;

        if (first_s == NO_TIME_S && track->count > 0)
            first_s = track->items[0].at_s;
        int64_t before_s = first_s;
        for (size_t i = 0; i < track->count; i++) {
            days += is_next_day(columns, before_s, track->items[i].at_s);
            before_s = track->items[i].at_s;
            track->items[i].at_s += days * DAY_S;
        }
    }
    note_list_add(notes, false,
                  "%s: its times have no date, so each step back past midnight begins the next day",
                  basename(path));
}
