/* What `advise` found, in words and as a table. */
#include <ctype.h>
#include <inttypes.h>

#include "report/format/run/provenance_report.h"
#include "report/format/study/advise/advice_report.h"
#include "report/format/study/study_words.h"

enum { MOST_CHANGES_SAID = 4 };

static struct word base_figure(const struct advice *advice)
{
    return word_summary_figure(&advice->comparison->cases->candidate.figures.mean.summary,
                               advice->figure);
}

static void say_finding(struct prose *prose, const struct advice *advice)
{
    const struct proposal *best = advice->proposals;
    size_t count = best->change_count > MOST_CHANGES_SAID ? MOST_CHANGES_SAID : best->change_count;

    if (advice->proposal_count == 0) {
        if (advice->missed_goal)
            prose_say(prose, "No policy that was tried meets every goal within the guards.");
        else
            prose_say(prose, "Keep the present policy: nothing that was tried is clearly better%s.",
                      advice->passed_over_count > 0 ? " within the guards" : "");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const char *words = best->changes[i].words;

        if (i == 0)
            prose_say(prose, "%c%s", toupper((unsigned char)words[0]), words + 1);
        else
            prose_add(prose, "; %s%s", i + 1 == best->change_count ? "and " : "", words);
    }
    if (count < best->change_count)
        prose_add(prose, "; and make %s",
                  word_counted((double)(best->change_count - count), "more change").text);
    prose_add(prose, ".");
}

static void say_goals(struct prose *prose, const struct advice *advice, const char *subject,
                      uint32_t seeds_met)
{
    uint32_t seed_count = advice->comparison->seed_count;

    if (advice->goal_count == 0)
        return;
    if (!advice->missed_goal)
        prose_say(prose, "%s meets every goal.", subject);
    else if (seeds_met == 0)
        prose_say(prose, "%s misses %s.", subject, advice->missed_goal);
    else
        prose_say(prose, "%s meets every goal under only %u of %u seeds: it can miss %s.", subject,
                  seeds_met, seed_count, advice->missed_goal);
}

static void say_worth(struct prose *prose, const struct advice *advice)
{
    const struct compared *best = advice->proposals->compared;

    if (advice->proposal_count == 0) {
        prose_say(prose, "The %s stays at %s.", word_figure_name(advice->figure).text,
                  base_figure(advice).text);
        say_goals(prose, advice, "The present policy", advice->base_seeds_met);
        return;
    }

    struct mean change = compared_change(best, WHOLE_RUN, advice->figure);
    struct mean stopped = compared_change(best, WHOLE_RUN, FIGURE_STOPPED);
    prose_say(prose, "That %s the %s from %s to %s", change.value < 0 ? "cuts" : "takes",
              word_figure_name(advice->figure).text, base_figure(advice).text,
              word_summary_figure(&best->candidate.figures.mean.summary, advice->figure).text);
    if (change.margin > 0)
        prose_add(prose, " (%s)", word_change(advice->figure, change).text);
    if (stopped.value > 0)
        prose_add(prose, ", and stops %s more job%s early",
                  word_mean(FIGURE_STOPPED, (struct mean){stopped.value, NAN}).text,
                  stopped.value == 1 ? "" : "s");
    prose_add(prose, ".");
    say_goals(prose, advice, "It", advice->proposals->seeds_met);
}

static void add_symptom(struct prose *prose, enum symptom_kind kind, struct symptom symptom)
{
    struct word hours = word_gpu_hours(symptom.amount);

    if (kind == SYMPTOM_FREE_GPUS)
        prose_add(prose, "%s were free while jobs waited", hours.text);
    else if (kind == SYMPTOM_IDLE_NOTEBOOKS)
        prose_add(prose, "notebooks were idle for %s", hours.text);
    else if (kind == SYMPTOM_STARVED_GANGS)
        prose_add(prose, "%s starved", word_counted(symptom.amount, "large job").text);
    else if (kind == SYMPTOM_FLOOD)
        prose_add(prose, "user %s submitted %s of the jobs", symptom.name,
                  word_percent(symptom.amount).text);
    else if (kind == SYMPTOM_LOST_WORK)
        prose_add(prose, "%s of work were lost", hours.text);
    else
        prose_add(prose, "%s waited with %s of its own size unused", symptom.name, hours.text);
}

void advice_say_symptoms(struct prose *prose, const struct advice *advice)
{
    size_t count = 0, said = 0;

    for (enum symptom_kind kind = 0; kind < SYMPTOM_COUNT; kind++)
        count += advice->symptoms[kind].severity >= NOTABLE_SEVERITY;
    if (count == 0)
        return;
    prose_say(prose, "In one whole run of the base, ");
    for (enum symptom_kind kind = 0; kind < SYMPTOM_COUNT; kind++) {
        if (advice->symptoms[kind].severity >= NOTABLE_SEVERITY) {
            prose_add(prose, "%s", list_joint(said++, count));
            add_symptom(prose, kind, advice->symptoms[kind]);
        }
    }
    prose_add(prose, ".");
}

static const char *const guard_promises[GUARD_COUNT] = {
    "No more jobs are rejected or never start.", "Useful work falls by at most 1%.",
    "No quota's p95 wait rises by more than 10% or 10 minutes, whichever is more.",
    ("There are no more eviction loops, and evictions and lost work more than double only for a "
     "large gain.")};

void advice_say_bounds(struct prose *prose, const struct advice *advice)
{
    for (enum guard guard = 0; guard < GUARD_COUNT; guard++)
        if (set_has(advice->lifted_guards, guard))
            prose_say(prose, "The guard %s is lifted.", guard_names[guard]);
        else
            prose_say(prose, "%s", guard_promises[guard]);
    if (advice->target_title)
        prose_say(prose, "Only settings that can be exported to %s were tried.",
                  advice->target_title);
}

static void add_harm(struct prose *prose, const struct passed_over *passed, enum guard guard)
{
    static const char *const harms[] = {[GUARD_UNSERVED] = "leave more jobs unserved",
                                        [GUARD_WORK] = "give up too much useful work",
                                        [GUARD_P95_WAIT] = "raise a quota's p95 wait too far"};

    if (guard != GUARD_EVICTIONS) {
        prose_add(prose, "%s", harms[guard]);
        return;
    }
    prose_add(prose, passed->adds_loops ? "make jobs evict each other in a loop"
                                        : "evict too much for that gain");
    prose_add(prose, " (evictions %s, GPU-hours lost %s)",
              word_change(FIGURE_PREEMPTIONS, (struct mean){passed->evictions, NAN}).text,
              word_change(FIGURE_LOST_GPU_HOURS, (struct mean){passed->lost_gpu_hours, NAN}).text);
}

void advice_say_passed_over(struct prose *prose, const struct advice *advice, size_t place)
{
    const struct passed_over *passed = &advice->passed_over[place];
    size_t count = (size_t)__builtin_popcount(passed->broken_guards), said = 0;

    prose_say(prose, "%c%s.", toupper((unsigned char)passed->words[0]), passed->words + 1);
    if (isnan(passed->effect)) {
        prose_say(prose, "That evicted jobs again and again in a held-out run, which was stopped.");
        return;
    }
    prose_say(prose, "%s would %s the %s by %s, but it would ",
              passed->is_of_whole_run ? "Over the whole run, that" : "That",
              passed->effect < 0 ? "cut" : "raise", word_figure_name(advice->figure).text,
              word_figure(advice->figure, fabs(passed->effect)).text);
    for (enum guard guard = 0; guard < GUARD_COUNT; guard++) {
        if (set_has(passed->broken_guards, guard)) {
            prose_add(prose, "%s", list_joint(said++, count));
            add_harm(prose, passed, guard);
        }
    }
    prose_add(prose, ". To accept that, add");
    for (enum guard guard = 0; guard < GUARD_COUNT; guard++)
        if (set_has(passed->broken_guards, guard))
            prose_add(prose, " --allow %s", guard_names[guard]);
    prose_add(prose, ".");
}

void proposal_add_title(struct prose *prose, const struct proposal *proposal)
{
    static const char *const titles[ROLE_COUNT] = {
        "the best overall", "the best with a single change", "the one that evicts least"};
    size_t count = (size_t)__builtin_popcount(proposal->roles), said = 0;

    prose_add(prose, "The proposal \"%s\" is ", proposal->compared->candidate.name);
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (set_has(proposal->roles, role))
            prose_add(prose, "%s%s", list_joint(said++, count), titles[role]);
}

void proposal_say_effects(struct prose *prose, const struct advice *advice,
                          const struct proposal *proposal)
{
    const struct compared *compared = proposal->compared;

    comparison_add_verdict(prose, advice->comparison, compared);
    say_unserved_under(prose, "it", &compared->unserved);
}

static const struct proposed_change *change_at(const struct cell_place *at)
{
    return &((const struct proposal *)at->subject)->changes[at->id];
}

static struct report_cell words_cell(const struct cell_place *at)
{
    return (struct report_cell){.text = change_at(at)->words};
}

static struct report_cell gain_cell(const struct cell_place *at)
{
    struct mean gain = change_at(at)->gain;

    return cell_of_number(at, word_change(at->column->figure, gain), gain.value);
}

static struct report_cell margin_cell(const struct cell_place *at)
{
    return (struct report_cell){.number = change_at(at)->gain.margin};
}

static struct report_cell need_cell(const struct cell_place *at)
{
    const struct proposed_change *change = change_at(at);

    if (change->need == NEED_GUARD)
        return cell_of_word(at, word_printf("the guard %s", guard_names[change->guard]));
    return (struct report_cell){.text = change->need == NEED_GOAL       ? "a goal"
                                        : change->need == NEED_VALIDITY ? "the other changes"
                                                                        : NULL};
}

struct report_table proposal_table(const struct advice *advice, const struct proposal *proposal)
{
    struct report_table table = {.subject = proposal};
    const struct report_column columns[] = {
        {"change", ALIGN_LEFT, .cell = words_cell, .key = "words"},
        {arena_printf(&table.arena, "its effect on %s", word_figure_name(advice->figure).text),
         ALIGN_RIGHT, .cell = gain_cell, .figure = advice->figure, .short_title = "its effect",
         .key = "effect"},
        {"", ALIGN_RIGHT, .cell = margin_cell, .key = "effect_ci95"},
        {"needed for", ALIGN_LEFT, .cell = need_cell, .key = "needed_for"},
    };

    report_table_add_all(&table, columns, COUNT_OF(columns));
    report_table_add_rows(&table, proposal->change_count);
    return table;
}

static void say_basis(struct prose *prose, const struct advice *advice)
{
    uint32_t seed_count = advice->comparison->seed_count;

    if (advice->held_out == HELD_OUT_TIME)
        prose_say(prose, "The figures are of the jobs from %s on, which the search never saw.",
                  advice->middle);
    else if (advice->held_out == HELD_OUT_NOTHING)
        prose_say(prose, "The jobs are not random and too few to divide, so the figures come from "
                         "the run that the search used, and may not hold for other jobs.");
    else if (seed_count == 1)
        prose_say(prose, "The figures are of seed %" PRIu64 ", which the search never saw.",
                  advice->first_seed);
    else
        prose_say(prose,
                  "The figures are means over seeds %" PRIu64 " to %" PRIu64
                  ", which the search never saw.",
                  advice->first_seed, advice->first_seed + seed_count - 1);
    if (advice->refuted_count > 0)
        prose_say(prose, "%s that did better in the search did not hold there.",
                  word_counted((double)advice->refuted_count, "setting").text);
    if (advice->effort.is_interrupted)
        prose_say(prose, "The search was interrupted.");
}

struct opening advice_opening(const struct advice *advice)
{
    struct opening opening = {0};

    say_finding(&opening.finding, advice);
    say_worth(&opening.worth, advice);
    say_basis(&opening.basis, advice);
    return opening;
}
