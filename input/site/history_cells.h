/* history_cells.h - the cells of the table that a site's `read_jobs` makes. NULL is an empty cell.
 */
#ifndef INPUT_SITE_HISTORY_CELLS_H
#define INPUT_SITE_HISTORY_CELLS_H

#include <inttypes.h>

#include "base/arena.h"
#include "base/units.h"
#include "base/zone.h"

/* A time of 0 has not come, and gives an empty cell. */
static inline const char *history_time_cell(struct arena *arena, int64_t unix_s)
{
    return unix_s ? arena_string(arena, date_rfc3339(NULL, unix_s).text) : NULL;
}

/* A number of 0 is unknown, and gives an empty cell. */
static inline const char *history_number_cell(struct arena *arena, int64_t number, const char *unit)
{
    return number ? arena_printf(arena, "%" PRId64 "%s", number, unit) : NULL;
}

static inline const char *history_gpus_cell(struct arena *arena, int64_t mgpus)
{
    return arena_printf(arena, "%.12g", mgpus_to_gpus(mgpus));
}

#endif
