#include "report/format/run/provenance_report.h"
#include "report/format/study/study_report.h"
#include "report/format/study/study_words.h"

static void put_points(struct json_writer *json, const char *key, const struct sweep *sweep,
                       bool with_problems)
{
    json_open_array(json, key);
    for (size_t i = 0; i < sweep->point_count; i++) {
        const struct sweep_point *point = &sweep->points[i];

        if ((point->problem != NULL) != with_problems)
            continue;
        json_open_object(json, NULL);
        candidate_put_json(json, &point->candidate);
        if (point->problem) {
            json_put_text(json, "error", point->problem);
        } else {
            json_put_integer(json, "seeds", point->candidate.figures.seed_count);
            json_put_bool(json, "unbeaten", point->is_unbeaten);
            estimate_put_json(json, &point->candidate.figures);
        }
        json_close(json);
    }
    json_close(json);
}

void sweep_put_json(struct json_writer *json, const struct sweep *sweep)
{
    struct prose verdict = {0};

    sweep_add_verdict(&verdict, sweep);
    json_put_text(json, "name", sweep->design.name);
    json_put_prose(json, "verdict", &verdict);
    json_put_text(json, "by", grouping_names[sweep->design.grouping]);
    json_put_integer(json, "seeds", sweep->design.seed_count);
    json_put_unsigned(json, "runs", sweep->run_count);
    json_put_bool(json, "complete", sweep->done_count == sweep->run_count);
    put_points(json, "results", sweep, false);
    put_points(json, "invalid", sweep, true);
    study_provenance_put_json(json, &sweep->provenance);
}
