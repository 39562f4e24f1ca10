#include "report/format/run/provenance_report.h"
#include "report/format/study/study_report.h"
#include "report/format/study/study_words.h"

static void put_change(struct json_writer *json, const struct comparison_report *comparison,
                       const struct compared *compared)
{
    struct prose verdict = {0};

    comparison_add_verdict(&verdict, comparison, compared);
    json_put_prose(json, "verdict", &verdict);
    json_put_bool(json, "same_jobs", compared->has_same_jobs);
    json_open_object(json, "change");
    json_put_number(json, "mean_wait_without_eviction",
                    compared->wait_change_without_eviction_s.value);
    json_put_number(json, "mean_wait_by_eviction", compared->wait_change_by_eviction_s.value);
    json_put_number(json, "late_handbacks", compared->late_handbacks_change.value);
    estimate_put_json(json, &compared->change);
    json_close(json);
}

void comparison_put_case_json(struct json_writer *json, const struct comparison_report *comparison,
                              size_t place)
{
    candidate_put_json(json, &comparison->cases[place].candidate);
    estimate_put_json(json, &comparison->cases[place].candidate.figures);
    if (place > 0)
        put_change(json, comparison, &comparison->cases[place]);
}

void comparison_put_json(struct json_writer *json, const struct comparison_report *comparison)
{
    struct prose choice = {0};

    comparison_add_choice(&choice, comparison);
    json_put_text(json, "name", comparison->name);
    json_put_prose(json, "verdict", &choice);
    json_put_text(json, "by", grouping_names[comparison->grouping]);
    json_put_integer(json, "seeds", comparison->seed_count);
    json_open_array(json, "results");
    for (size_t i = 0; i < comparison->case_count; i++) {
        json_open_object(json, NULL);
        comparison_put_case_json(json, comparison, i);
        json_put_unsigned(json, "rank", comparison->cases[i].rank);
        json_close(json);
    }
    json_close(json);
    study_provenance_put_json(json, &comparison->provenance);
}
