/* The jobs that own one source, by name, namespace and time. */
#include <string.h>

#include "input/series/match/match.h"
#include "input/series/match/matcher.h"

/* When a source watched its GPU, even if it gives only the memory. */
static struct interval watched(const struct series_source *source)
{
    struct interval span = source->span;

    for (int channel = 0; channel < CHANNEL_COUNT && span.to_s <= span.from_s; channel++)
        span = track_span(&source->tracks[channel], 1);
    return span;
}

static uint32_t find_team(const struct matcher *matcher, const char *name)
{
    return *name ? intern_find_text(&matcher->teams, name) : NO_ID;
}

/* Run:ai names a project's namespace "runai-" and the project. */
uint32_t matcher_team_of(const struct matcher *matcher, const char *namespace)
{
    static const char *const prefixes[] = {"", "runai-", "team-"};
    uint32_t team = NO_ID;

    for (size_t i = 0; i < COUNT_OF(prefixes) && team == NO_ID; i++)
        if (strncmp(namespace, prefixes[i], strlen(prefixes[i])) == 0)
            team = find_team(matcher, namespace + strlen(prefixes[i]));
    return team;
}

/* A job with no namespace is taken to be in its team's, if the file has one of that name. */
static bool namespace_fits(const struct matcher *matcher, const struct job_identity *job,
                           uint32_t source)
{
    const char *namespace = matcher->set->sources[source].namespace;

    if (!*namespace)
        return true;
    if (*job->aliases.namespace)
        return strcmp(job->aliases.namespace, namespace) == 0;

    uint32_t team = find_team(matcher, job->team);
    if (team == NO_ID || matcher->source_teams[source] == team)
        return true;
    return matcher->source_teams[source] == NO_ID && !matcher->has_namespace[team];
}

/* Fill in `owners` from the jobs that have one name. If there are several, those that ran while the
 * source was measured own it. A single job owns it at any time if the label is its whole name. If
 * the name is only the beginning of the label, the times must be near too. */
static void find_owners(struct matcher *matcher, struct indexed_jobs named, uint32_t source,
                        bool is_whole_name)
{
    struct interval span = watched(&matcher->set->sources[source]);
    bool is_lone = named.end - named.first == 1;
    struct indexed_jobs near = is_lone ? named : indexed_jobs_near(named, span);

    for (const struct indexed_job *job = near.first; job < near.end; job++)
        if (((is_lone && is_whole_name) ||
             are_near(job->ran, span, is_lone ? MAX_ZONE_ERROR_S : 0)) &&
            namespace_fits(matcher, &matcher->jobs[job->job], source))
            vec_push(&matcher->owners, *job);
}

static bool are_of_one_team(const struct matcher *matcher)
{
    const struct job_identity *first = &matcher->jobs[matcher->owners.items[0].job];

    for (size_t i = 1; i < matcher->owners.count; i++) {
        const struct job_identity *job = &matcher->jobs[matcher->owners.items[i].job];

        if (strcmp(job->team, first->team) != 0 ||
            strcmp(job->aliases.namespace, first->aliases.namespace) != 0)
            return false;
    }
    return true;
}

/* Jobs of one name that ran at the same time cannot be told apart. Those with no known time are
 * taken for runs of the same job, if they belong to one team.
 */
static void link_owners(struct matcher *matcher, uint32_t source, link_list *links)
{
    const struct indexed_job *owners = matcher->owners.items;
    size_t count = matcher->owners.count;
    bool is_one_team = are_of_one_team(matcher);
    int64_t last_end_s = -NEVER_S;

    for (size_t i = 0; i < count; i++) {
        bool is_timed = owners[i].ran.to_s != NEVER_S;
        bool overlaps = owners[i].ran.from_s < last_end_s ||
                        (i + 1 < count && owners[i + 1].ran.from_s < owners[i].ran.to_s);

        last_end_s = max64(last_end_s, owners[i].ran.to_s);
        if (overlaps && (is_timed || !is_one_team))
            matcher->matches[owners[i].job].is_ambiguous = true;
        else if (matcher->matches[owners[i].job].source_count == 0)
            vec_push(links, (struct link){owners[i].job, source, is_timed && count > 1});
    }
}

/* A pod belongs to the job with the longest name that its own name was made from. */
void matcher_link_source(struct matcher *matcher, const struct way *way, uint32_t source,
                         link_list *links)
{
    const char *value = source_label(&matcher->set->sources[source], way->label->name);
    size_t length = strlen(value);

    matcher->owners.count = 0;
    while (length > 0 && matcher->owners.count == 0) {
        struct indexed_jobs named = job_index_find(&matcher->indexes[way->key], value, length);

        if (named.first)
            find_owners(matcher, named, source, value[length] == '\0');
        length = way->label->kind == LABEL_POD ? pod_name_shorten(value, length) : 0;
    }
    if (matcher->owners.count > 0)
        link_owners(matcher, source, links);
}
