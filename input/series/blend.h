/* blend.h - average the readings of a series' GPUs into one list of steps.
 *
 * Each step is the mean of the GPUs that have a reading then. A reading lasts until the next one of
 * its track. If that is more than `max_gap_s` away, or there is none, it lasts for the track's
 * median step.
 */
#ifndef INPUT_SERIES_BLEND_H
#define INPUT_SERIES_BLEND_H

#include "base/heap.h"
#include "input/series/source.h"

struct blend_cursor;

/* Set the first two members, and leave the rest as zeroes. It can be used for one series after
 * another. */
struct blend {
    int64_t max_gap_s;   /* 0: five median steps */
    int64_t lone_step_s; /* the step of a track that has only one time; at least 1 */

    VEC(struct profile_step) steps; /* on the file's own clock; the last has no reading */
    VEC(struct blend_cursor) cursors;
    struct heap changes;
    VEC(struct track) joined; /* of the GPUs that several sources watch */
};

/* Fill in the steps from those of `all` that `ids` lists, in O(points x log tracks). Their tracks
 * are sorted. Sources that watch the same GPU count as one. There is at least one step.
 */
void blend_sources(struct blend *blend, const struct series_source *all, const uint32_t *ids,
                   uint32_t count);

void blend_free(struct blend *blend);

#endif
