/* waste_json.c - the waste analysis as JSON. */
#include "report/format/waste/waste_report.h"

#include "report/analysis/common/money.h"

static void put_holder(struct json_writer *json, const struct holder *holder)
{
    json_open_object(json, NULL);
    json_put_text(json, "name", holder->name);
    json_put_text(json, "class", class_names[holder->class]);
    json_put_names(json, "flags", holder->flags, holder_flag_names, HOLDER_FLAG_COUNT);
    json_put_time(json, "idle_since", holder->idle_since_s);
    for (size_t i = 0; i < HOLDER_FIGURE_COUNT; i++)
        json_put_number(json, holder_figure_names[i], holder_figure(holder, i));
    json_put_number(json, "measured_share", holder->measured_share);
    json_put_number(json, "held_now_gpus", mgpus_to_gpus(holder->now_mgpus));
    json_put_number(json, "exceeded_quota_gpus", holder->quota_gpus);
    json_close(json);
}

static void put_idle_jobs(struct json_writer *json, const struct idle_project *project)
{
    for (size_t i = 0; i < project->listed_count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "job", project->listed[i].name);
        json_put_text(json, "holder", project->name);
        json_put_number(json, "gpus", mgpus_to_gpus(project->listed[i].mgpus));
        json_close(json);
    }
}

static void put_idle_now(struct json_writer *json, const struct waste *waste)
{
    json_open_array(json, "idle_now");
    for (size_t i = 0; i < waste->idle_project_count; i++)
        put_idle_jobs(json, &waste->idle_projects[i]);
    json_close(json);
    json_open_array(json, "idle_now_sums");
    for (size_t i = 0; i < waste->idle_project_count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "holder", waste->idle_projects[i].name);
        json_put_unsigned(json, "jobs", waste->idle_projects[i].job_count);
        json_put_number(json, "gpus", mgpus_to_gpus(waste->idle_projects[i].mgpus));
        json_close(json);
    }
    json_close(json);
}

void waste_put_json(struct json_writer *json, const struct waste *waste)
{
    json_put_text(json, "scope", waste->is_metrics ? NULL : scope_names[waste->options.scope]);
    json_open_object(json, "window");
    json_put_time(json, "from", waste->window.from_s);
    json_put_time(json, "to", waste->window.to_s);
    json_put_integer(json, "samples", waste->sample_count);
    json_put_number(json, "step", waste->step_s);
    json_close(json);
    json_put_unsigned(json, "checked", waste->checked);
    json_put_unsigned(json, "holding", waste->holding);
    json_open_array(json, "unchecked");
    for (size_t i = 0; i < NAMED_UNCHECKED && waste->unchecked[i]; i++)
        json_put_text(json, NULL, waste->unchecked[i]);
    json_close(json);
    json_open_array(json, "holders");
    for (size_t i = 0; i < waste->checked; i++)
        put_holder(json, &waste->holders[i]);
    json_close(json);
    put_idle_now(json, waste);
    json_open_object(json, "total");
    json_put_number(json, "idle_gpus", waste->idle_gpus);
    json_put_number(json, "idle_gpu_hours", waste->idle_gpu_hours);
    json_put_number(json, "exact_idle_gpu_hours", waste->exact_idle_gpu_hours);
    json_put_number(json, "unmeasured_gpu_hours", waste->unmeasured_gpu_hours);
    json_put_number(json, "idle_kwh", waste->idle_kwh);
    json_put_number(json, "idle_cost", waste_idle_cost(waste));
    json_put_number(json, "idle_cost_per_year",
                    amount_per_year(waste_idle_cost(waste), waste->covered));
    json_close(json);
    json_put_text(json, "currency", waste->currency);
}
