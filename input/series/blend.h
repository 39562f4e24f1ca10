/* blend.h - the tracks of a series' GPUs as one run of steps, each the mean of those with a
 * reading.
 *
 * A reading holds until its track's next. Where that is more than the largest gap away, or there is
 * none, it holds for one of the track's median steps.
 */
#ifndef INPUT_SERIES_BLEND_H
#define INPUT_SERIES_BLEND_H

#include "base/heap.h"
#include "input/series/source.h"

struct blend_cursor;

/* All zeroes but for the first two is ready for use, and serves one series after another. */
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
