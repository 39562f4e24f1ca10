/* What each service with replicas wants, and warnings of those that can never have it. */
#include "cli/check/findings.h"
#include "report/format/service/service_report.h"

/* The most GPUs of a pool that the quotas on a path allow. Sizes that change are not followed. */
static int64_t allowed_mgpus(const struct scenario *scenario, const struct job_spec *spec,
                             uint32_t pool)
{
    int64_t mgpus = scenario->pools[pool].mgpus;

    if (spec->spot != SPOT_NEVER || scenario->changes.resize_count > 0)
        return mgpus;
    for (uint32_t id = spec->quota; id != NO_ID; id = scenario->quotas[id].parent) {
        const struct quota *quota = &scenario->quotas[id];

        mgpus = min64(mgpus, quota->size_mgpus[pool] + quota->borrow_mgpus[pool]);
    }
    return mgpus;
}

/* A service with room for no replica gets the warning about jobs that can never start instead. */
static void warn_if_too_large(struct check_findings *findings, uint32_t service)
{
    const struct scenario *scenario = findings->scenario;
    const struct job_spec *spec = &scenario->specs[scenario->table.services[service].spec];
    uint32_t most = findings->services->items[service].most;
    struct finding finding = {.kind = "cannot_scale"};
    int64_t room = 0;

    for (uint32_t i = spec->first_demand; i < spec_demand_end(spec); i++)
        room +=
            allowed_mgpus(scenario, spec, scenario->demands[i].pool) / scenario->demands[i].mgpus;
    if (room == 0 || room >= most)
        return;
    prose_add(&finding.text,
              "service %s wants up to %s, and the sizes of quota %s and its pools leave room for "
              "%s; lower what it wants, or raise `gpus` or `borrow`",
              service_name(scenario, service), word_counted(most, "replica").text,
              scenario->quotas[spec->quota].name, word_count((double)room).text);
    vec_push(&finding.quotas, spec->quota);
    vec_push(&findings->warnings, finding);
}

void findings_on_services(struct check_findings *findings)
{
    findings->services = service_results_create(findings->scenario, NULL, ALL_TIME);
    for (uint32_t service = 0; service < findings->scenario->table.service_count; service++)
        warn_if_too_large(findings, service);
}

static void add_row(struct grid *grid, const struct check_findings *findings, uint32_t id)
{
    const struct scenario *scenario = findings->scenario;
    const struct service *service = &scenario->table.services[id];
    const struct job_spec *spec = &scenario->specs[service->spec];
    const struct service_result *result = &findings->services->items[id];
    struct prose rule = {0};

    say_scaling_rule(&rule, &service->rule);
    if (service->capped_s > 0)
        prose_add(&rule, "; it needs more than `max` for %s",
                  word_duration((double)service->capped_s).text);
    grid_text(grid, service_name(scenario, id));
    grid_text(grid, scenario->quotas[spec->quota].name);
    grid_text(grid, word_gpus(scenario->demands[spec->first_demand].mgpus).text);
    grid_text(grid, word_replica_range(result).text);
    grid_text(grid, word_amount(replica_hours(result->time.wanted_s)).text);
    grid_text(grid, rule.text);
    prose_clear(&rule);
}

size_t findings_print_services(const struct check_findings *findings,
                               const struct terminal *terminal, size_t max_rows)
{
    uint32_t count = findings->scenario->table.service_count;
    struct grid grid = {.indent = 2};

    if (count == 0)
        return 0;
    terminal_newline(terminal);
    grid_column(&grid, ALIGN_NAME, "service");
    grid_column(&grid, ALIGN_NAME, "quota");
    grid_column(&grid, ALIGN_RIGHT, "GPUs each");
    grid_column(&grid, ALIGN_RIGHT, "replicas");
    grid_column(&grid, ALIGN_RIGHT, "replica-hours");
    grid_column(&grid, ALIGN_WRAP, "follows");
    for (uint32_t id = 0; id < count && id < max_rows; id++)
        add_row(&grid, findings, id);
    grid_print(&grid, terminal);
    return count;
}

void findings_put_services(const struct check_findings *findings, struct json_writer *json)
{
    json_open_array(json, "services");
    for (uint32_t id = 0; id < findings->scenario->table.service_count; id++) {
        json_open_object(json, NULL);
        service_put_demand(json, findings->services, id);
        json_close(json);
    }
    json_close(json);
}
