#include "report/analysis/waste/survey.h"

#include "report/analysis/capacity/energy.h"
#include "report/analysis/common/money.h"
#include "report/analysis/waste/holders.h"

struct holder_account {
    struct held_time time;
    double idle_kwh;
    struct cost idle_cost;
    int64_t now_mgpus;
    uint32_t last_sighting; /* its place plus 1, or 0 */
    bool has_reading, is_fractional;
};

/* An attempt that held GPUs at some of the samples. Those of one holder form a chain. */
struct holder_sighting {
    const struct attempt *attempt;
    uint32_t earlier;
    uint32_t first_sample, end_sample;
};

struct waste_survey {
    const struct record *record;
    struct waste *waste;
    struct scope scope;
    uint32_t pool; /* NO_ID: all */
    uint32_t within;
    struct holder_account *accounts; /* by holder */
    VEC(struct holder_sighting) sightings;
    uint32_t passed_count; /* of the samples before the finish of the latest attempt */
    int64_t *times_s;      /* by sample */
    struct idle_list idle;
    struct holder_point *scratch; /* by sample; all zeroes between holders */
    struct holder_point *points;  /* of one holder */
};

static uint32_t usual_sample_count(int64_t length_s)
{
    if (length_s <= HOUR_S)
        return 12;
    if (length_s <= DAY_S)
        return 24;
    return length_s <= WEEK_S ? 28 : 30;
}

static int64_t *list_sample_times(const struct waste *waste)
{
    int64_t length_s = waste->window.to_s - waste->window.from_s;
    int64_t *times_s = memory_zeroed(waste->sample_count, sizeof *times_s);

    for (uint32_t sample = 0; sample < waste->sample_count; sample++)
        times_s[sample] = waste->window.from_s + sample * length_s / waste->sample_count;
    return times_s;
}

struct waste_survey *survey_open(const struct record *record, const struct waste_options *options,
                                 struct error *error)
{
    uint32_t pool, within;

    if (!scope_find_pool(record->scenario, options->pool, &pool, error) ||
        !scope_find_quota(record->scenario, options->within, &within, error))
        return NULL;

    struct waste blank = {.options = *options,
                          .start_unix_s = record->scenario->start_unix_s,
                          .zone = record->scenario->zone,
                          .is_dated = true};
    struct waste *waste =
        waste_open(&blank, record->measured, (struct interval){0, record->end_s}, error);
    if (!waste)
        return NULL;

    int64_t length_s = waste->window.to_s - waste->window.from_s;
    waste->sample_count =
        options->sample_count ? options->sample_count : usual_sample_count(length_s);
    waste->step_s = (double)length_s / waste->sample_count;
    if (energy_is_known(record->scenario, pool))
        waste->idle_kwh = 0;
    waste->currency = record->scenario->currency;
    waste->idle_cost = scenario_has_prices(record->scenario) ? 0 : NAN;

    struct waste_survey *survey = memory_zeroed(1, sizeof *survey);
    *survey = (struct waste_survey){record, waste, scope_make(record, options->scope), .pool = pool,
                                    .within = within};
    survey->accounts = memory_zeroed(survey->scope.id_count, sizeof *survey->accounts);
    survey->times_s = list_sample_times(waste);
    survey->points = memory_zeroed(waste->sample_count, sizeof *survey->points);
    survey->scratch = memory_zeroed(waste->sample_count, sizeof *survey->scratch);
    return survey;
}

/* It searches from a guess. The guess is usually close, so this is quicker than a division. */
static uint32_t count_samples_before(const struct waste_survey *survey, int64_t at_s,
                                     uint32_t guess)
{
    while (guess < survey->waste->sample_count && survey->times_s[guess] < at_s)
        guess++;
    while (guess > 0 && survey->times_s[guess - 1] >= at_s)
        guess--;
    return guess;
}

bool survey_samples(struct waste_survey *survey, const struct attempt *attempt)
{
    uint32_t end = count_samples_before(survey, attempt->finish_s, survey->passed_count);

    survey->passed_count = end;
    return end > 0 && survey->times_s[end - 1] >= attempt->start_s;
}

static void add_sighting(struct waste_survey *survey, struct holder_account *account,
                         const struct attempt *attempt)
{
    if (!survey_samples(survey, attempt))
        return;

    uint32_t end = survey->passed_count;
    uint32_t first = count_samples_before(survey, attempt->start_s, end);
    vec_push(&survey->sightings,
             (struct holder_sighting){attempt, account->last_sighting, first, end});
    account->last_sighting = (uint32_t)survey->sightings.count;
}

static void add_idle_energy_and_cost(const struct waste_survey *survey,
                                     struct holder_account *account,
                                     const struct attempt_usage *used, struct usage_totals totals)
{
    const struct pool *pool = &survey->record->scenario->pools[used->demand->pool];
    struct held_time time = {0};

    if (!pool->power.known && isnan(survey->waste->idle_cost))
        return;
    held_time_add(&time, used->usage.mgpus, totals);
    if (pool->power.known)
        account->idle_kwh += energy_kwh(pool->power.idle_watts, held_time_idle(&time));
    cost_add_time(&account->idle_cost, pool, held_time_idle(&time));
}

void survey_add(struct waste_survey *survey, const struct attempt_usage *used)
{
    if ((survey->pool != NO_ID && used->demand->pool != survey->pool) ||
        !quota_contains(survey->record->scenario->quotas, survey->within, used->usage.spec->quota))
        return;

    struct usage_totals totals = attempt_usage_within(used, survey->waste->window);
    if (totals.held_s == 0)
        return;

    struct holder_account *account = &survey->accounts[scope_holder_of(&survey->scope, used)];
    held_time_add(&account->time, used->usage.mgpus, totals);
    add_idle_energy_and_cost(survey, account, used, totals);
    account->has_reading |= totals.measured_s > 0;
    add_sighting(survey, account, used->attempt);
    if (used->attempt->finish_s >= survey->waste->window.to_s) {
        account->now_mgpus += used->usage.mgpus;
        account->is_fractional |= gang_is_fractional(&used->demand->gang);
        idle_list_offer(&survey->idle, survey->waste, survey->record->scenario, used);
    }
}

static struct holder_candidate candidate_of(const void *context, uint32_t id)
{
    const struct waste_survey *survey = context;
    const struct holder_account *account = &survey->accounts[id];

    return (struct holder_candidate){scope_holder_name(&survey->scope, id), account->time.held > 0,
                                     account->now_mgpus,
                                     scope_holder_is_parent(&survey->scope, id)};
}

static void read_sighting(struct waste_survey *survey, const struct holder_sighting *sighting,
                          struct evidence *evidence)
{
    struct usage usage = usage_of(survey->record->scenario, sighting->attempt);

    for (size_t sample = sighting->first_sample; sample < sighting->end_sample; sample++) {
        struct holder_point *point = &survey->scratch[sample];
        int64_t until_s;

        point->sample = sample;
        point->at_s = survey->times_s[sample];
        point_add(point, evidence, usage.mgpus, usage_reading(&usage, point->at_s, &until_s));
    }
}

/* The points last until the next holder's are taken. */
static void take_samples(struct waste_survey *survey, struct holder *holder,
                         struct evidence *evidence)
{
    struct holder_point *scratch = survey->scratch;
    int64_t first = MAX_WASTE_SAMPLES;
    int64_t end = 0;

    for (uint32_t next = survey->accounts[holder->id].last_sighting; next > 0;) {
        const struct holder_sighting *sighting = &survey->sightings.items[next - 1];

        read_sighting(survey, sighting, evidence);
        first = min64(first, sighting->first_sample);
        end = max64(end, sighting->end_sample);
        next = sighting->earlier;
    }
    for (int64_t sample = first; sample < end; sample++) {
        if (scratch[sample].held_mgpus > 0)
            survey->points[holder->point_count++] = scratch[sample];
        scratch[sample] = (struct holder_point){0};
    }
    holder->points = survey->points;
}

/* By quota: its size now, in the pools that the survey covers. */
static int64_t *quota_sizes_now(const struct waste_survey *survey)
{
    const struct scenario *scenario = survey->record->scenario;
    int64_t *sizes_mgpus = memory_zeroed(scenario->quota_count, sizeof *sizes_mgpus);
    int64_t *in_pool_mgpus = memory_zeroed(scenario->quota_count, sizeof *in_pool_mgpus);

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        if (survey->pool != NO_ID && pool != survey->pool)
            continue;
        for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
            in_pool_mgpus[quota] = scenario->quotas[quota].size_mgpus[pool];
        for (size_t i = 0; i < scenario->changes.resize_count; i++) {
            const struct resize *resize = &scenario->changes.resizes[i];

            if (resize->pool == pool && resize->at_s < survey->waste->window.to_s)
                in_pool_mgpus[resize->quota] = resize->size_mgpus;
        }
        for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
            sizes_mgpus[quota] += in_pool_mgpus[quota];
    }
    free(in_pool_mgpus);
    return sizes_mgpus;
}

static void mark_over_quota(const struct waste_survey *survey)
{
    int64_t *sizes_mgpus = quota_sizes_now(survey);

    for (size_t i = 0; i < survey->waste->checked; i++) {
        struct holder *holder = &survey->waste->holders[i];
        double size_gpus = mgpus_to_gpus(sizes_mgpus[holder->id]);

        if (holder_is_under_used(holder) &&
            (holder->held_gpus > size_gpus || holder->now_mgpus > sizes_mgpus[holder->id]))
            holder->quota_gpus = size_gpus;
    }
    free(sizes_mgpus);
}

static void judge_holders(struct waste_survey *survey)
{
    struct waste *waste = survey->waste;
    bool has_prices = !isnan(waste->idle_cost);

    for (size_t i = 0; i < waste->checked; i++) {
        const struct holder_account *account = &survey->accounts[waste->holders[i].id];
        struct evidence evidence = {.time = account->time,
                                    .has_reading = account->has_reading,
                                    .is_fractional = account->is_fractional,
                                    .idle_cost =
                                        has_prices ? cost_amount(account->idle_cost) : NAN};

        take_samples(survey, &waste->holders[i], &evidence);
        holder_judge(waste, &waste->holders[i], &evidence);
        if (account->has_reading)
            waste->idle_kwh += account->idle_kwh;
    }
    if (survey->scope.kind == SCOPE_PROJECT || survey->scope.kind == SCOPE_DEPARTMENT)
        mark_over_quota(survey);
}

struct waste *survey_close(struct waste_survey *survey, struct error *error)
{
    struct waste *waste = survey->waste;
    struct holder_list list = {survey->scope.id_count, candidate_of, survey};

    waste->record = survey->record;
    if (holders_choose(waste, &list, error)) {
        judge_holders(survey);
        holders_rank(waste);
        idle_list_report(&survey->idle, waste, survey->record->scenario);
    } else {
        waste_destroy(waste);
        waste = NULL;
    }
    free(survey->scope.departments);
    free(survey->accounts);
    free(survey->sightings.items);
    free(survey->idle.entries.items);
    free(survey->times_s);
    free(survey->points);
    free(survey->scratch);
    free(survey);
    return waste;
}

struct waste *waste_create(const struct record *record, const struct waste_options *options,
                           struct error *error)
{
    struct waste_survey *survey = survey_open(record, options, error);
    struct attempt_usage used;

    if (!survey)
        return NULL;
    for (size_t i = 0; i < record->attempts.count; i++) {
        attempt_usage_read_nth(&used, record, i);
        survey_add(survey, &used);
    }
    return survey_close(survey, error);
}
