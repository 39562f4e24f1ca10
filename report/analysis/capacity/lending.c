#include "report/analysis/capacity/lending.h"

#include "model/capacity/calendar.h"
#include "report/analysis/common/attempt_usage.h"

/* One pool's loans while they are being filled. */
struct lending_account {
    struct loan_result *loans;
    size_t count;
    size_t first_open;         /* the loans before this are over by `step.at_s` */
    struct capacity_step step; /* in force */
};

static bool is_measured(const struct record *record, const struct handback *handback)
{
    return interval_overlap_s(loan_promised(&handback->loan), record->measured) > 0;
}

static struct loan_result loan_result_of(const struct record *record, struct handback handback)
{
    int64_t promised_s = interval_overlap_s(loan_promised(&handback.loan), record->measured);

    return (struct loan_result){
        .handback = handback,
        .late_s = handback.emptied_s == NO_TIME_S
                      ? NO_TIME_S
                      : max64(0, handback.emptied_s - handback.loan.closes_s),
        .time.promised = gpu_time_of(record->scenario->pools[handback.pool].mgpus, promised_s),
    };
}

/* Give each pool its part of `lending->loans`, and fill that with its measured hand-backs. */
static struct lending_account *open_accounts(const struct record *record, struct lending *lending)
{
    const struct scenario *scenario = record->scenario;
    struct lending_account *accounts = memory_zeroed(scenario->pool_count, sizeof *accounts);
    const struct handback *handbacks = record->handbacks.items;

    for (size_t i = 0; i < record->handbacks.count; i++)
        accounts[handbacks[i].pool].count += is_measured(record, &handbacks[i]);
    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        struct loan_result *loans = lending->loans + lending->loan_count;

        lending->loan_count += accounts[pool].count;
        accounts[pool] = (struct lending_account){.loans = loans,
                                                  .step.usable_mgpus = scenario->pools[pool].mgpus};
    }
    for (size_t i = 0; i < record->handbacks.count; i++) {
        struct lending_account *account = &accounts[handbacks[i].pool];

        if (is_measured(record, &handbacks[i]))
            account->loans[account->count++] = loan_result_of(record, handbacks[i]);
    }
    return accounts;
}

/* Add the usable time of the present step to the loans that it overlaps. The step ends at `next`.
 */
static void count_usable(struct lending_account *account, struct capacity_step next,
                         struct interval measured)
{
    struct interval step = {max64(account->step.at_s, measured.from_s),
                            min64(next.at_s, measured.to_s)};

    for (; account->first_open < account->count; account->first_open++) {
        struct loan_result *result = &account->loans[account->first_open];
        struct interval usable = loan_usable(&result->handback.loan);

        result->time.usable +=
            gpu_time_of(account->step.usable_mgpus, interval_overlap_s(usable, step));
        if (usable.to_s > next.at_s)
            break;
    }
    account->step = next;
}

/* The loan in which an attempt started, or NULL. */
static struct loan_result *find_loan(const struct lending_account *account, int64_t start_s)
{
    size_t low = 0, high = account->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (account->loans[middle].handback.loan.stop_s <= start_s)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == account->count || account->loans[low].handback.loan.ready_s > start_s)
        return NULL;
    return &account->loans[low];
}

static void count_attempt(const struct record *record, const struct attempt *attempt,
                          const struct lending_account *accounts)
{
    const struct scenario *scenario = record->scenario;
    struct loan_result *result =
        find_loan(&accounts[scenario->demands[attempt->demand].pool], attempt->start_s);

    if (!result)
        return;
    struct usage usage = usage_of(scenario, attempt);
    struct interval kept = {usage.work.from_s, usage.work.to_s - attempt_lost_s(attempt, &usage)};

    result->time.held += gpu_time_of(usage.mgpus, interval_overlap_s(usage.held, record->measured));
    result->time.useful += gpu_time_of(usage.mgpus, interval_overlap_s(kept, record->measured));
    result->interruptions += attempt->outcome == OUTCOME_INTERRUPTED;
}

static struct pool_lending sum_account(const struct lending_account *account)
{
    struct pool_lending total = {.loans = account->loans, .loan_count = account->count};

    for (size_t i = 0; i < account->count; i++) {
        const struct loan_result *result = &account->loans[i];

        total.returned_count += result->late_s != NO_TIME_S;
        total.late_count += result->late_s > 0;
        total.worst_late_s = max64(total.worst_late_s, result->late_s);
        total.interruptions += result->interruptions;
        total.time.promised += result->time.promised;
        total.time.usable += result->time.usable;
        total.time.held += result->time.held;
        total.time.useful += result->time.useful;
    }
    return total;
}

struct lending *lending_create(const struct record *record)
{
    uint32_t pool_count = record->scenario->pool_count;

    if (record->handbacks.count == 0)
        return NULL;
    struct lending *lending =
        memory_zeroed(1, sizeof *lending + pool_count * sizeof *lending->pools);

    lending->loans = memory_zeroed(record->handbacks.count, sizeof *lending->loans);
    struct lending_account *accounts = open_accounts(record, lending);

    for (size_t i = 0; i < record->capacity.count; i++)
        count_usable(&accounts[record->capacity.items[i].pool], record->capacity.items[i],
                     record->measured);
    for (size_t i = 0; i < record->attempts.count; i++)
        count_attempt(record, &record->attempts.items[i], accounts);
    for (uint32_t pool = 0; pool < pool_count; pool++) {
        count_usable(&accounts[pool], (struct capacity_step){.at_s = NEVER_S}, record->measured);
        lending->pools[pool] = sum_account(&accounts[pool]);
    }
    free(accounts);
    return lending;
}

void lending_destroy(struct lending *lending)
{
    if (lending)
        free(lending->loans);
    free(lending);
}
