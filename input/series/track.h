/* track.h - the measurements of one quantity over time, as a file gives them. */
#ifndef INPUT_SERIES_TRACK_H
#define INPUT_SERIES_TRACK_H

#include "base/memory.h"
#include "base/parse/value.h"
#include "model/profile/profile.h"

struct point {
    int64_t at_s;
    int64_t value; /* 0 or more, or NO_READING */
};

/* All zeroes is an empty one; free(track.items) releases it. */
struct track {
    struct point *items;
    size_t count, room;
};

void track_append(struct track *track, const struct track *more);

/* By time, then by value. A track that is in order takes linear time. */
void track_sort(struct track *track);

/* The median of the gaps above 0 in sorted tracks, the lower of two; 0 if there is no gap. */
int64_t tracks_median_step_s(const struct track *tracks, size_t count);

/* From a sorted track's first reading until `step_s` after its last. Empty if it has none. */
struct interval track_span(const struct track *track, int64_t step_s);

/* Whether a file's times are dates. All zeroes: it has shown none yet. */
struct time_kind {
    bool is_known, is_dated;
};
/* A failure, where this time is unlike those before it, has no place. */
bool time_kind_accept(struct time_kind *kind, struct moment moment, struct error *error);

#endif
