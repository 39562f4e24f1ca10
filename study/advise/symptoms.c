#include "study/advise/symptoms.h"

#include "report/analysis/common/measured.h"
#include "report/analysis/common/scheduler_traits.h"
#include "study/moves/families.h"

/* A symptom in GPU-hours has the highest severity once it is this part of the capacity. */
static struct symptom of_hours(const struct analysis *analysis, double hours, double worst_share)
{
    double capacity = ledger_hours(&analysis->ledger, LEDGER_CAPACITY);

    return (struct symptom){hours, hours > 0 ? fmin(1, hours / capacity / worst_share) : 0, NULL};
}

static double idle_notebook_hours(const struct record *record)
{
    size_t count;
    struct group *groups = summary_groups(record, BY_MODULE, &count);
    double hours = 0;

    for (size_t i = 0; i < count; i++)
        if (groups[i].name == module_names[MODULE_DSW] &&
            !summary_bounds(&groups[i].summary, FIGURE_IDLE_GPU_HOURS).is_unknown)
            hours = groups[i].summary.figures[FIGURE_IDLE_GPU_HOURS];
    free(groups);
    return hours;
}

/* A gang here is a job of at least twice the mean size. It starves if it waits an hour or more, and
 * five times the mean wait.
 */
static struct symptom find_starved_gangs(const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    const struct demand *demands = record->scenario->demands;
    struct job_interval jobs = measured_jobs(record);
    double mean_wait_s = analysis->summary.figures[FIGURE_MEAN_WAIT], count = jobs.end - jobs.first;
    double mean_mgpus = 0, starved_s = 0;
    struct symptom symptom = {0};

    for (uint32_t job = jobs.first; job < jobs.end; job++)
        if (record->jobs[job].outcome != OUTCOME_REJECTED)
            mean_mgpus += (double)demands[record->jobs[job].demand].mgpus / count;
    for (uint32_t job = jobs.first; job < jobs.end; job++) {
        const struct job_result *result = &record->jobs[job];

        if (result->wait_s >= fmax(HOUR_S, 5 * mean_wait_s) &&
            (double)demands[result->demand].mgpus >= 2 * mean_mgpus) {
            symptom.amount++;
            starved_s += result->wait_s;
        }
    }
    symptom.severity = starved_s > 0 ? starved_s / (mean_wait_s * count) : 0;
    return symptom;
}

/* The user who submits most, if that is over twice an even share. */
static struct symptom find_flood(const struct record *record)
{
    const struct job_table *table = &record->scenario->table;
    struct job_interval jobs = measured_jobs(record);
    double *counts = memory_zeroed(table->user_count, sizeof *counts);
    uint32_t most = 0;

    for (uint32_t job = jobs.first; job < jobs.end; job++) {
        uint32_t user = table->jobs[job].user;

        if (user != NO_ID && ++counts[user] > counts[most])
            most = user;
    }

    double share = table->user_count > 1 ? counts[most] / (jobs.end - jobs.first) : 0;
    free(counts);
    if (share > fmin(0.7, fmax(0.25, 2.0 / table->user_count)))
        return (struct symptom){100 * share, share, table->users[most]};
    return (struct symptom){0};
}

static struct symptom find_denied(const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    const struct scenario *scenario = record->scenario;
    uint32_t worst = NO_ID;

    for (uint32_t id = 1; record_has_denied_time(record) && id < scenario->quota_count; id++)
        if (quota_is_leaf(scenario->quotas, id) &&
            record->denied[id] > (worst == NO_ID ? 0 : record->denied[worst]))
            worst = id;
    if (worst == NO_ID)
        return (struct symptom){0};

    struct symptom symptom = of_hours(analysis, gpu_time_hours(record->denied[worst]), 0.1);
    symptom.name = scenario->quotas[worst].name;
    return symptom;
}

void symptoms_read(const struct analysis *analysis, struct symptom symptoms[SYMPTOM_COUNT])
{
    symptoms[SYMPTOM_FREE_GPUS] =
        of_hours(analysis, ledger_hours(&analysis->ledger, LEDGER_FREE_WHILE_WAITING), 0.1);
    symptoms[SYMPTOM_IDLE_NOTEBOOKS] =
        of_hours(analysis, idle_notebook_hours(analysis->record), 0.1);
    symptoms[SYMPTOM_STARVED_GANGS] = find_starved_gangs(analysis);
    symptoms[SYMPTOM_FLOOD] = find_flood(analysis->record);
    symptoms[SYMPTOM_LOST_WORK] =
        of_hours(analysis, analysis->summary.figures[FIGURE_LOST_GPU_HOURS], 0.05);
    symptoms[SYMPTOM_DENIED] = find_denied(analysis);
}

/* Every family of moves gets a chance, since a symptom can be missing from the one run that was
 * read.
 */
static double promise_of(const struct symptom *symptoms, enum symptom_kind one,
                         enum symptom_kind other)
{
    return 0.4 + 0.6 * fmax(symptoms[one].severity, symptoms[other].severity);
}

void likely_changes(const struct change_query *query, struct arena *arena, move_list *moves)
{
    const struct analysis *analysis = query->analysis;
    struct move_maker maker = {query->subject, analysis, query->restrictions, .arena = arena,
                               .moves = moves};
    struct symptom symptoms[SYMPTOM_COUNT];

    symptoms_read(analysis, symptoms);
    maker_open(&maker, query->concerns);
    moves_of_borrowing(&maker, promise_of(symptoms, SYMPTOM_FREE_GPUS, SYMPTOM_DENIED));
    moves_of_sizes(&maker, query->base ? query->base : maker.scenario,
                   0.8 * promise_of(symptoms, SYMPTOM_FREE_GPUS, SYMPTOM_FREE_GPUS));
    moves_of_queues(&maker, promise_of(symptoms, SYMPTOM_STARVED_GANGS, SYMPTOM_FLOOD));
    moves_of_rules(&maker, 0.2 + promise_of(symptoms, SYMPTOM_DENIED, SYMPTOM_LOST_WORK));
    moves_of_scheduler(&maker, promise_of(symptoms, SYMPTOM_STARVED_GANGS, SYMPTOM_LOST_WORK));
    moves_of_present_limits(&maker, promise_of(symptoms, SYMPTOM_FREE_GPUS, SYMPTOM_FLOOD));
    moves_of_new_limits(&maker, 0.7 * promise_of(symptoms, SYMPTOM_FLOOD, SYMPTOM_DENIED));
    if (analysis->summary.figures[FIGURE_HELD_GPU_HOURS] > 0 &&
        !summary_bounds(&analysis->summary, FIGURE_IDLE_GPU_HOURS).is_unknown)
        moves_of_idle_timeouts(
            &maker, promise_of(symptoms, SYMPTOM_IDLE_NOTEBOOKS, SYMPTOM_IDLE_NOTEBOOKS));
    maker_close(&maker);
    moves_sort(moves);
}
