/* Random lending, limits, CPUs and memory, fair share, reservations and jobs that give up. */
#include "tests/naive/draft/draft.h"

enum { USERS = 4, CPUS_PER_GPU = 4, GB_PER_GPU = 8 };

/* Some scenarios have none of this, since it turns some of the accelerators off. */
void draft_sharing_scheduler(struct random_draft *draft)
{
    struct draft_sharing *sharing = &draft->sharing;
    bool is_fair = draft->genre == GENRE_FAIR;

    if (!is_fair && chance(draft, 30))
        return;
    sharing->has_fair_share = is_fair || chance(draft, 25);
    sharing->fair_rule_percent = 2 * draw_percent(draft, sharing->has_fair_share ? 85 : 5);
    sharing->fair_queue_percent = draw_percent(draft, 25);
    sharing->lend_percent = draw_percent(draft, 45);
    sharing->limit_percent = draw_percent(draft, 35) / 2;
    sharing->host_percent = 2 * draw_percent(draft, 35);
    sharing->user_percent = between(draft, 60, 110);
    sharing->cancel_percent = draw_percent(draft, 25);
    if (sharing->has_fair_share && chance(draft, 50)) {
        put(draft, "  fair_share: {half_life: %d", between(draft, 5, 60));
        put(draft, ", period: %d}\n", between(draft, 1, 5));
    } else if (sharing->has_fair_share) {
        put(draft, "  fair_share: on\n");
    }
    if (chance(draft, 30))
        put(draft, "  reserve_after: %d\n", draw_seconds(draft, 1, 20));
}

static void draft_filters(struct random_draft *draft)
{
    if (chance(draft, 20))
        put(draft, ", priority: %s", one_of(draft, "1-4", "5-9", "1", "2-8"));
    if (chance(draft, 15))
        put(draft, ", modules: [%s]", one_of(draft, "DLC", "DSW, EAS", "DLC, EAS"));
    if (chance(draft, 15))
        put(draft, ", preemptible: %s", one_of(draft, "true", "false"));
    if (chance(draft, 15))
        put(draft, ", users: [%s]", one_of(draft, "u1", "u1, u2", "u2, u3, u4"));
    if (chance(draft, 25))
        put(draft, ", pool: p%d", between(draft, 0, draft->pool_count - 1));
}

static void draft_limit(struct random_draft *draft, int indent, int gpus)
{
    int most_gpus = between(draft, 1, gpus + 2), cap = between(draft, 1, 10);

    put(draft, "%*s  - {", indent, "");
    if (cap <= 3)
        put(draft, "gpus: %d", most_gpus);
    else if (cap <= 5)
        put(draft, "gpus: %s%%", one_of(draft, "33", "50", "100", "100", "150"));
    else if (cap <= 7)
        put(draft, "cpus: %d, memory: %dGB", most_gpus * CPUS_PER_GPU, most_gpus * GB_PER_GPU);
    if (cap > 7 || chance(draft, 15))
        put(draft, "%sjobs: %d", cap > 7 ? "" : ", ", between(draft, 1, 4));
    if (chance(draft, 50))
        put(draft, ", per: user");
    draft_filters(draft);
    put(draft, "}\n");
}

static void draft_lend(struct random_draft *draft, int indent, const int *gpus,
                       const int *most_kept_gpus)
{
    put(draft, "%*slend: {", indent, "");
    for (int pool = 0; pool < draft->pool_count; pool++) {
        int most = (int)min64(gpus[pool], most_kept_gpus[pool]);
        int lent = gpus[pool] - (chance(draft, 50) ? most : between(draft, 0, most));

        put(draft, "%sp%d: ", pool ? ", " : "", pool);
        if (gpus[pool] > 0 && chance(draft, 30))
            put(draft, "%d%%", (int)divide_up(100 * (int64_t)lent, gpus[pool]));
        else
            put(draft, "%d", lent);
    }
    put(draft, "}\n");
}

void draft_sharing_quota(struct random_draft *draft, int indent, const int *gpus,
                         const int *most_kept_gpus)
{
    bool keeps = most_kept_gpus && chance(draft, draft->sharing.lend_percent);

    for (int pool = 0; pool < draft->pool_count; pool++)
        draft->sizes[draft->quota_count - 1][pool].most_gpus =
            keeps ? gpus[pool] : draft->pools[pool].gpus;
    if (keeps)
        draft_lend(draft, indent, gpus, most_kept_gpus);
    if (most_kept_gpus && draft->sharing.has_fair_share && chance(draft, 50))
        put(draft, "%*sweight: %s\n", indent, "",
            one_of(draft, "0", "0.5", "1", "2", "2", "3", "5"));
    if (!chance(draft, draft->sharing.limit_percent))
        return;
    put(draft, "%*slimits:\n", indent, "");
    for (int left = between(draft, 1, 2); left > 0; left--)
        draft_limit(draft, indent, gpus[0]);
}

void draft_host(struct random_draft *draft, int gpus, const char *before, const char *after_key,
                const char *after)
{
    if (draft->sharing.host_percent == 0)
        return;
    if (chance(draft, 85))
        put(draft, "%scpus%s: %d%s", before, after_key,
            gpus * between(draft, CPUS_PER_GPU - 1, CPUS_PER_GPU + 1), after);
    if (chance(draft, 50))
        put(draft, "%smemory%s: %dGB%s", before, after_key, gpus * GB_PER_GPU, after);
}

void draft_sharing_job(struct random_draft *draft)
{
    if (chance(draft, draft->sharing.user_percent))
        put(draft, "    user: u%d\n", between(draft, 1, USERS));
    if (chance(draft, draft->sharing.host_percent))
        put(draft, "    cpus%s\n",
            one_of(draft, "_per_gpu: 1", "_per_gpu: 2", "_per_gpu: 4", "_per_gpu: 6", "_per_gpu: 8",
                   ": 2.5", ": 7", ": 12"));
    if (chance(draft, draft->sharing.host_percent / 2))
        put(draft, "    memory%s\n",
            one_of(draft, "_per_gpu: 4GB", "_per_gpu: 8GB", "_per_gpu: 16GB", ": 20GB"));
    if (chance(draft, draft->sharing.cancel_percent))
        put(draft, "    cancel_after: %d\n", draw_seconds(draft, 1, 30));
}
