#include "policy/scheduler/native/reasons.h"

/* How near a rule comes to taking a job before anybody is removed, in the best of its tries. */
static enum fate judge_in_any_try(struct search search, const struct allocation *allocation)
{
    const struct own_tries *tries = rule_ops(search.rule)->own_tries;
    enum fate nearest = rule_judge(&search, allocation);

    while (tries && nearest != FATE_NO_RULE && nearest != FATE_EVICTED &&
           (search.claimant = tries->next_claimant(&search))) {
        enum fate fate = rule_judge(&search, allocation);

        nearest = fate > nearest ? fate : nearest;
    }
    return nearest;
}

/* The rule that comes nearest to taking an ordinary job. Of two that come as near, the first. */
static struct appraisal judge_by_rules(const struct policies *policies,
                                       const struct queue_entry *entry,
                                       const struct allocation *allocation)
{
    struct policy_list rules = entry->job_class->key.quota->config->rules;
    struct search search = {&policies->scheduling, NULL, entry->job, &entry->job_class->key, NULL};
    struct appraisal nearest = {.attempt = &allocation->attempt, .fate = FATE_NO_RULE};

    for (uint32_t i = 0; i < rules.count && nearest.fate != FATE_EVICTED; i++) {
        search.rule = &rules.items[i];

        enum fate fate = judge_in_any_try(search, allocation);
        if (fate > nearest.fate) {
            nearest.fate = fate;
            nearest.rule = rule_number(search.rule);
            nearest.condition = rule_ops(search.rule)->condition;
        }
    }
    return nearest;
}

/* FATE_EVICTED here means only that the job is a candidate. */
static struct appraisal judge(const struct policies *policies, const struct queue_entry *entry,
                              const struct allocation *allocation)
{
    const struct job_spec *spec = allocation->job->spec;
    struct appraisal appraisal = {
        .attempt = &allocation->attempt, .fate = FATE_EVICTED, .rule = rule_number(NULL)};

    if (entry->job_class->key.is_spot)
        appraisal.fate = FATE_NO_RULE;
    else if (!allocation->attempt.is_spot)
        appraisal = judge_by_rules(policies, entry, allocation);
    if (appraisal.fate != FATE_EVICTED || allocation->is_preemptible)
        return appraisal;
    appraisal.until_s = allocation->attempt.start_s + spec->min_runtime_s;
    if (!allocation->attempt.is_spot && !spec->preemptible)
        appraisal.fate = FATE_NOT_PREEMPTIBLE;
    else
        appraisal.fate =
            allocation->state == ALLOCATION_RUNNING ? FATE_MIN_RUNTIME : FATE_IN_HANDOVER;
    return appraisal;
}

static bool has_rule(const struct job_key *key)
{
    struct policy_list rules = key->quota->config->rules;

    for (uint32_t i = 0; i < rules.count && !key->is_spot; i++)
        if (rule_is_for(&rules.items[i], key->priority))
            return true;
    return false;
}

static void count_candidates(const struct policies *policies, const struct queue_entry *entry,
                             struct wait *wait)
{
    const struct job_key *key = &entry->job_class->key;
    const struct pool_state *pool = key->quota->pool;
    bool may_evict_ordinary = has_rule(key);

    for (size_t i = 0; i < pool->allocations.count; i++) {
        const struct allocation *allocation = pool->allocations.items[i];

        if (allocation->is_preemptible && (may_evict_ordinary || allocation->attempt.is_spot) &&
            judge(policies, entry, allocation).fate == FATE_EVICTED)
            wait->candidate_mgpus += allocation->mgpus;
    }
    if (wait->candidate_mgpus > 0)
        wait->no_victims = NO_VICTIMS_NOT_ENOUGH;
    else
        wait->no_victims = may_evict_ordinary ? NO_VICTIMS_ELIGIBLE : NO_VICTIMS_NO_RULE;
}

static void describe_shortage(const struct job_key *key, struct wait *wait)
{
    struct quota_step full = fit_blocking_step(key);

    placement_describe_shortage(key->quota->pool->placement, key->demand, wait);
    if (full.quota) {
        wait->kind = WAIT_QUOTA_FULL;
        wait->short_mgpus = full.mgpus - quota_room_mgpus(full.quota);
        wait->quota = full.quota->quota_id;
        wait->used_mgpus = quota_used_mgpus(full.quota);
        wait->limit_mgpus = full.quota->size_mgpus + full.quota->borrow_mgpus;
    }
}

/* Up to MOST_COUNTED_AHEAD. */
static uint32_t count_ahead(const struct queue_entry *entry)
{
    uint64_t key = entry->in_class.key;
    uint32_t count = 0;

    for (const struct equivalence_class *job_class = queue_first_class(entry->job_class->queue);
         job_class && job_class->in_queue.key < key && count < MOST_COUNTED_AHEAD;
         job_class = queue_next_class(job_class))
        for (const struct queue_entry *other = class_first(job_class);
             other && other->in_class.key < key && count < MOST_COUNTED_AHEAD;
             other = entry_next_in_class(other))
            count++;
    return count;
}

struct wait reasons_for_wait(const struct policies *policies, struct victim_search *search,
                             struct queue_entry *entry)
{
    const struct job_key *key = &entry->job_class->key;
    const struct equivalence_class *first = queue_first_class(entry->job_class->queue);
    struct wait wait = {.kind = WAIT_INTERVAL,
                        .demand = entry->demand,
                        .is_spot = key->is_spot,
                        .head = first ? class_first(first)->job->id : NO_ID};

    if (!key->quota->pool->is_open) {
        wait.kind = WAIT_POOL_CLOSED;
    } else if (entry->job_class->is_left_out) {
        policies_leave_out(policies, entry->job_class, &wait);
    } else if (!entry_is_offered(entry)) {
        wait.kind = WAIT_BEHIND;
        wait.count = count_ahead(entry);
    } else {
        struct offer offer = offer_of_entry(entry);
        enum verdict_kind verdict = offer_verdict(policies, search, &offer, &wait).kind;

        if (verdict == VERDICT_AWAITS_HANDOVER)
            wait.kind = WAIT_HANDOVER;
        if (verdict == VERDICT_NO_ROOM) {
            describe_shortage(key, &wait);
            count_candidates(policies, entry, &wait);
        }
    }
    return wait;
}

/* Make the plain search, and mark what it does with each job. Returns whether it succeeds. */
static bool mark_fates(const struct policies *policies, const struct queue_entry *entry,
                       enum victim_order order, struct victim_mark *marks)
{
    struct victim_search search = {.scheduling = &policies->scheduling, .marks = marks};
    bool is_success = victims_choose(&search, entry);

    if (is_success)
        victims_reorder(&search, order);
    for (size_t i = 0; is_success && i < search.chosen.count; i++)
        marks[search.chosen.items[i].allocation->index] =
            (struct victim_mark){FATE_EVICTED, search.chosen.items[i].rule};
    victim_search_free(&search);
    return is_success;
}

/* A candidate that a failed search never took no longer met its rule's condition at its turn. */
static void read_mark(struct victim_mark mark, bool is_success, struct appraisal *candidate)
{
    if (mark.fate == FATE_NO_RULE) {
        enum fate lapsed = candidate->condition ? FATE_CONDITION : FATE_NOT_OVER;

        candidate->fate = is_success ? FATE_NOT_REACHED : lapsed;
        return;
    }
    candidate->fate = is_success && mark.fate == FATE_NOT_ENOUGH ? FATE_SPARED : mark.fate;
    candidate->rule = mark.rule;
}

void reasons_for_victims(const struct policies *policies, const struct queue_entry *entry,
                         bool has_searched, enum victim_order order,
                         const struct observer *observer)
{
    const struct pool_state *pool = entry->job_class->key.quota->pool;
    struct victim_mark *marks = memory_zeroed(pool->allocations.count, sizeof *marks);
    bool is_success = has_searched && mark_fates(policies, entry, order, marks);

    for (size_t i = 0; i < pool->allocations.count; i++) {
        const struct allocation *allocation = pool->allocations.items[i];
        struct appraisal candidate = judge(policies, entry, allocation);

        if (marks[i].fate == FATE_EVICTED || (candidate.fate == FATE_EVICTED && has_searched))
            read_mark(marks[i], is_success, &candidate);
        else if (candidate.fate == FATE_EVICTED)
            candidate.fate = FATE_NOT_OFFERED;
        if (allocation->state != ALLOCATION_RESERVED)
            observer->candidate(observer->context, &candidate);
    }
    free(marks);
}
