/* The targets for files of utilization: by GPU or pod, and by holder. */
#include <assert.h>

#include "base/memory.h"
#include "input/series/metrics_file.h"
#include "input/series/series.h"
#include "input/yaml.h"
#include "tests/fuzz/targets.h"
#include "tests/support/scratch.h"

static void check_profile(struct profile profile)
{
    struct profile_totals totals = profile_between(&profile, 0, MAX_TIME_S);

    assert(totals.busy_ppm_s >= 0 && totals.busy_ppm_s <= totals.measured_s * PPM);
    for (size_t i = 0; i < profile.count; i++)
        assert(profile.steps[i].reading.memory_ppm >= NO_READING &&
               profile.steps[i].reading.memory_ppm <= PPM);
}

bool fuzz_series(const char *text, size_t size)
{
    static const char *const entries[] = {"{}", "{repeat: true}", "{max_gap: 2}",
                                          "{align: recorded}"};
    struct scratch file = scratch_create(text, size);
    struct arena arena = {0};
    struct error error = {0};
    const struct yaml *entry =
        yaml_read("fuzz.yaml", entries[size % COUNT_OF(entries)], &arena, &error);
    struct series_set *set = series_set_read(file.path, entry, NULL, &error);

    for (uint32_t i = 0; set && i < set->count; i++) {
        struct measured measured =
            series_blend(set, set->series[i].sources, set->series[i].source_count);

        check_profile(set->is_aligned
                          ? series_cut(measured, &(struct interval){5, MAX_TIME_S}, 1, &arena)
                          : measured.profile);
    }
    series_set_destroy(set);
    arena_free(&arena);
    scratch_destroy(file);
    return explained(set, &error);
}

bool fuzz_metrics(const char *text, size_t size)
{
    struct scratch file = scratch_create(text, size);
    struct error error = {0};
    struct metrics metrics;
    bool is_read = metrics_read(file.path, (struct spelling){0}, &metrics, &error);

    for (uint32_t id = 0; is_read && id < metrics.holder_count; id++) {
        const struct metric_point *points = metrics.holders[id].points;

        for (size_t i = 0; i < metrics.holders[id].point_count; i++) {
            assert(i == 0 || points[i].at_s > points[i - 1].at_s);
            assert(points[i].held_mgpus >= 0);
            assert(points[i].reading.gpu_ppm >= NO_READING && points[i].reading.gpu_ppm <= PPM);
        }
    }
    arena_free(&metrics.arena);
    scratch_destroy(file);
    return explained(is_read, &error);
}
