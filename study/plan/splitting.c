#include "study/plan/splitting.h"

#include "report/format/prose.h"
#include "study/plan/alone.h"

/* A team is raised by a twentieth at a time. */
enum { RAISE_PARTS = 20, MOST_RAISES = 60 };

/* A size as a scenario writes it: a number, or a mapping by pool if there are several pools. */
static const char *size_as_yaml(const struct splitting *splitting, uint32_t quota, int64_t mgpus)
{
    const struct scenario *base = splitting->base;
    struct prose yaml = {0};

    for (uint32_t pool = 0; pool < base->pool_count; pool++) {
        int64_t own = pool == splitting->pool ? mgpus : base->quotas[quota].size_mgpus[pool];

        if (base->pool_count > 1) {
            prose_add(&yaml, pool ? ", " : "{");
            prose_add_yaml_text(&yaml, base->pools[pool].name);
            prose_add(&yaml, ": ");
        }
        prose_add(&yaml, "%s", word_exact(mgpus_to_gpus(own)).text);
    }

    const char *text =
        arena_printf(&splitting->plan->arena, "%s%s", yaml.text, base->pool_count > 1 ? "}" : "");
    free(yaml.text);
    return text;
}

bool splitting_is_team(const struct splitting *splitting, uint32_t id)
{
    const struct quota *quotas = splitting->base->quotas;

    return splitting->request->splits_leaves ? quota_is_leaf(quotas, id) : quotas[id].depth == 1;
}

/* A quota above the teams gets their sum, and keeps whatever it had beyond them for its own jobs.
 * The root never shrinks, and one that is the whole pool goes on following the pool.
 */
static void size_parents(const struct splitting *splitting, int64_t *sizes_mgpus)
{
    const struct quota *quotas = splitting->base->quotas;
    const struct scenario *top = splitting->top;
    uint32_t pool = splitting->pool;
    int64_t root_mgpus = quotas[ROOT_QUOTA].size_mgpus[pool];

    for (uint32_t id = splitting->base->quota_count; id-- > 0;) {
        int64_t spare_mgpus = quotas[id].size_mgpus[pool];

        if (splitting_is_team(splitting, id) ||
            (id != ROOT_QUOTA && !splitting->request->splits_leaves))
            continue;
        for (uint32_t child = id + 1; child < quotas[id].end; child = quotas[child].end) {
            spare_mgpus -= quotas[child].size_mgpus[pool];
            sizes_mgpus[id] += sizes_mgpus[child];
        }
        sizes_mgpus[id] += max64(0, spare_mgpus);
    }
    if (top->quotas[ROOT_QUOTA].size_mgpus[pool] >= top->pools[pool].mgpus ||
        root_mgpus > sizes_mgpus[ROOT_QUOTA])
        sizes_mgpus[ROOT_QUOTA] = root_mgpus;
}

static void write_split(const struct splitting *splitting)
{
    const struct scenario *base = splitting->base;
    struct plan *plan = splitting->plan;
    struct setting *split = arena_alloc(&plan->arena, base->quota_count, sizeof *split);
    int64_t *sizes_mgpus = memory_zeroed(base->quota_count, sizeof *sizes_mgpus);

    for (const struct plan_team *team = plan->teams; team < plan->teams + plan->team_count; team++)
        team_resize(base, (struct team_size){team->quota, splitting->pool, team->needed_mgpus},
                    sizes_mgpus);
    size_parents(splitting, sizes_mgpus);
    plan->split = split;
    plan->split_count = 0;
    for (uint32_t id = 0; id < base->quota_count; id++)
        if (id != ROOT_QUOTA || sizes_mgpus[id] != base->quotas[id].size_mgpus[splitting->pool])
            split[plan->split_count++] = (struct setting){
                arena_printf(&plan->arena, "quotas.%s.gpus", base->quotas[id].name),
                size_as_yaml(splitting, id, sizes_mgpus[id])};
    free(sizes_mgpus);
}

/* The team that contains a quota, or NULL for a quota above the teams. */
static struct plan_team *team_of(const struct splitting *splitting, struct plan_team *teams,
                                 const char *name)
{
    uint32_t quota = name ? scenario_find_quota(splitting->base, name) : NO_ID;

    for (size_t i = 0; i < splitting->plan->team_count; i++)
        if (quota_contains(splitting->base->quotas, teams[i].quota, quota))
            return &teams[i];
    return NULL;
}

/* Raise the size of each team that a missed goal names. Returns whether there was such a team. */
static bool raise_blamed(const struct splitting *splitting, struct plan_team *teams,
                         const struct plan_trial *trial)
{
    const struct plan_search *search = &splitting->plan->search;
    bool has_raised = false;

    for (size_t i = 0; !trial->problem && i < search->goal_count; i++) {
        const char *name = search->goals[i].scope == GOAL_QUOTA ? trial->goals[i].subject
                                                                : trial->worst_quotas[i].name;
        struct plan_team *team = trial->goals[i].is_met ? NULL : team_of(splitting, teams, name);

        if (team)
            team->needed_mgpus +=
                max64(1, team->needed_mgpus / GPU_MGPUS / RAISE_PARTS) * GPU_MGPUS;
        has_raised |= team != NULL;
    }
    return has_raised;
}

void splitting_settle(const struct splitting *splitting, struct plan_team *teams)
{
    struct plan_request top = *splitting->request;
    struct planning at_top = {&top, splitting->plan, splitting->top, splitting->thread_pool, NULL};

    top.range.low += top.range.step * (int64_t)(top.range.count - 1);
    top.range.count = 1;
    for (int round = 0; round < MOST_RAISES; round++) {
        write_split(splitting);

        struct plan_search together = planning_search(&at_top, 0);
        if (together.answer && splitting->request->range.count == 1)
            splitting->plan->search = together;
        if (together.answer)
            return;
        if (!raise_blamed(splitting, teams, together.trials))
            break;
    }
    for (size_t i = 0; i < splitting->plan->team_count; i++)
        teams[i].needed_mgpus = team_alone_mgpus(&teams[i]);
    write_split(splitting);
}
