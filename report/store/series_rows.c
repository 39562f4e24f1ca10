/* A run's series: one row for each quota and pool, whose steps the view unpacks from JSON. */
#include <math.h>

#include "report/analysis/capacity/series.h"
#include "report/store/rows.h"
#include "report/store/tables.h"

enum { SCALE = 10000, MAX_POINT_BYTES = 4 * 24 };

/* To four decimals, less the zeroes at their end. printf would take longer than the whole run. */
static char *put_gpus(char *at, char before, double gpus)
{
    uint64_t scaled = (uint64_t)(fmax(gpus, 0) * SCALE + 0.5);
    uint64_t whole = scaled / SCALE, rest = scaled % SCALE;
    char digits[20];
    size_t count = 0;

    *at++ = before;
    do
        digits[count++] = (char)('0' + whole % 10);
    while (whole /= 10);
    while (count > 0)
        *at++ = digits[--count];
    if (rest > 0)
        *at++ = '.';
    for (; rest > 0; rest = rest * 10 % SCALE)
        *at++ = (char)('0' + rest * 10 / SCALE);
    return at;
}

static void write_points(char *at, const struct series_point *points, size_t count)
{
    *at++ = '[';
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            *at++ = ',';
        at = put_gpus(at, '[', points[i].held_gpus);
        at = put_gpus(at, ',', points[i].busy_gpus);
        at = put_gpus(at, ',', points[i].waiting_gpus);
        at = put_gpus(at, ',', points[i].unmeasured_gpus);
        *at++ = ']';
    }
    *at++ = ']';
    *at = '\0';
}

void series_insert(struct store *store, int64_t run_id, const struct run_series *series)
{
    const struct record *record = series->record;
    const struct scenario *scenario = record->scenario;

    char *points = memory_zeroed(series->step_count + 1, MAX_POINT_BYTES);

    for (size_t i = 0; i < series->line_count; i++) {
        const struct series_line *line = &series->lines[i];

        write_points(points, line->points, series->step_count);
        sql_run(store,
                "INSERT INTO series_rows (id, quota, pool, step, finish, points) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                CELLS(cell_key(run_id, i), cell_text(scenario->quotas[line->quota].name),
                      cell_text(scenario->pools[line->pool].name), cell_integer(series->step_s),
                      cell_integer(record->end_s), cell_text(points)));
    }
    free(points);
}
