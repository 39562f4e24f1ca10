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
