#include "report/format/waste/waste_words.h"

#include <math.h>
#include <string.h>

#include "base/zone.h"
#include "report/analysis/common/money.h"

enum { NAMED_IN_A_SENTENCE = 5, NAMED_BY_SAMPLES = 20 };

struct word word_sampled_hours(double gpu_hours)
{
    return word_printf("%s%s", isnan(gpu_hours) ? "" : "≈", word_count(gpu_hours).text);
}

bool hours_disagree(double sampled, double exact)
{
    /* The margin keeps a difference of exactly 10% from depending on rounding. */
    return fabs(sampled - exact) > (0.1 + 1e-12) * exact;
}

static struct word time_of(const struct waste *waste, int64_t at_s)
{
    if (!waste->is_dated)
        return word_exact_duration(at_s);
    return word_printf("%s", date_format(waste->zone, waste->start_unix_s + at_s,
                                         waste->step_s < MINUTE_S ? DATE_SECOND : DATE_MINUTE)
                                 .text);
}

static struct word idle_since_of(const struct waste *waste, const struct holder *holder)
{
    return word_printf("idle %ssince %s", holder->tail_has_gaps ? "in every sample seen " : "",
                       time_of(waste, holder->idle_since_s).text);
}

static bool is_stalled(const struct holder *holder)
{
    return set_has(holder->flags, HOLDER_IDLE_SINCE) && holder->now_mgpus > 0;
}

static void say_stalled(struct prose *prose, const struct waste *waste,
                        const struct holder *const *stalled, size_t count)
{
    prose_say(prose, "%s still holds %s GPUs, %s", stalled[0]->label,
              word_fixed(mgpus_to_gpus(stalled[0]->now_mgpus), 1).text,
              idle_since_of(waste, stalled[0]).text);
    for (size_t i = 1; i < count; i++)
        prose_add(prose, "%s%s", i == 1 ? "; " : list_joint(i - 1, count - 1), stalled[i]->label);
    prose_add(prose, count > 1 ? " went idle too." : ".");
}

static void add_idle_hours(struct prose *prose, const struct holder *holder)
{
    struct word exact = word_amount(holder->exact_idle_gpu_hours);

    if (holder->sample_count == 0) {
        prose_add(prose, "%s had %s idle GPU-hours between the samples", holder->label, exact.text);
        return;
    }
    prose_add(prose, "%s held %s GPUs at %s, which is %s idle GPUs", holder->label,
              word_fixed(holder->held_gpus, 1).text, word_percent(holder->avg_utilization).text,
              word_fixed(holder->idle_gpus, 1).text);
    if (!isnan(holder->idle_gpu_hours))
        prose_add(prose, " and %s GPU-hours", word_sampled_hours(holder->idle_gpu_hours).text);
    if (hours_disagree(holder->idle_gpu_hours, holder->exact_idle_gpu_hours))
        prose_add(prose, " (exactly %s)", exact.text);
}

/* A large holder that is well utilized can have more idle hours than any that is under-used. */
static void say_most_idle(struct prose *prose, const struct holder *most,
                          const struct holder *under_used)
{
    prose_say(prose, "Biggest waste: ");
    add_idle_hours(prose, most);
    if (set_has(most->flags, HOLDER_BURSTY))
        prose_add(prose, "; it is bursty, not idle");
    else if (most->class == CLASS_WELL_UTILIZED)
        prose_add(prose, ", though it is well utilized");
    prose_add(prose, ".");
    if (under_used && under_used != most)
        prose_say(prose, "Of the under-used holders, %s has most idle hours.", under_used->label);
}

static void say_nothing_wasted(struct prose *prose, const struct waste *waste)
{
    const char *named = waste->options.holder;
    const struct holder *lowest = NULL;

    for (size_t i = 0; i < waste->checked; i++) {
        const struct holder *holder = &waste->holders[i];

        if (holder_has_verdict(holder) &&
            (!lowest || holder->avg_utilization < lowest->avg_utilization))
            lowest = holder;
    }
    if (lowest)
        prose_say(prose, "No holder is idle or under-utilized; the lowest average is %s, of %s.",
                  word_percent(lowest->avg_utilization).text, lowest->label);
    else if (waste->class_counts[CLASS_LOW_DATA] > 0)
        prose_say(prose, "Waste cannot be judged: no holder has enough samples.");
    else if (waste->checked > 0 && waste->holders[0].has_held)
        prose_say(
            prose, "Waste cannot be judged: %s has no readings%s.", named ? named : "what was held",
            waste->is_metrics ? ""
                              : "; give the jobs a `utilization`, or readings that match them");
    else
        prose_say(prose, "%s held %sGPUs %s the window.", named ? named : "Nobody",
                  named ? "no " : "", waste->options.held_now && !named ? "at the end of" : "in");
}

void say_biggest_waste(struct prose *prose, const struct waste *waste)
{
    const struct holder *stalled[NAMED_IN_A_SENTENCE];
    size_t stalled_count = waste_worst(waste, is_stalled, stalled, COUNT_OF(stalled));
    const struct holder *under_used = waste_most_idle(waste, holder_is_under_used);
    const struct holder *most = waste_most_idle(waste, NULL);

    /* A series of one moment has idle GPUs, but no hours. */
    if (!under_used && waste_worst(waste, holder_is_under_used, &under_used, 1) > 0 && !most)
        most = under_used;
    if (most && (under_used || stalled_count > 0)) {
        say_most_idle(prose, most, under_used);
    } else {
        say_nothing_wasted(prose, waste);
        if (most && waste->checked > 1 && waste->class_counts[CLASS_WELL_UTILIZED] > 0)
            prose_say(prose, "%s has most idle hours.", most->label);
    }
    if (stalled_count > 0)
        say_stalled(prose, waste, stalled, stalled_count);
}

void say_holder_notes(struct prose *prose, const struct waste *waste, const struct holder *holder)
{
    const char *joint = "";

    if (holder->label != holder->name) {
        prose_add(prose, "its own jobs only");
        joint = "; ";
    }
    if (set_has(holder->flags, HOLDER_IDLE_SINCE)) {
        prose_add(prose, "%s%s", joint, idle_since_of(waste, holder).text);
        joint = "; ";
    }
    for (unsigned flag = HOLDER_BURSTY; flag < HOLDER_FLAG_COUNT; flag++) {
        if (!set_has(holder->flags, flag))
            continue;
        prose_add(prose, "%s%s%s", joint, holder_flag_names[flag],
                  flag == HOLDER_BURSTY ? ", not idle" : "");
        joint = "; ";
    }
    if (!isnan(holder->quota_gpus))
        prose_add(prose, "%sover its quota of %s", joint,
                  word_gpus(llround(holder->quota_gpus * GPU_MGPUS)).text);
    if (holder->class == CLASS_UNKNOWN)
        prose_add(prose, "%s%s", joint, holder->has_held ? "no readings" : "held nothing");
}

void say_idle_project(struct prose *prose, const struct idle_project *project)
{
    prose_say(prose, "%s has %s GPUs idle in %s", project->label,
              word_fixed(mgpus_to_gpus(project->mgpus), 1).text,
              word_counted((double)project->job_count, "job").text);
    for (size_t i = 0; i < project->listed_count; i++)
        prose_add(prose, "%s%s (%s%s)", i ? ", " : ": ", project->listed[i].name,
                  word_gpus(project->listed[i].mgpus).text,
                  project->listed[i].is_overhead ? ", starting or leaving" : "");
    if (project->listed_count > 0 && project->listed_count < project->job_count)
        prose_add(prose, " and %s more",
                  word_count((double)(project->job_count - project->listed_count)).text);
    prose_add(prose, ".");
}

/* List the shown holders that pass a test, naming at most `most`. Gives how many there are. */
static size_t say_names(struct prose *prose, const struct holder *holders, size_t shown,
                        size_t most, bool (*passes)(const struct holder *holder, uint32_t key),
                        uint32_t key)
{
    size_t count = 0;

    for (size_t i = 0; i < shown; i++)
        count += passes(&holders[i], key);

    size_t named = count > most ? most - 1 : count;
    for (size_t i = 0, said = 0; said < named; i++)
        if (passes(&holders[i], key))
            prose_add(prose, "%s%s", list_joint(said++, count), holders[i].label);
    if (named < count)
        prose_add(prose, " and %s more", word_count((double)(count - named)).text);
    return count;
}

static bool is_missampled(const struct holder *holder, uint32_t unused)
{
    (void)unused;
    return hours_disagree(holder->idle_gpu_hours, holder->exact_idle_gpu_hours);
}

static bool has_samples(const struct holder *holder, uint32_t count)
{
    return holder->class != CLASS_UNKNOWN && holder->sample_count == count;
}

static void say_missampled(struct prose *prose, const struct waste *waste, size_t shown)
{
    bool is_total_off = hours_disagree(waste->idle_gpu_hours, waste->exact_idle_gpu_hours);
    struct prose names = {0};

    say_names(&names, waste->holders, shown, NAMED_IN_A_SENTENCE, is_missampled, 0);
    if (names.text)
        prose_say(prose, "Sampled and exact hours differ by over 10%% for %s%s.", names.text,
                  is_total_off ? ", and in total" : "");
    else if (is_total_off)
        prose_say(prose, "Sampled and exact hours differ by over 10%% in total.");
    free(names.text);
}

static bool any_was_sampled(const struct waste *waste)
{
    for (size_t i = 0; i < waste->checked; i++)
        if (waste->holders[i].sample_count > 0)
            return true;
    return false;
}

static void say_idle_total(struct prose *prose, const struct waste *waste)
{
    if (!any_was_sampled(waste)) {
        prose_say(prose, "No sample has a reading");
        if (!waste->is_metrics)
            prose_add(prose, "; there were exactly %s idle GPU-hours",
                      word_amount(waste->exact_idle_gpu_hours).text);
        return;
    }
    prose_say(prose, "%s idle GPUs", word_fixed(waste->idle_gpus, 1).text);
    if (!isnan(waste->idle_gpu_hours))
        prose_add(prose, " and %s idle GPU-hours", word_sampled_hours(waste->idle_gpu_hours).text);
    if (!waste->is_metrics)
        prose_add(prose, " (exactly %s)", word_amount(waste->exact_idle_gpu_hours).text);
}

void say_waste_totals(struct prose *prose, const struct waste *waste, size_t shown)
{
    size_t unknown = waste->class_counts[CLASS_UNKNOWN];

    if (unknown == waste->checked)
        return;
    say_idle_total(prose, waste);
    if (unknown > 0)
        prose_add(prose, ", leaving out %s with no readings",
                  word_counted((double)unknown, "holder").text);
    prose_add(prose, ".");
    if (!isnan(waste->idle_cost))
        prose_say(
            prose, "They cost %s (%s a year).", word_money(waste->idle_cost, waste->currency).text,
            word_money(amount_per_year(waste->idle_cost, waste->covered), waste->currency).text);
    if (!isnan(waste->idle_kwh))
        prose_say(prose, "They drew %s kWh.", word_amount(waste->idle_kwh).text);
    say_missampled(prose, waste, shown);
}

static void say_checked(struct prose *prose, const struct waste *waste)
{
    /* A holder that is asked for by name need not be one of those that hold anything. */
    size_t all = waste->holding > waste->checked ? waste->holding : waste->checked;
    size_t count = waste->options.holder ? 0 : all - waste->checked;

    prose_add(prose, "; %s of %s holders checked", word_count((double)waste->checked).text,
              word_count((double)all).text);
    if (count > NAMED_UNCHECKED)
        prose_add(prose, ", and %s not", word_count((double)count).text);
    for (size_t i = 0; i < count && count <= NAMED_UNCHECKED; i++)
        prose_add(prose, "%s%s", i ? list_joint(i, count) : ", but not ",
                  waste->unchecked_labels[i]);
    prose_add(prose, ".");
}

/* Holders that have equally many samples are named together, the best covered first. */
static void say_short_of_samples(struct prose *prose, const struct waste *waste, size_t shown)
{
    bool *is_a_count = memory_zeroed(waste->sample_count + 1, sizeof *is_a_count);
    uint32_t least = waste->sample_count;

    for (size_t i = 0; i < shown; i++)
        is_a_count[waste->holders[i].sample_count] |= waste->holders[i].class != CLASS_UNKNOWN;
    for (uint32_t count = waste->sample_count; count-- > 0;) {
        if (!is_a_count[count])
            continue;
        prose_add(prose, "%s%u of %u samples for ", least < waste->sample_count ? "; " : " Only ",
                  count, waste->sample_count);
        say_names(prose, waste->holders, shown, NAMED_BY_SAMPLES, has_samples, count);
        least = count;
    }
    if (least < waste->sample_count)
        prose_add(prose, ".");
    if (2 * least < waste->sample_count)
        prose_say(prose, "Below half, the hours cover only part of the window.");
    free(is_a_count);
}

static bool any_is_fractional(const struct waste *waste, size_t shown)
{
    for (size_t i = 0; i < shown; i++)
        if (set_has(waste->holders[i].flags, HOLDER_FRACTIONAL))
            return true;
    return false;
}

/* From midnight to midnight, the dates are enough. */
static void say_window(struct prose *prose, const struct waste *waste)
{
    struct word from = time_of(waste, waste->window.from_s);
    struct word to = time_of(waste, waste->window.to_s);
    char *from_clock = strchr(from.text, ' '), *to_clock = strchr(to.text, ' ');

    if (from_clock && to_clock && strcmp(from_clock, " 00:00") == 0 &&
        strcmp(to_clock, " 00:00") == 0)
        *from_clock = *to_clock = '\0';
    prose_say(prose, "%s to %s", from.text, to.text);
    if (waste->is_dated)
        prose_add(prose, " %s", zone_name(waste->zone));
}

void say_coverage(struct prose *prose, const struct waste *waste, size_t shown)
{
    if (waste->window.from_s == waste->window.to_s)
        return;
    say_window(prose, waste);

    prose_add(prose, ", %s", word_counted(waste->sample_count, "sample").text);
    if (!isnan(waste->step_s))
        prose_add(prose, " %s apart", word_duration(waste->step_s).text);
    say_checked(prose, waste);
    say_short_of_samples(prose, waste, shown);
    if (waste->class_counts[CLASS_LOW_DATA] > 0)
        prose_say(prose, "For LOW_DATA, try a shorter window.");
    if (any_is_fractional(waste, shown))
        prose_say(prose, "Utilization is approximate where a holder has fractions of a GPU.");
}
