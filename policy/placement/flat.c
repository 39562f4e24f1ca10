/* A flat pool has only a count of free GPUs, which policy/placement.c keeps. */
#include "policy/placement.h"

static bool flat_fits(struct placement *placement, const struct gang *gang)
{
    (void)placement, (void)gang;
    return true;
}

static int64_t flat_largest_mgpus(struct placement *placement)
{
    return placement->free_mgpus;
}

static void flat_destroy(struct placement *placement)
{
    free(placement);
}

struct placement *flat_placement_create(void)
{
    static const struct placement_kind kind = {
        .fits = flat_fits,
        .largest_mgpus = flat_largest_mgpus,
        .destroy = flat_destroy,
    };
    struct placement *placement = memory_zeroed(1, sizeof *placement);

    placement->kind = &kind;
    return placement;
}
