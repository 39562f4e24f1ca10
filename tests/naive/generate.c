#include "tests/naive/generate.h"

#include "tests/naive/draft/draft.h"

static void draft_scheduler(struct random_draft *draft)
{
    put(draft, "scheduler:\n");
    put(draft, "  victim_order: %s\n", one_of(draft, "youngest", "least_lost", "idlest"));
    put(draft, "  aging: %d\n", draw_seconds(draft, 1, 12));
    put(draft, "  balance_timeout: %d\n", draw_seconds(draft, 1, 15));
    if (chance(draft, 25))
        put(draft, "  requeue_delay: %d\n", draw_seconds(draft, 1, 8));
    if (chance(draft, 15))
        put(draft, "  interval: %d\n", between(draft, 2, 7));
    draft_sharing_scheduler(draft);
}

static void draft_times(struct random_draft *draft)
{
    if (draft->has_duration)
        put(draft, "duration: %d\n",
            (draft->genre == GENRE_LONG ? 2 * (int)WHEEL_S : 0) +
                draw_seconds(draft, draft->span_s, draft->span_s + (draft->is_crowded ? 30 : 70)));
    if (chance(draft, 15)) {
        int from_s = draw_seconds(draft, 0, draft->span_s - 1);

        put(draft, "measure: {from: %d, to: %d}\n", from_s, from_s + draw_seconds(draft, 1, 50));
    }
}

static void draw_traits(struct random_draft *draft)
{
    draft->is_crowded = draft->genre != GENRE_MIXED && draft->genre != GENRE_LONG;
    draft->is_large = draft->genre == GENRE_MIXED && chance(draft, 4);
    draft->has_many_faults = chance(draft, draft->is_crowded ? 8 : 15);
    draft->has_every_rule = draft->has_many_faults || chance(draft, draft->is_crowded ? 5 : 20);
    draft->has_duration =
        (draft->genre != GENRE_MIXED && draft->genre != GENRE_FAIR) || chance(draft, 70);
    draft->span_s = between(draft, 5, draft->is_large ? 120 : 50);
    draft->tick_s = chance(draft, 50) ? 1 : between(draft, 2, 5);
}

static void draft_scenario(struct random_draft *draft)
{
    draw_traits(draft);
    put(draft, "start: 2026-01-05T00:00:00Z\n");
    put(draft, "seed: %d\n", between(draft, 1, 1000));
    draft_times(draft);
    draft_scheduler(draft);
    draft_pools(draft);
    draft_quotas(draft);
    draft_events(draft);
    draft_jobs(draft);
}

char *generate_scenario(enum genre genre, uint64_t seed)
{
    char *text = NULL;
    size_t size = 0;
    struct random_draft draft = {.out = open_memstream(&text, &size), .random = random_start(seed)};

    draft.genre = genre;
    if (genre == GENRE_LOOPS)
        draft_loops(&draft);
    else
        draft_scenario(&draft);
    fclose(draft.out);
    return text;
}
