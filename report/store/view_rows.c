/* The rows behind the views of a run's quotas, jobs, attempts, slices, hand-backs and sharing. */
#include "base/zone.h"
#include "report/analysis/capacity/fair_shares.h"
#include "report/analysis/capacity/lending.h"
#include "report/analysis/jobs/denials.h"
#include "report/store/rows.h"
#include "report/store/schema.h"
#include "report/store/tables.h"

struct saving {
    struct store *store;
    int64_t run_id;
    const struct record *record;
    const struct scenario *scenario;
    int64_t *first_kinds; /* by spec: a kind is a spec in one of its pools */
    bool *is_plain;       /* by job: it has one attempt, which its own row describes */
    int64_t outcome_codes[OUTCOME_COUNT];
};

static struct sql_cell key(const struct saving *saving, size_t item)
{
    return cell_key(saving->run_id, item);
}

static struct sql_cell cell_pool(const struct saving *saving, uint32_t pool)
{
    return cell_text(saving->scenario->pools[pool].name);
}

static struct sql_cell cell_quota(const struct saving *saving, uint32_t quota)
{
    return cell_text(quota == NO_ID ? NULL : saving->scenario->quotas[quota].name);
}

static struct sql_cell cell_outcome(const struct saving *saving, enum outcome outcome)
{
    return cell_integer(saving->outcome_codes[outcome]);
}

static struct sql_cell cell_kind(const struct saving *saving, uint32_t job, uint32_t demand)
{
    uint32_t spec = scenario_job(saving->scenario, job)->spec;

    return cell_integer(saving->first_kinds[spec] + demand -
                        saving->scenario->specs[spec].first_demand);
}

static void insert_scenario(const struct saving *saving)
{
    const struct scenario *scenario = saving->scenario;
    const struct record *record = saving->record;

    sql_run(saving->store,
            "INSERT INTO scenario_rows (id, start, timezone, finish, measure_from, measure_to, "
            "text, currency) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            CELLS(key(saving, 0), cell_text(date_rfc3339(NULL, scenario->start_unix_s).text),
                  cell_text(zone_name(scenario->zone)), cell_integer(record->end_s),
                  cell_integer(record->measured.from_s), cell_integer(record->measured.to_s),
                  cell_text(scenario->text), cell_text(scenario->currency)));
}

/* Every quota has a row for the first pool, and for each other in which it has GPUs. */
static void insert_quotas(const struct saving *saving)
{
    struct rows rows = {.store = saving->store,
                        .table = "quota_rows (id, quota, parent, pool, gpus)"};
    size_t count = 0;

    for (uint32_t id = 0; id < saving->scenario->quota_count; id++) {
        const struct quota *quota = &saving->scenario->quotas[id];

        for (uint32_t pool = 0; pool < saving->scenario->pool_count; pool++)
            if (pool == 0 || quota->size_mgpus[pool] > 0)
                rows_add(&rows, CELLS(key(saving, count++), cell_quota(saving, id),
                                      cell_quota(saving, quota->parent), cell_pool(saving, pool),
                                      cell_real(mgpus_to_gpus(quota->size_mgpus[pool]))));
    }
    rows_end(&rows);
}

static void insert_kinds(const struct saving *saving)
{
    struct rows rows = {.store = saving->store,
                        .table = "kind_rows (id, quota, pool, module, priority, gpus)"};
    size_t count = 0;

    for (uint32_t id = 0; id < saving->scenario->spec_count; id++) {
        const struct job_spec *spec = &saving->scenario->specs[id];
        const struct demand *demands = &saving->scenario->demands[spec->first_demand];

        saving->first_kinds[id] = (int64_t)count;
        for (uint32_t i = 0; i < spec->demand_count; i++)
            rows_add(&rows,
                     CELLS(key(saving, count++), cell_quota(saving, spec->quota),
                           cell_pool(saving, demands[i].pool),
                           cell_text(module_names[spec->module]), cell_integer(spec->priority),
                           cell_real(mgpus_to_gpus(demands[i].mgpus))));
    }
    rows_end(&rows);
}

static bool is_plain(const struct attempt *attempt)
{
    return attempt->number == 1 && attempt->ends_job && attempt->preempted_by == NO_ID &&
           attempt->outcome != OUTCOME_RUNNING && !attempt->is_spot;
}

static void insert_attempts(const struct saving *saving)
{
    struct rows rows = {.store = saving->store,
                        .table = "attempt_rows (id, job, kind, attempt, start, finish, outcome, "
                                 "preempted_by, rule, spot)"};

    for (size_t i = 0; i < saving->record->attempts.count; i++) {
        const struct attempt *attempt = &saving->record->attempts.items[i];
        bool is_evicted = attempt->preempted_by != NO_ID;

        if (is_plain(attempt)) {
            saving->is_plain[attempt->job] = true;
            continue;
        }
        rows_add(&rows,
                 CELLS(key(saving, i), cell_integer(attempt->job),
                       cell_kind(saving, attempt->job, attempt->demand),
                       cell_integer(attempt->number), cell_integer(attempt->start_s),
                       cell_integer(attempt->finish_s), cell_outcome(saving, attempt->outcome),
                       is_evicted ? cell_integer(attempt->preempted_by) : NULL_CELL,
                       cell_text(is_evicted ? saving->record->scenario->rule_names[attempt->rule]
                                            : NULL),
                       cell_integer(attempt->is_spot)));
    }
    rows_end(&rows);
}

/* The newest run has the highest keys, so only its first job needs an id. SQLite numbers the rest
 * with no search. */
static void insert_jobs(const struct saving *saving)
{
    const struct job_table *table = &saving->scenario->table;
    struct rows rows = {.store = saving->store,
                        .table = "job_rows (id, name, kind, submit, duration, first_start, finish, "
                                 "wait, preemptions, outcome, plain, user)"};

    for (uint32_t id = 0; id < saving->record->job_count; id++) {
        const struct job *job = &table->jobs[id];
        const struct job_result *result = &saving->record->jobs[id];
        bool has_wait = result->outcome != OUTCOME_REJECTED;

        rows_add(&rows,
                 CELLS(id == 0 ? key(saving, 0) : NULL_CELL, cell_text(table->names + job->name),
                       cell_kind(saving, id, result->demand), cell_integer(job->submit_s),
                       cell_integer(job->duration_s), cell_time(result->first_start_s),
                       cell_time(result->finish_s),
                       has_wait ? cell_integer(result->wait_s) : NULL_CELL,
                       cell_integer(result->preemptions), cell_outcome(saving, result->outcome),
                       cell_integer(saving->is_plain[id]),
                       cell_text(job->user == NO_ID ? NULL : table->users[job->user])));
    }
    rows_end(&rows);
}

static void insert_slice_changes(const struct saving *saving)
{
    struct rows rows = {.store = saving->store, .table = "slice_rows (id, time, job, pool, state)"};

    for (size_t i = 0; i < saving->record->slice_changes.count; i++) {
        const struct slice_change *change = &saving->record->slice_changes.items[i];

        rows_add(&rows, CELLS(key(saving, i), cell_integer(change->at_s), cell_integer(change->job),
                              cell_pool(saving, change->pool),
                              cell_text(slice_state_names[change->state])));
    }
    rows_end(&rows);
}

/* A loan may have no beginning, or no end. */
static struct sql_cell cell_bound(int64_t time_s)
{
    return time_s > -NEVER_S / 2 && time_s < NEVER_S / 2 ? cell_integer(time_s) : NULL_CELL;
}

static struct sql_cell cell_hours(gpu_time time)
{
    return cell_real(gpu_time_hours(time));
}

static void insert_handbacks(const struct saving *saving)
{
    struct lending *lending = lending_create(saving->record);
    struct rows rows = {.store = saving->store,
                        .table = "handback_rows (id, pool, opens, ready, must_stop, planned, "
                                 "actual, late, interruptions, promised_gpu_hours, "
                                 "usable_gpu_hours, held_gpu_hours, useful_gpu_hours)"};

    for (size_t i = 0; lending && i < lending->loan_count; i++) {
        const struct loan_result *result = &lending->loans[i];
        const struct handback *handback = &result->handback;
        const struct loan *loan = &handback->loan;

        rows_add(&rows,
                 CELLS(key(saving, i), cell_pool(saving, handback->pool), cell_bound(loan->opens_s),
                       cell_bound(loan->ready_s), cell_bound(loan->stop_s),
                       cell_bound(loan->closes_s), cell_time(handback->emptied_s),
                       cell_time(result->late_s), cell_integer(result->interruptions),
                       cell_hours(result->time.promised), cell_hours(result->time.usable),
                       cell_hours(result->time.held), cell_hours(result->time.useful)));
    }
    rows_end(&rows);
    lending_destroy(lending);
}

static void insert_fair_shares(const struct saving *saving)
{
    struct fair_shares shares = fair_shares_of(saving->record);
    struct rows rows = {.store = saving->store,
                        .table = "fair_share_rows (id, quota, pool, step, weight, gpus, "
                                 "asked_gpus, fair_share_gpus, held_gpus)"};

    for (size_t i = 0; i < shares.rows.count; i++) {
        const struct fair_share *share = &shares.rows.items[i];
        const double *of = share->figures;

        rows_add(&rows, CELLS(key(saving, i), cell_quota(saving, share->quota),
                              cell_pool(saving, share->pool), cell_integer(shares.step_s),
                              cell_real(of[SHARE_WEIGHT]), cell_real(of[SHARE_SIZE]),
                              cell_real(of[SHARE_ASKED]), cell_real(of[SHARE_FAIR]),
                              cell_real(of[SHARE_HELD])));
    }
    rows_end(&rows);
    free(shares.rows.items);
}

static void insert_held_back(const struct saving *saving)
{
    struct rows rows = {.store = saving->store,
                        .table =
                            "held_back_rows (id, quota, limit_number, user, job_hours, gpu_hours)"};

    for (size_t i = 0; i < saving->record->held_back.count; i++) {
        const struct held_back *held = &saving->record->held_back.items[i];

        rows_add(&rows,
                 CELLS(key(saving, i), cell_quota(saving, held->quota), cell_integer(held->limit),
                       cell_text(held_back_user(saving->scenario, held)),
                       cell_real(held_back_job_hours(held)), cell_hours(held->asked)));
    }
    rows_end(&rows);
}

void view_rows_insert(struct store *store, int64_t run_id, const struct record *record)
{
    struct saving saving = {
        .store = store,
        .run_id = run_id,
        .record = record,
        .scenario = record->scenario,
        .first_kinds = memory_zeroed(record->scenario->spec_count, sizeof *saving.first_kinds),
        .is_plain = memory_zeroed(record->job_count, sizeof *saving.is_plain),
    };

    for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        saving.outcome_codes[outcome] = schema_outcome_code(store, outcome_names[outcome]);
    insert_scenario(&saving);
    insert_quotas(&saving);
    insert_kinds(&saving);
    insert_attempts(&saving);
    insert_jobs(&saving);
    insert_slice_changes(&saving);
    insert_handbacks(&saving);
    insert_fair_shares(&saving);
    insert_held_back(&saving);
    free(saving.first_kinds);
    free(saving.is_plain);
}
