#include "input/series/match/match.h"

#include <string.h>

#include "input/series/match/matcher.h"

bool match_can_compare(const struct series_set *set, const struct job_identity *job,
                       bool is_aligned)
{
    return job->recorded.from_s != NO_TIME_S && job->is_dated == set->is_dated &&
           (set->is_dated || is_aligned);
}

bool match_is_near(const struct series_set *set, const struct match *match,
                   const struct job_identity *job, int64_t margin_s)
{
    for (uint32_t i = 0; i < match->source_count; i++) {
        const struct series_source *source = &set->sources[match->sources[i]];

        if (source_has_readings(source) && are_near(source->span, job->recorded, margin_s))
            return true;
    }
    return false;
}

static int compare_links(const void *left, const void *right)
{
    const struct link *a = left, *b = right;

    if (a->job != b->job)
        return a->job < b->job ? -1 : 1;
    return (a->source > b->source) - (a->source < b->source);
}

/* Are one job's links of any use? A job runs in one namespace, so pods in two are not all its own.
 */
static bool are_usable(struct matcher *matcher, const struct link *links, size_t count)
{
    const char *namespace = "";
    bool has_readings = false;

    for (size_t i = 0; i < count; i++) {
        const struct series_source *source = &matcher->set->sources[links[i].source];

        if (*namespace && *source->namespace && strcmp(namespace, source->namespace) != 0) {
            matcher->matches[links->job].is_ambiguous = true;
            return false;
        }
        namespace = *source->namespace ? source->namespace : namespace;
        has_readings |= source_has_readings(source);
    }
    return has_readings;
}

static size_t count_of_job(const link_list *links, size_t first)
{
    size_t end = first;

    while (end < links->count && links->items[end].job == links->items[first].job)
        end++;
    return end - first;
}

/* Find the links that a way would add, sorted by job. Returns the GPU time of their jobs. */
static gpu_time try_way(struct matcher *matcher, const struct way *way, link_list *links)
{
    gpu_time matched = 0;
    size_t kept = 0;

    links->count = 0;
    for (uint32_t source = 0; source < matcher->set->source_count; source++)
        if (!matcher->is_taken[source] &&
            (!matcher->decided_by[source] || matcher->decided_by[source] == way->label))
            matcher_link_source(matcher, way, source, links);
    if (links->count > 0)
        qsort(links->items, links->count, sizeof *links->items, compare_links);
    for (size_t first = 0, count; first < links->count; first += count) {
        count = count_of_job(links, first);
        if (are_usable(matcher, &links->items[first], count)) {
            matched += matcher->jobs[links->items[first].job].size;
            memmove(&links->items[kept], &links->items[first], count * sizeof *links->items);
            kept += count;
        }
    }
    links->count = kept;
    return matched;
}

/* Record the links of a way. Every source that has this label is then matched only by this label.
 */
static void take_way(struct matcher *matcher, const struct way *way, const link_list *links)
{
    static const char *const key_words[KEY_COUNT] = {"", [1 + ALIAS_ID] = " and the job's id",
                                                     [1 + ALIAS_NAME] = " and the job's other name",
                                                     [1 + ALIAS_POD] = " and the job's pod"};
    const char *words =
        arena_printf(matcher->arena, "by %.100s%s", way->label->name, key_words[way->key]);
    uint32_t *sources = arena_alloc(matcher->arena, links->count, sizeof *sources);

    for (size_t i = 0; i < links->count; i++) {
        struct match *match = &matcher->matches[links->items[i].job];

        sources[i] = links->items[i].source;
        matcher->is_taken[sources[i]] = true;
        if (match->source_count++ == 0)
            match->sources = &sources[i];
        match->way = words;
        match->is_shared |= links->items[i].is_shared;
    }
    for (uint32_t source = 0; source < matcher->set->source_count; source++)
        if (!matcher->decided_by[source] &&
            *source_label(&matcher->set->sources[source], way->label->name))
            matcher->decided_by[source] = way->label;
}

/* Take the way that matches the most GPU time, and then the best for what is left, and so on. */
static bool take_best_ways(struct matcher *matcher)
{
    size_t count = (size_t)matcher->set->label_count * KEY_COUNT, taken = 0;
    struct way *ways = memory_zeroed(count, sizeof *ways);
    link_list links = {0};

    for (size_t i = 0; i < count; i++)
        ways[i] = (struct way){&matcher->set->labels[i / KEY_COUNT], (int)(i % KEY_COUNT),
                               matcher->indexes[i % KEY_COUNT].jobs.count == 0};
    for (;; taken++) {
        struct way *best = NULL;
        gpu_time most = 0;

        for (struct way *way = ways; way < ways + count; way++) {
            gpu_time matched = way->is_spent ? 0 : try_way(matcher, way, &links);

            way->is_spent = matched == 0;
            best = matched > most ? way : best;
            most = matched > most ? matched : most;
        }
        if (!best)
            break;
        try_way(matcher, best, &links);
        take_way(matcher, best, &links);
        best->is_spent = true;
    }
    free(links.items);
    free(ways);
    return taken > 0;
}

static void index_jobs(struct matcher *matcher)
{
    for (uint32_t id = 0; id < matcher->job_count; id++) {
        const struct job_identity *job = &matcher->jobs[id];
        struct interval ran = match_can_compare(matcher->set, job, matcher->is_aligned)
                                  ? job->recorded
                                  : (struct interval){-NEVER_S, NEVER_S};

        job_index_add(&matcher->indexes[0], job->name, id, ran);
        for (int alias = 0; alias < ALIAS_COUNT; alias++)
            job_index_add(&matcher->indexes[1 + alias], job->aliases.names[alias], id, ran);
        intern_add_text(&matcher->teams, job->team);
    }
    for (int key = 0; key < KEY_COUNT; key++)
        job_index_seal(&matcher->indexes[key]);
}

/* Returns whether any job was found. */
static bool match_by_labels(struct matcher *matcher)
{
    uint32_t count = matcher->set->source_count;
    struct arena scratch = {0};

    index_jobs(matcher);
    matcher->has_namespace = arena_alloc(&scratch, matcher->teams.keys.count, sizeof(bool));
    matcher->source_teams = arena_alloc(&scratch, count, sizeof(uint32_t));
    matcher->is_taken = arena_alloc(&scratch, count, sizeof(bool));
    matcher->decided_by =
        (const struct naming_label **)arena_alloc(&scratch, count, sizeof(struct naming_label *));
    for (uint32_t source = 0; source < count; source++) {
        uint32_t team = matcher_team_of(matcher, matcher->set->sources[source].namespace);

        matcher->source_teams[source] = team;
        if (team != NO_ID)
            matcher->has_namespace[team] = true;
    }
    bool is_any_found = take_best_ways(matcher);

    for (int key = 0; key < KEY_COUNT; key++)
        job_index_free(&matcher->indexes[key]);
    intern_free(&matcher->teams);
    free(matcher->owners.items);
    arena_free(&scratch);
    return is_any_found;
}

const struct match *match_jobs(const struct series_set *set, const struct job_identities *list,
                               bool is_aligned, struct arena *arena)
{
    size_t count = list->jobs.count;
    struct match *matches = arena_alloc(arena, count, sizeof *matches);
    struct matcher matcher = {set,        list->jobs.items,   count,
                              is_aligned, .matches = matches, .arena = arena};
    bool names_a_job = set->label_count > 0 && match_by_labels(&matcher);

    for (size_t i = 0; i < count; i++) {
        names_a_job |= matches[i].is_ambiguous;
        matches[i].is_ambiguous &= matches[i].source_count == 0;
    }
    if (names_a_job || set->count != 1 || set->series->kind != LABEL_OTHER)
        return matches;
    for (size_t i = 0; i < count; i++)
        matches[i] =
            (struct match){set->series->sources, set->series->source_count,
                           "as the file's one series, which names no job", .is_for_all = true};
    return matches;
}
