#include "policy/scheduler/native/audit.h"

#include "policy/scheduler/accel_check.h"

/* The unit of a budget is one candidate that a search reads. */
#define FIRST_BUDGET 10000000
#define BUDGET_PER_PASS 1000
#define COST_OF_A_TEST 10

struct audit {
    const struct policies *policies;
    struct acceleration *acceleration;
    enum victim_order order;
    struct victim_search plain, indexed;
    struct victim_search *search; /* for the offers that were filtered out */
    int64_t budget, plain_budget; /* for those offers; for the plain search for victims */
    size_t last_class;            /* the last that was tested */
};

struct audit *audit_create(const struct policies *policies, struct accel *accel,
                           struct acceleration *acceleration, enum victim_order order)
{
    struct audit *audit = memory_zeroed(1, sizeof *audit);

    *audit = (struct audit){
        .policies = policies,
        .acceleration = acceleration,
        .order = order,
        .plain.scheduling = &policies->scheduling,
        .indexed = {.scheduling = &policies->scheduling, .accel = accel, .only_reads_index = true},
        .search = &audit->plain,
        .budget = FIRST_BUDGET,
        .plain_budget = FIRST_BUDGET};
    return audit;
}

void audit_destroy(struct audit *audit)
{
    if (!audit)
        return;
    victim_search_free(&audit->plain);
    victim_search_free(&audit->indexed);
    free(audit);
}

static void fail(struct audit *audit, const struct queue_entry *entry, const char *finding)
{
    accel_check(audit->acceleration, audit->policies->scheduling.cluster, false, entry->job,
                finding);
}

static bool can_start(struct audit *audit, struct victim_search *search, const struct offer *offer)
{
    audit->acceleration->checked_offers++;
    return offer_verdict(audit->policies, search, offer, NULL).kind == VERDICT_STARTS;
}

static void check_victims(struct audit *audit, const struct offer *chosen,
                          const struct victims *victims)
{
    struct victim_search *search = audit->plain_budget > 0 ? &audit->plain : &audit->indexed;
    const struct victims *plain = &search->chosen;
    int64_t read_count = audit->plain.list.read_count;
    bool is_same = can_start(audit, search, chosen);

    if (is_same)
        victims_reorder(search, audit->order);
    audit->plain_budget -= audit->plain.list.read_count - read_count;
    is_same = is_same && plain->count == victims->count;
    for (size_t i = 0; is_same && i < plain->count; i++)
        is_same = plain->items[i].allocation == victims->items[i].allocation &&
                  plain->items[i].rule == victims->items[i].rule;
    if (!is_same)
        fail(audit, chosen->entry, "started, but the plain test does not give the same victims");
}

static void check_entry(struct audit *audit, struct queue_entry *entry, const struct offer *chosen)
{
    struct offer offer = offer_of_entry(entry);

    audit->budget -= COST_OF_A_TEST;
    if (chosen && (entry == chosen->entry ||
                   offers_compare(&audit->policies->scheduling, &offer, chosen) > 0))
        return;

    int64_t read_count = audit->search->list.read_count;
    if (can_start(audit, audit->search, &offer))
        fail(audit, entry, "could have started, but was filtered out");
    audit->budget -= audit->search->list.read_count - read_count;
}

static void check_class(struct audit *audit, const struct equivalence_class *job_class,
                        const struct offer *chosen)
{
    struct queue_entry *first = class_first(job_class);

    if (!first)
        return;
    if (job_class->is_left_out != policies_leave_out(audit->policies, job_class, NULL))
        fail(audit, first, "is in its queue although a limit leaves it out, or the reverse");
    if (!class_is_offered(job_class))
        return;
    for (struct queue_entry *entry = first; entry && entry_is_offered(entry) && audit->budget > 0;
         entry = entry_next_in_class(entry)) {
        check_entry(audit, entry, chosen);
        /* Beyond the first budget, the jobs of a class are tested only where they may differ. */
        if (audit->search == &audit->indexed && !audit->policies->has_hold_backs)
            break;
    }
}

void audit_pass(struct audit *audit, const struct offer *chosen, const struct victims *victims,
                const struct job_state *direct)
{
    const struct waiting *waiting = audit->policies->scheduling.waiting;
    size_t count = waiting->classes.count;

    if (direct && (!chosen || chosen->entry != job_entries(direct) || victims->count > 0))
        fail(audit, job_entries(direct),
             "would have started directly, but a pass does not start it");
    if (chosen)
        check_victims(audit, chosen, victims);
    if (audit->budget <= 0)
        audit->search = &audit->indexed;
    audit->budget += BUDGET_PER_PASS;
    audit->plain_budget += BUDGET_PER_PASS / 4;
    for (size_t i = 0; i < count && audit->budget > 0; i++) {
        audit->last_class = (audit->last_class + 1) % count;
        check_class(audit, waiting->classes.items[audit->last_class], chosen);
    }
}
