#include "input/series/match/account.h"

#include <math.h>
#include <string.h>

#include "base/suggest.h"

static void shares_add(struct shares *shares, const char *text, gpu_time size)
{
    uint32_t id = intern_add_text(&shares->texts, text);

    if (id == shares->sizes.count)
        vec_push(&shares->sizes, 0);
    shares->sizes.items[id] += size;
}

static gpu_time shares_total(const struct shares *shares)
{
    gpu_time total = 0;

    for (size_t i = 0; i < shares->sizes.count; i++)
        total += shares->sizes.items[i];
    return total;
}

static struct profile cut_runs(const struct job_identity *job, struct measured measured,
                               struct arena *arena)
{
    if (job->run_count == 0)
        return series_cut(measured, &job->recorded, 1, arena);

    struct interval *runs = memory_zeroed(job->run_count, sizeof *runs);
    for (uint32_t i = 0; i < job->run_count; i++)
        runs[i] = (struct interval){job->runs[i].from_s - job->runs_shift_s,
                                    job->runs[i].to_s - job->runs_shift_s};
    struct profile profile = series_cut(measured, runs, job->run_count, arena);
    free(runs);
    return profile;
}

static bool cut_to_run(struct match_account *account, const struct job_identity *job,
                       struct measured measured, struct arena *arena, struct profile *profile)
{
    if (job->recorded.from_s == NO_TIME_S) {
        account->untimed += job->size;
        return false;
    }
    *profile = cut_runs(job, measured, arena);

    int64_t measured_s = profile_between(profile, 0, MAX_TIME_S).measured_s;
    if (measured_s == 0) {
        account->mistimed += job->size;
        return false;
    }
    account->cut += job->size;
    account->covered += job->size * measured_s / profile->steps[profile->count - 1].from_s;
    return true;
}

bool account_take(struct match_account *account, const struct job_identity *job,
                  struct measured measured, const char *way, bool is_cut, struct arena *arena,
                  struct profile *profile)
{
    account->wanted += job->size;
    *profile = measured.profile;
    if (is_cut && !cut_to_run(account, job, measured, arena, profile))
        return false;
    if (way == WAY_RANDOM)
        shares_add(&account->random_teams, *job->team ? job->team : "the root quota", job->size);
    else
        shares_add(&account->ways, way, job->size);
    return true;
}

static const char *hint_for(const struct series_set *set, const struct job_identity *job,
                            struct arena *arena)
{
    const char *name = job->name;
    size_t digits = strspn(name, "0123456789");

    if (digits > 0 && name[digits] && strchr("_+", name[digits]) && !*job->aliases.names[ALIAS_ID])
        return arena_printf(
            arena, "Exporters know job %.100s by its JobIDRaw; add that field to the sacct export",
            name);
    if (set->count == 0)
        return NULL;
    if (set->is_of_site)
        return arena_printf(
            arena, "For example, job \"%.100s\" has none; export the readings of each job", name);
    if (!*name)
        return "Some jobs have no name to match; name the trace's column of names with columns: "
               "{name: HEADING}, or give the jobs a series with `series: NAME`";
    return arena_printf(
        arena,
        "For example, job \"%.100s\" has none in %s, whose first series is \"%.100s\". "
        "Name the label that holds the jobs' names with columns: {series: LABEL}, "
        "or give a job its series with `series: NAME`",
        name, basename(set->path), set->series->name);
}

bool account_take_match(struct match_account *account, const struct series_set *set,
                        const struct job_identity *job, const struct match *match,
                        struct arena *arena, struct profile *profile)
{
    bool is_cut = set->is_aligned || match->is_shared;

    if (match->source_count > 0) {
        if (!is_cut && !match->is_for_all && match_can_compare(set, job, false) &&
            !match_is_near(set, match, job, 0))
            account->foreign += job->size;
        return account_take(account, job, series_blend(set, match->sources, match->source_count),
                            match->way, is_cut, arena, profile);
    }
    account->wanted += job->size;
    account->ambiguous += match->is_ambiguous ? job->size : 0;
    if (match->is_ambiguous && !account->ambiguous_job)
        account->ambiguous_job = arena_string(&account->arena, job->name);
    if (!match->is_ambiguous && !account->hint)
        account->hint = hint_for(set, job, &account->arena);
    return false;
}

/* It is rounded down, so that 100% means all. It is at least 0.1% unless the part is 0. */
static double percent(gpu_time part, gpu_time whole)
{
    return part == 0 ? 0 : fmax(0.1, floor(1000 * ((double)part / (double)whole)) / 10);
}

static void note_found(const struct match_account *account, gpu_time dealt, struct note_list *notes)
{
    const struct shares *ways = &account->ways;
    gpu_time found = shares_total(ways), missing = account->wanted - found - dealt;
    bool is_warning = missing * 2 > account->wanted;
    struct error words = {0};

    error_append(&words, "%g%% of the GPU-hours that ask for measured utilization found a series",
                 percent(found, account->wanted));
    for (size_t i = 0; i < ways->sizes.count; i++) {
        if (ways->sizes.count > 1)
            error_append(&words, "%s %g%%", i ? "," : ":",
                         percent(ways->sizes.items[i], account->wanted));
        error_append(&words, "%s %s", ways->sizes.count > 1 ? "" : ",",
                     ways->texts.keys.items[i].bytes);
    }
    if (missing > 0)
        error_append(&words, "; %g%% have no readings", percent(missing, account->wanted));
    if (account->hint && (is_warning || strstr(account->hint, "JobIDRaw")))
        error_append(&words, ". %s", account->hint);
    note_list_add(notes, is_warning, "%s", words.text);
}

static void note_random(const struct match_account *account, gpu_time dealt,
                        struct note_list *notes)
{
    struct error list = {0};

    error_append_names(&list, &account->random_teams.texts);
    note_list_add(notes, true,
                  RANDOM_SERIES_NOTE
                  " (`series: any`) to %g%% of the GPU-hours that ask "
                  "for measured "
                  "utilization, in %s. Their utilization and idle hours are not their own",
                  percent(dealt, account->wanted), list.text);
}

static void note_times(const struct match_account *account, struct note_list *notes)
{
    static const char zone_hint[] =
        "check `timezone`, and the times for which the readings were exported";
    gpu_time wanted = account->wanted;

    if (account->untimed > 0)
        note_list_add(notes, true,
                      "%g%% of those GPU-hours have no recorded start and end, which `align: "
                      "recorded` needs, and so no readings",
                      percent(account->untimed, wanted));
    if (account->mistimed > 0)
        note_list_add(notes, account->mistimed * 100 > wanted,
                      "%g%% of those GPU-hours have a series with no reading between the job's "
                      "recorded start and end; %s",
                      percent(account->mistimed, wanted), zone_hint);
    if (account->foreign > 0)
        note_list_add(notes, true,
                      "%g%% of those GPU-hours take a series of their name that was measured when "
                      "the job did not run; %s, or set `align: recorded`",
                      percent(account->foreign, wanted), zone_hint);
    if (account->covered * 10 < account->cut * 9)
        note_list_add(notes, true,
                      "the readings cover only %g%% of the GPU-hours of their jobs; %s",
                      percent(account->covered, account->cut), zone_hint);
}

void account_note(const struct match_account *account, struct note_list *notes)
{
    gpu_time dealt = shares_total(&account->random_teams);

    if (dealt < account->wanted)
        note_found(account, dealt, notes);
    if (account->ambiguous > 0)
        note_list_add(
            notes, true,
            "%g%% of those GPU-hours have no readings because a name, such as \"%.100s\", "
            "fits several jobs or namespaces at once; give the trace and the readings "
            "a `namespace`, or an id that is each job's own",
            percent(account->ambiguous, account->wanted), account->ambiguous_job);
    note_times(account, notes);
    if (dealt > 0)
        note_random(account, dealt, notes);
}

void account_free(struct match_account *account)
{
    intern_free(&account->ways.texts);
    free(account->ways.sizes.items);
    intern_free(&account->random_teams.texts);
    free(account->random_teams.sizes.items);
    arena_free(&account->arena);
}
