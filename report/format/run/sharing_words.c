/* sharing_words.c - sentences about how a run shared the cluster. */
#include "report/analysis/common/scheduler_traits.h"
#include "report/format/limit_words.h"
#include "report/format/run/run_words.h"
#include "report/format/run/sharing_report.h"

static bool allows_borrowing(const struct scenario *scenario)
{
    for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
        for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
            if (scenario->quotas[quota].borrow_mgpus[pool] > 0)
                return true;
    return false;
}

/* Where no quota may borrow, a little denied time is usual: it comes from gangs and from the order
 * of queues. It then gets a sentence only if one quota was denied a tenth of the capacity.
 */
void say_denied(struct prose *prose, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    struct top denied = most_denied_quotas(record);
    size_t named = count_named(denied.offered);

    if (named == 0 ||
        (!allows_borrowing(record->scenario) &&
         10 * denied.items[0].weight < ledger_hours(&analysis->ledger, LEDGER_CAPACITY)))
        return;
    if (denied.offered == 1)
        prose_say(prose, "Jobs waited while their quota had GPUs of its own unused:");
    else
        prose_say(prose, "Jobs waited in %s that had GPUs of their own unused%s",
                  word_counted((double)denied.offered, "quota").text,
                  named < denied.offered ? ", led by" : ":");
    for (size_t i = 0; i < named; i++)
        prose_add(prose, "%s%s (%s)", i == 0 ? " " : list_joint(i, named),
                  record->scenario->quotas[denied.items[i].id].name,
                  word_gpu_hours(denied.items[i].weight).text);
    prose_add(prose, ".");
}

void say_held_back(struct prose *prose, const struct record *record)
{
    const struct scenario *scenario = record->scenario;
    struct held_back *all = held_back_in_order(record);
    size_t count = record->held_back.count, named = count_named(count);

    for (size_t i = 0; i < named; i++) {
        const struct quota *quota = &scenario->quotas[all[i].quota];
        const char *user = held_back_user(scenario, &all[i]);

        if (i > 0 && all[i].quota == all[i - 1].quota && all[i].limit == all[i - 1].limit) {
            prose_say(prose, "It also");
        } else {
            prose_say(prose, "The limit of %s (", quota->name);
            add_limit(prose, scenario, &quota->limits[all[i].limit]);
            prose_add(prose, ")");
        }
        prose_add(prose, " held back %s%s for %s in all (%s).", user ? "the jobs of " : "jobs",
                  user ? user : "", word_duration((double)all[i].job_s).text,
                  word_gpu_hours(gpu_time_hours(all[i].asked)).text);
    }
    if (named < count)
        prose_say(prose, "--json lists %s more.", word_count((double)(count - named)).text);
    free(all);
}

void say_stranded(struct prose *prose, const struct analysis *analysis)
{
    double hours = ledger_hours(&analysis->ledger, LEDGER_STRANDED);

    if (hours > 0)
        prose_say(
            prose, "%s (%s of the capacity) stood free while jobs waited for CPUs or memory.",
            word_gpu_hours(hours).text,
            word_percent(100 * hours / ledger_hours(&analysis->ledger, LEDGER_CAPACITY)).text);
}

void say_moves(struct prose *prose, const struct analysis *analysis)
{
    double moves = analysis->summary.figures[FIGURE_MOVES];

    if (moves == 1)
        prose_say(prose, "1 victim only moved: it started again at once.");
    else if (moves > 1)
        prose_say(prose, "%s only moved.", word_count(moves).text);
}

void say_share_basis(struct prose *prose, const struct fair_shares *shares)
{
    prose_say(prose, "These are mean GPUs over the measured time.");
    prose_say(prose,
              quotas_are_accounts(shares->scenario)
                  ? "An account's GPUs are a ceiling and no guarantee, so its fair share is "
                    "its part, by weight, of its parent's, up to what it asked for and may hold."
                  : "A fair share is a quota's own GPUs plus its part, by weight, of those "
                    "that others did not ask for.");
    if (shares->step_s > 1)
        prose_say(prose, "The run is large, so the fair shares were sampled every %s.",
                  word_exact_duration(shares->step_s).text);
}
