#include "study/calibrate/clues.h"

#include "base/heap.h"

/* Within one second, in this order. */
enum moment_kind { ENDS, STARTS, ARRIVES, MOMENT_KINDS };

enum { LONG_WAIT_S = 5 * MINUTE_S, LEAST_STARTS_FOR_INTERVAL = 12 };

struct use_now {
    int64_t mgpus, jobs;
    struct heap levels; /* the use after each start of a job that had waited */
};

struct log_reader {
    const struct scenario *scenario;
    struct clues *clues;
    VEC(struct use_now) now; /* by clue */
    VEC(uint32_t) held;      /* the clues that the job in hand counts in */
};

static int64_t start_of(const struct scenario *scenario, uint32_t job)
{
    return scenario_job(scenario, job)->submit_s + job_recorded_wait_s(scenario, job);
}

static const struct demand *demand_of(const struct scenario *scenario, uint32_t job)
{
    return &scenario->demands[scenario_spec(scenario, job)->first_demand];
}

static struct heap list_moments(const struct scenario *scenario, uint32_t job_count)
{
    struct heap moments = {0};

    for (uint32_t id = 0; id < job_count; id++) {
        if (!job_has_recorded_start(scenario, id) || scenario_spec(scenario, id)->demand_count == 0)
            continue;

        const struct job *job = scenario_job(scenario, id);
        int64_t start_s = start_of(scenario, id);
        heap_push(&moments, start_s * MOMENT_KINDS + STARTS, id);
        heap_push(&moments, (start_s + job->duration_s) * MOMENT_KINDS + ENDS, id);
        if (start_s > job->submit_s)
            heap_push(&moments, job->submit_s * MOMENT_KINDS + ARRIVES, id);
    }
    return moments;
}

static void add_held_use(struct log_reader *reader, uint32_t quota, uint32_t pool, uint32_t user)
{
    const uint32_t key[] = {quota, pool, user};
    uint32_t id = intern_add(&reader->clues->keys, key, sizeof key);

    if (id == reader->clues->uses.count) {
        vec_push(&reader->clues->uses, (struct use_clue){quota, pool, .user = user});
        vec_push(&reader->now, (struct use_now){0});
    }
    vec_push(&reader->held, id);
}

static void find_holders(struct log_reader *reader, uint32_t job)
{
    const struct scenario *scenario = reader->scenario;
    uint32_t user = scenario_job(scenario, job)->user;

    reader->held.count = 0;
    for (uint32_t quota = scenario_spec(scenario, job)->quota; quota != NO_ID;
         quota = scenario->quotas[quota].parent) {
        add_held_use(reader, quota, demand_of(scenario, job)->pool, NO_ID);
        if (user != NO_ID)
            add_held_use(reader, quota, NO_ID, user);
    }
}

static void count_use(struct log_reader *reader, uint32_t job, int64_t sign, bool is_first_pass)
{
    int64_t wait_s = job_recorded_wait_s(reader->scenario, job);

    for (size_t i = 0; i < reader->held.count; i++) {
        struct use_clue *clue = &reader->clues->uses.items[reader->held.items[i]];
        struct use_now *now = &reader->now.items[reader->held.items[i]];

        now->mgpus += sign * demand_of(reader->scenario, job)->mgpus;
        now->jobs += sign;
        if (!is_first_pass || sign < 0)
            continue;
        clue->peak_mgpus = max64(clue->peak_mgpus, now->mgpus);
        clue->peak_jobs = max64(clue->peak_jobs, now->jobs);
        clue->waited_s += wait_s;
        if (wait_s >= LONG_WAIT_S)
            heap_push(&now->levels, now->mgpus, job);
    }
}

static bool would_pass_peak(const struct log_reader *reader, uint32_t id, uint32_t job)
{
    const struct use_clue *clue = &reader->clues->uses.items[id];
    const struct use_now *now = &reader->now.items[id];

    return now->mgpus + demand_of(reader->scenario, job)->mgpus > clue->peak_mgpus ||
           (clue->user != NO_ID && now->jobs == clue->peak_jobs);
}

static void count_capped(struct log_reader *reader, uint32_t job)
{
    struct use_clue *uses = reader->clues->uses.items;
    uint32_t full_quotas = 0;

    for (size_t i = 0; i < reader->held.count; i++)
        full_quotas += uses[reader->held.items[i]].user == NO_ID &&
                       would_pass_peak(reader, reader->held.items[i], job);
    for (size_t i = 0; i < reader->held.count; i++) {
        struct use_clue *clue = &uses[reader->held.items[i]];

        clue->capped_count += would_pass_peak(reader, reader->held.items[i], job) &&
                              full_quotas == (clue->user == NO_ID);
    }
}

/* The first pass finds the peaks, and the second the jobs that they may have held back. */
static void replay_log(struct log_reader *reader, uint32_t job_count, bool is_first_pass)
{
    struct heap moments = list_moments(reader->scenario, job_count);

    while (moments.count > 0) {
        struct heap_item moment = heap_pop(&moments);
        uint32_t job = (uint32_t)moment.value;

        find_holders(reader, job);
        if (moment.key % MOMENT_KINDS != ARRIVES)
            count_use(reader, job, moment.key % MOMENT_KINDS == STARTS ? 1 : -1, is_first_pass);
        else if (!is_first_pass)
            count_capped(reader, job);
    }
    free(moments.items);
}

static void read_levels(struct use_clue *clue, struct heap *levels)
{
    for (size_t count = levels->count, rank = 0; rank < count; rank++) {
        int64_t mgpus = heap_pop(levels).key;

        clue->usual_mgpus = rank <= count / 2 ? mgpus : clue->usual_mgpus;
        clue->high_mgpus = rank <= count * 9 / 10 ? mgpus : clue->high_mgpus;
    }
    free(levels->items);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* Only jobs that waited show the interval, since submits may be rounded too. */
static void read_interval(struct clues *clues, const struct scenario *scenario, uint32_t job_count)
{
    int64_t first_s = 0, divisor_s = 0, count = 0;

    for (uint32_t job = 0; job < job_count; job++) {
        if (!job_has_recorded_start(scenario, job) || job_recorded_wait_s(scenario, job) == 0)
            continue;
        if (count++ == 0)
            first_s = start_of(scenario, job);
        divisor_s = common_divisor(divisor_s, llabs(start_of(scenario, job) - first_s));
    }
    clues->interval_s = count >= LEAST_STARTS_FOR_INTERVAL ? max64(divisor_s, 1) : 1;
    clues->pass_unix_s = scenario->start_unix_s + first_s -
                         divide_up(first_s, clues->interval_s) * clues->interval_s;
}

static int64_t resolution_of(const struct scenario *scenario, uint32_t job_count)
{
    int64_t resolution_s = MINUTE_S;

    for (uint32_t job = 0; job < job_count; job++) {
        resolution_s = common_divisor(resolution_s, scenario_job(scenario, job)->submit_s -
                                                        scenario_job(scenario, 0)->submit_s);
        if (job_has_recorded_start(scenario, job))
            resolution_s = common_divisor(resolution_s, job_recorded_wait_s(scenario, job));
    }
    return resolution_s;
}

struct clues clues_read(const struct scenario *scenario, uint32_t job_count)
{
    struct clues clues = {.resolution_s = resolution_of(scenario, job_count)};
    struct log_reader reader = {scenario, .clues = &clues};

    vec_reserve(&clues.uses, 1);
    vec_reserve(&reader.now, 1);
    replay_log(&reader, job_count, true);
    replay_log(&reader, job_count, false);
    for (size_t i = 0; i < clues.uses.count; i++)
        read_levels(&clues.uses.items[i], &reader.now.items[i].levels);
    read_interval(&clues, scenario, job_count);
    free(reader.now.items);
    free(reader.held.items);
    return clues;
}

void clues_free(struct clues *clues)
{
    free(clues->uses.items);
    intern_free(&clues->keys);
}

const struct use_clue *clues_of_quota(const struct clues *clues, uint32_t quota, uint32_t pool)
{
    const uint32_t key[] = {quota, pool, NO_ID};
    uint32_t id = intern_find(&clues->keys, key, sizeof key);

    return id == NO_ID ? NULL : &clues->uses.items[id];
}

/* One job alone may have been held by its user, so a gap needs two that wait. */
gap_list gaps_find(const struct scenario *scenario, int64_t least_s)
{
    struct heap moments = list_moments(scenario, scenario->table.count);
    int64_t running = 0, waiting = 0, last_start_s = -1, empty_s = 0, queued_s = 0;
    gap_list gaps = {0};

    while (moments.count > 0) {
        struct heap_item moment = heap_pop(&moments);
        int64_t now_s = moment.key / MOMENT_KINDS, kind = moment.key % MOMENT_KINDS;

        if (kind == ENDS && --running == 0)
            empty_s = now_s;
        if (kind == ARRIVES && ++waiting == 2)
            queued_s = now_s;
        if (kind != STARTS)
            continue;
        if (running++ == 0 && waiting >= 2 && now_s - max64(empty_s, queued_s) >= least_s)
            vec_push(&gaps, (struct gap){last_start_s, empty_s, now_s});
        waiting -= job_recorded_wait_s(scenario, (uint32_t)moment.value) > 0;
        last_start_s = now_s;
    }
    free(moments.items);
    return gaps;
}
