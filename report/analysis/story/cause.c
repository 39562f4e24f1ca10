#include "report/analysis/story/cause.h"

#include <string.h>

/* An unbroken time of waiting. */
struct wait_span {
    struct interval span;
    int64_t before_s; /* the length of all the earlier spells */
};

/* A change in the use or in the size of the job's own quota. */
struct use_change {
    int64_t at_s;
    int64_t use_mgpus, size_mgpus; /* how much each rises */
};

/* The work on one pool. */
struct pool_wait {
    const struct story *story;
    const struct scenario *scenario;
    uint32_t quota, pool; /* the job's */
    struct pool_cause *cause;
    VEC(struct wait_span) spans;
    VEC(struct use_change) steps;
    double *held[HOLDER_KIND_COUNT]; /* by id, in milli-GPU-seconds */
    bool *has_overtaken;             /* by job; all the pools share it */
};

/* The list stays sorted. Of two equal totals, the one that reached that length first is first. */
static void add_reason(struct pool_cause *cause, const struct wait *wait, int64_t length_s)
{
    size_t place = 0;

    while (place < cause->reasons.count &&
           !wait_has_same_reason(cause->reasons.items[place].wait, wait))
        place++;
    if (place == cause->reasons.count)
        vec_push(&cause->reasons, (struct reason_total){wait, 0});

    struct reason_total *totals = cause->reasons.items, grown = totals[place];
    grown.total_s += length_s;
    for (; place > 0 && totals[place - 1].total_s < grown.total_s; place--)
        totals[place] = totals[place - 1];
    totals[place] = grown;
}

static void read_stretches(struct pool_wait *waiting)
{
    struct pool_cause *cause = waiting->cause;

    for (size_t i = 0; i < waiting->story->stretches.count; i++) {
        const struct stretch *stretch = &waiting->story->stretches.items[i];
        struct interval span = {stretch->wait.at_s, stretch->to_s};
        size_t count = waiting->spans.count;

        if (stretch->wait.demand != cause->demand || span.to_s <= span.from_s)
            continue;
        if (count > 0 && waiting->spans.items[count - 1].span.to_s == span.from_s)
            waiting->spans.items[count - 1].span.to_s = span.to_s;
        else
            vec_push(&waiting->spans, (struct wait_span){span, cause->wait_s});
        cause->wait_s += span.to_s - span.from_s;
        add_reason(cause, &stretch->wait, span.to_s - span.from_s);
    }
}

/* How long the job had waited for the pool before a given second. */
static int64_t waited_before_s(const struct pool_wait *waiting, int64_t at_s)
{
    size_t low = 0, high = waiting->spans.count;

    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;

        if (waiting->spans.items[middle].span.from_s <= at_s)
            low = middle;
        else
            high = middle;
    }

    const struct wait_span *found_span = &waiting->spans.items[low];
    return found_span->before_s + interval_overlap_s(found_span->span, (struct interval){0, at_s});
}

static int64_t waited_within_s(const struct pool_wait *waiting, int64_t from_s, int64_t to_s)
{
    return waited_before_s(waiting, to_s) - waited_before_s(waiting, from_s);
}

/* A job that is behind others in its queue has met no limit itself. It competes with the jobs under
 * the lowest quota on its path that cannot borrow.
 */
static uint32_t scope_of(const struct pool_wait *waiting, const struct wait *wait)
{
    const struct quota *quotas = waiting->scenario->quotas;
    uint32_t quota = wait_quota(wait);

    if (wait->is_spot)
        return NO_ID;
    if (wait->kind == WAIT_BEHIND || wait->kind == WAIT_WOULD_DELAY) {
        quota = waiting->quota;
        while (quota != NO_ID && quotas[quota].borrow_mgpus[waiting->pool] > 0)
            quota = quotas[quota].parent;
    }
    return quota != NO_ID && quota_contains(quotas, quota, waiting->quota) ? quota : NO_ID;
}

static uint32_t longest_scope(const struct pool_wait *waiting)
{
    const struct reason_total *totals = waiting->cause->reasons.items;
    size_t count = waiting->cause->reasons.count;
    uint32_t longest = NO_ID;
    int64_t longest_s = 0;

    for (size_t i = 0; i < count; i++) {
        uint32_t scope = scope_of(waiting, totals[i].wait);
        int64_t total_s = 0;

        for (size_t k = 0; k < count; k++)
            total_s += scope_of(waiting, totals[k].wait) == scope ? totals[k].total_s : 0;
        if (total_s > longest_s) {
            longest = scope;
            longest_s = total_s;
        }
    }
    return longest;
}

/* A spot job holds GPUs of the pool, but it uses no quota. */
static bool uses_quota(const struct scenario *scenario, const struct attempt *attempt,
                       uint32_t quota)
{
    return !attempt->is_spot &&
           quota_contains(scenario->quotas, quota, scenario_spec(scenario, attempt->job)->quota);
}

static void read_attempt(struct pool_wait *waiting, const struct attempt *attempt)
{
    const struct scenario *scenario = waiting->scenario;
    const struct job *job = scenario_job(scenario, attempt->job);
    int64_t mgpus = scenario->demands[attempt->demand].mgpus;
    double held =
        (double)mgpus * (double)waited_within_s(waiting, attempt->start_s, attempt->finish_s);

    if (job->submit_s > scenario_job(scenario, waiting->story->job)->submit_s &&
        waited_within_s(waiting, attempt->start_s, attempt->start_s + 1) > 0)
        waiting->has_overtaken[attempt->job] = true;
    if (held == 0)
        return;
    if (uses_quota(scenario, attempt, waiting->quota)) {
        vec_push(&waiting->steps, (struct use_change){attempt->start_s, mgpus, 0});
        vec_push(&waiting->steps, (struct use_change){attempt->finish_s, -mgpus, 0});
    }
    if (waiting->cause->scope != NO_ID && !uses_quota(scenario, attempt, waiting->cause->scope))
        return;
    waiting->cause->held_mgpus += held;
    waiting->held[HOLDER_QUOTA][scenario->specs[job->spec].quota] += held;
    waiting->held[HOLDER_JOB][attempt->job] += held;
    if (job->user != NO_ID)
        waiting->held[HOLDER_USER][job->user] += held;
}

static void find_holders(struct pool_wait *waiting)
{
    const struct record *record = waiting->story->record;
    struct pool_cause *cause = waiting->cause;
    const size_t counts[HOLDER_KIND_COUNT] = {[HOLDER_QUOTA] = waiting->scenario->quota_count,
                                              [HOLDER_USER] = waiting->scenario->table.user_count,
                                              [HOLDER_JOB] = record->job_count};

    for (size_t kind = 0; kind < HOLDER_KIND_COUNT; kind++)
        waiting->held[kind] = memory_zeroed(counts[kind], sizeof(double));
    for (size_t i = 0; i < record->attempts.count; i++)
        if (waiting->scenario->demands[record->attempts.items[i].demand].pool == waiting->pool)
            read_attempt(waiting, &record->attempts.items[i]);
    cause->held_mgpus /= (double)cause->wait_s;
    for (size_t kind = 0; kind < HOLDER_KIND_COUNT; kind++) {
        cause->holders[kind].most = MOST_HOLDERS;
        for (size_t id = 0; id < counts[kind]; id++)
            if (waiting->held[kind][id] > 0)
                top_offer(&cause->holders[kind], id,
                          waiting->held[kind][id] / (double)cause->wait_s);
        free(waiting->held[kind]);
    }
}

static void add_size_steps(struct pool_wait *waiting)
{
    const struct change_plan *changes = &waiting->scenario->changes;
    int64_t size_mgpus = waiting->scenario->quotas[waiting->quota].size_mgpus[waiting->pool];

    vec_push(&waiting->steps, (struct use_change){0, 0, size_mgpus});
    for (size_t i = 0; i < changes->resize_count; i++) {
        const struct resize *resize = &changes->resizes[i];

        if (resize->quota != waiting->quota || resize->pool != waiting->pool)
            continue;
        vec_push(&waiting->steps,
                 (struct use_change){resize->at_s, 0, resize->size_mgpus - size_mgpus});
        size_mgpus = resize->size_mgpus;
    }
}

static int compare_steps(const void *left, const void *right)
{
    const struct use_change *a = left, *b = right;

    return (a->at_s > b->at_s) - (a->at_s < b->at_s);
}

static void compare_use_with_size(struct pool_wait *waiting)
{
    struct pool_cause *cause = waiting->cause;
    int64_t asked_mgpus = waiting->scenario->demands[cause->demand].mgpus;
    int64_t use_mgpus = 0, size_mgpus = 0;

    add_size_steps(waiting);
    qsort(waiting->steps.items, waiting->steps.count, sizeof *waiting->steps.items, compare_steps);
    for (size_t i = 0; i < waiting->steps.count; i++) {
        const struct use_change *step = &waiting->steps.items[i];
        int64_t length_s = waited_within_s(waiting, step->at_s,
                                           i + 1 < waiting->steps.count ? step[1].at_s : NEVER_S);

        use_mgpus += step->use_mgpus;
        size_mgpus += step->size_mgpus;
        cause->own_mgpus += (double)use_mgpus * (double)length_s;
        cause->size_mgpus += (double)size_mgpus * (double)length_s;
        cause->below_size_s += use_mgpus < size_mgpus ? length_s : 0;
        cause->had_room_s += use_mgpus + asked_mgpus <= size_mgpus ? length_s : 0;
    }
    cause->own_mgpus /= (double)cause->wait_s;
    cause->size_mgpus /= (double)cause->wait_s;
}

static struct overtakers count_overtakers(const struct story *story, const bool *has_overtaken)
{
    const struct scenario *scenario = story->record->scenario;
    const struct job_spec *own = scenario_spec(scenario, story->job);
    struct overtakers overtakers = {0};

    for (uint32_t job = story->job; job < story->record->job_count; job++) {
        if (!has_overtaken[job])
            continue;
        overtakers.count++;
        overtakers.in_own_quota += scenario_spec(scenario, job)->quota == own->quota;
        overtakers.of_higher_priority += scenario_spec(scenario, job)->priority > own->priority;
    }
    return overtakers;
}

struct cause cause_find(const struct story *story)
{
    const struct scenario *scenario = story->record->scenario;
    const struct job_spec *spec = scenario_spec(scenario, story->job);
    bool *has_overtaken = memory_zeroed(story->record->job_count, sizeof *has_overtaken);
    struct cause cause = {0};

    for (uint32_t demand = spec->first_demand; demand < spec_demand_end(spec); demand++) {
        struct pool_cause found = {.demand = demand};
        struct pool_wait waiting = {story,       scenario,
                                    spec->quota, scenario->demands[demand].pool,
                                    &found,      .has_overtaken = has_overtaken};

        read_stretches(&waiting);
        if (found.wait_s == 0)
            continue;
        found.scope = longest_scope(&waiting);
        find_holders(&waiting);
        compare_use_with_size(&waiting);
        vec_push(&cause.pools, found);
        free(waiting.spans.items);
        free(waiting.steps.items);
    }
    cause.overtakers = count_overtakers(story, has_overtaken);
    free(has_overtaken);
    return cause;
}

void cause_free(struct cause *cause)
{
    for (size_t i = 0; i < cause->pools.count; i++)
        free(cause->pools.items[i].reasons.items);
    free(cause->pools.items);
}
