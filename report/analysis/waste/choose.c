/* choose.c - the window of an analysis, and the holders that it checks. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "base/zone.h"
#include "report/analysis/common/own_jobs.h"
#include "report/analysis/waste/holders.h"

static struct date_text time_text(const struct waste *waste, int64_t at_s)
{
    struct date_text time;

    if (waste->is_dated)
        return date_format(waste->zone, waste->start_unix_s + at_s, DATE_SECOND);
    snprintf(time.text, sizeof time.text, "second %" PRId64, at_s);
    return time;
}

struct waste *waste_open(const struct waste *blank, struct interval usual, struct interval whole,
                         struct error *error)
{
    const struct waste_options *options = &blank->options;
    bool is_usual = options->from_s == NO_TIME_S && options->to_s == NO_TIME_S && !options->last_s;
    struct interval window = is_usual ? usual : whole;

    if (options->to_s != NO_TIME_S)
        window.to_s = options->to_s;
    if (options->from_s != NO_TIME_S)
        window.from_s = options->from_s;
    if (options->last_s)
        window.from_s = window.to_s - options->last_s;
    if (!is_usual && window.from_s >= window.to_s) {
        error_write(error, ERROR_INPUT, (struct place){0},
                    "the window from %s to %s is empty; give a --from before --to (the data runs "
                    "from %s to %s)",
                    time_text(blank, window.from_s).text, time_text(blank, window.to_s).text,
                    time_text(blank, whole.from_s).text, time_text(blank, whole.to_s).text);
        return NULL;
    }

    struct waste *waste = memory_zeroed(1, sizeof *waste);
    *waste = *blank;
    waste->window = window;
    waste->covered = (struct interval){max64(window.from_s, whole.from_s),
                                       min64(window.to_s, max64(whole.to_s, usual.to_s))};
    waste->idle_kwh = NAN;
    waste->currency = options->currency;
    waste->idle_cost = isnan(options->price) ? NAN : 0;
    return waste;
}

static bool is_holding(const struct waste_options *options, struct holder_candidate candidate)
{
    return options->held_now ? candidate.now_mgpus > 0 : candidate.has_held;
}

static bool is_wanted(const struct waste_options *options, struct holder_candidate candidate)
{
    if (options->holder)
        return candidate.name && strcmp(candidate.name, options->holder) == 0;
    return is_holding(options, candidate);
}

static bool refuse_holder(const struct waste *waste, const struct holder_list *list,
                          struct error *error)
{
    struct suggestion suggestion = {.typed = waste->options.holder};

    for (uint32_t id = 0; id < list->count; id++) {
        const char *name = list->candidate(list->context, id).name;

        if (name)
            suggestion_offer(&suggestion, name);
    }
    error_write(error, ERROR_INPUT, (struct place){0}, "--holder: no %s is named \"%s\"",
                waste->is_metrics ? "holder" : scope_names[waste->options.scope], suggestion.typed);
    if (suggestion.best)
        error_append(error, "; did you mean \"%s\"?", suggestion.best);
    else
        error_append(error, "; leave --holder out to see the names%s",
                     waste->is_metrics ? "" : ", or give another --scope");
    return false;
}

static int compare_held_now(const void *left, const void *right)
{
    const struct holder *a = left;
    const struct holder *b = right;

    if (a->now_mgpus != b->now_mgpus)
        return a->now_mgpus > b->now_mgpus ? -1 : 1;

    return holders_compare_names(a, b);
}

static void keep_largest(struct waste *waste, size_t count)
{
    size_t left_out = waste->checked - count;

    holders_sort(waste, count + NAMED_UNCHECKED, compare_held_now);
    for (size_t i = 0; left_out <= NAMED_UNCHECKED && i < left_out; i++) {
        waste->unchecked[i] = waste->holders[count + i].name;
        waste->unchecked_labels[i] = waste->holders[count + i].label;
    }
    waste->checked = count;
}

bool holders_choose(struct waste *waste, const struct holder_list *list, struct error *error)
{
    const struct waste_options *options = &waste->options;
    VEC(struct holder) holders = {0};

    /* Memory that is never written costs nothing, and a growing array would copy a holder for each
     * job. */
    vec_reserve(&holders, list->count);

    for (uint32_t id = 0; id < list->count; id++) {
        struct holder_candidate candidate = list->candidate(list->context, id);

        waste->holding += is_holding(options, candidate);
        if (is_wanted(options, candidate))
            vec_push(&holders,
                     (struct holder){.name = candidate.name,
                                     .label = own_jobs_label(candidate.name, candidate.is_parent,
                                                             &waste->arena),
                                     .id = id,
                                     .has_held = candidate.has_held,
                                     .now_mgpus = candidate.now_mgpus});
    }
    waste->holders = holders.items;
    waste->checked = holders.count;
    if (options->holder)
        return holders.count > 0 || refuse_holder(waste, list, error);
    if (options->max_entities && holders.count > options->max_entities)
        keep_largest(waste, options->max_entities);
    return true;
}
