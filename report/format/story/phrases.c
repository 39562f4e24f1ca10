/* The phrases from which the sentences of a story are built. */
#include "report/format/story/telling.h"

#include "base/zone.h"

#define DATED_FROM_S (2 * DAY_S)

struct word word_moment(const struct record *record, int64_t at_s)
{
    const struct scenario *scenario = record->scenario;

    if (record->end_s <= DATED_FROM_S)
        return word_exact_duration(at_s);
    return word_printf(
        "%s", date_format(scenario->zone, scenario->start_unix_s + at_s, DATE_SECOND).text);
}

void tell_demand(struct prose *prose, const struct scenario *scenario, uint32_t demand)
{
    const struct pool *pool = &scenario->pools[scenario->demands[demand].pool];
    struct host host = scenario->demands[demand].host;

    prose_add(prose, "%s", word_devices(pool, scenario->demands[demand].mgpus).text);
    if (scenario->pool_count > 1)
        prose_add(prose, " of pool %s", pool->name);
    if (host.microcpus > 0)
        prose_add(prose, " with %s", word_cpus(host.microcpus).text);
    if (host.memory_bytes > 0)
        prose_add(prose, " %s %s of memory", host.microcpus > 0 ? "and" : "with",
                  word_bytes(host.memory_bytes).text);
}

void tell_priority(struct prose *prose, const struct job_spec *spec)
{
    if (spec->partition)
        prose_add(prose, "partition %s, ", spec->partition);
    if (spec->qos)
        prose_add(prose, "QOS %s, ", spec->qos);
    prose_add(prose, "priority %d", spec->priority);
}

void tell_job(struct prose *prose, const struct scenario *scenario, uint32_t job)
{
    const struct job_spec *spec = scenario_spec(scenario, job);

    prose_add(prose, "%s (quota %s, ", scenario_job_name(scenario, job),
              scenario->quotas[spec->quota].name);
    tell_priority(prose, spec);
    prose_add(prose, ")");
}

/* Each follows the name of the rule that came nearest to taking the job. */
static const char *const fate_phrases[] = {
    [FATE_PREEMPTOR_PRIORITY] = "is not for the preemptor's priority",
    [FATE_VICTIM_PRIORITY] = "does not take its priority",
    [FATE_MODULE] = "does not take its module",
    [FATE_NOT_LOWER] = "takes only lower priorities",
    [FATE_EXEMPT] = "takes an exempt job only for a higher priority",
    [FATE_LOOP_LIMIT] = "is held to lower priorities by the limit on loops",
    [FATE_NO_CLAIM] = "needs the preemptor's branch to be under its size",
    [FATE_NOT_OVER] = "takes only from a branch that is still over its size",
    [FATE_NOT_PREEMPTIBLE] = "reaches it, but it is not preemptible",
    [FATE_IN_HANDOVER] = "reaches it, but it is already leaving",
    [FATE_MIN_RUNTIME] = "reaches it, but min_runtime protects it",
    [FATE_NOT_OFFERED] = "could take it, but the preemptor does not get to look",
    [FATE_NOT_ENOUGH] = "could take it, but that would not make room",
    [FATE_NOT_REACHED] = "could take it, but others go first",
    [FATE_SPARED] = "could take it, but the other victims are enough",
    [FATE_EVICTED] = "evicts it",
};

void tell_fate(struct prose *prose, const struct story *story, const struct story_candidate *told)
{
    const struct appraisal *candidate = &told->candidate;

    if (candidate->fate == FATE_NO_RULE)
        prose_add(prose, "no rule reaches its quota");
    else
        prose_add(prose, "%s %s", story->record->scenario->rule_names[candidate->rule],
                  candidate->fate == FATE_CONDITION ? candidate->condition
                                                    : fate_phrases[candidate->fate]);
    if (candidate->fate == FATE_MIN_RUNTIME)
        prose_add(prose, " until %s", word_moment(story->record, candidate->until_s).text);
}
