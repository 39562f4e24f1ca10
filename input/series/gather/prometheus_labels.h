/* prometheus_labels.h - what the labels of a Prometheus series say about whose GPU it watches.
 *
 * A result is {"metric": {labels}, "values": [[time, value]]}, and `results` is a list of them.
 */
#ifndef INPUT_SERIES_GATHER_PROMETHEUS_LABELS_H
#define INPUT_SERIES_GATHER_PROMETHEUS_LABELS_H

#include <jansson.h>

#include "input/series/gather/gather.h"

/* The value of a label, or "". */
const char *result_label(const json_t *result, const char *label);

/* Does any result have this label with this value, or with any value if that is NULL? */
bool results_have(const json_t *results, const char *label, const char *value);

/* The source that has a result's labels, as gather_source gives it. All metrics share it. */
struct series_source *result_source(struct gather *gather, const json_t *result);

/* Fill in the gather's `naming_labels`. */
bool results_choose_labels(struct gather *gather, const json_t *results, struct error *error);

#endif
