#include "policy/accel/node_survey.h"

/* A borrower can be evicted only while every quota between it and the preemptor is over size. Any
 * of those would be right for a lead. The one with the least excess is chosen, since it is the
 * first to get back to its size. `borrower` is the choice so far, or NULL.
 */
static const struct quota_state *least_borrower(const struct quota_state *borrower,
                                                const struct node_occupant *victim,
                                                const struct node_query *query)
{
    if (occupant_is_victim_at_any_size(victim, query))
        return borrower;
    for (const struct quota_state *quota = victim->owner->quota;
         !quota_state_contains(quota, query->quota); quota = quota->parent)
        if (!borrower || quota_excess_mgpus(quota) < quota_excess_mgpus(borrower))
            borrower = quota;
    return borrower;
}

/* Add the nodes of a victim that has several. A node that it fills alone is left out if that is
 * sure to hold a slot, since the node then has a gain and is added for that.
 */
static void add_other_nodes(const struct node_occupant *victim, const struct node_query *query,
                            struct node_survey *survey)
{
    const struct footprint *footprint = &victim->job->allocation->footprint;
    const uint32_t *node_gpus = query->quota->pool->config->node_gpus;

    if (victim->job->survey == survey->id)
        return;
    victim->job->survey = survey->id;
    for (size_t i = 0; i < footprint->count; i++) {
        const struct piece *piece = &footprint->items[i];

        if (count_bits(piece->units) * piece->mgpus < node_gpus[piece->node] * GPU_MGPUS ||
            node_gpus[piece->node] < query->slot.gpus || !host_is_empty(query->slot.host))
            vec_push(survey->leads, (struct node_lead){{kind_priority(victim->kind),
                                                        footprint->mgpus, piece->node},
                                                       least_borrower(NULL, victim, query)});
    }
}

/* A lower bound on the price. For the priority, take victims, lowest first, until enough GPUs are
 * free. For the GPUs, add up the victims that cannot be left out. */
void node_survey_add(struct node_survey *survey, const struct node_note *note, uint32_t node,
                     const struct node_query *query, const struct victim_filter *filter)
{
    int64_t lacking_gpus =
        (slots_in(&note->free, &query->slot) + 1) * query->slot.gpus - note->free.gpus;
    int64_t victim_gpus = 0, least_mgpus = UNLIMITED_MGPUS;
    struct node_lead lead = {.least.node = node};

    for (size_t i = 0; i < note->occupants.count; i++) {
        const struct node_occupant *occupant = &note->occupants.items[i];

        if (!occupant_is_victim(occupant, query, filter))
            continue;
        if (victim_gpus < lacking_gpus)
            lead.least.top_priority = kind_priority(occupant->kind);
        victim_gpus += occupant->held.gpus;
        least_mgpus = min64(least_mgpus, occupant->job->allocation->mgpus);
        if (occupant->job->allocation->footprint.count > 1)
            add_other_nodes(occupant, query, survey);
    }
    for (size_t i = 0; i < note->occupants.count; i++) {
        const struct node_occupant *occupant = &note->occupants.items[i];

        if (victim_gpus - occupant->held.gpus >= lacking_gpus ||
            !occupant_is_victim(occupant, query, filter))
            continue;
        lead.borrower = least_borrower(lead.borrower, occupant, query);
        if (occupant->job->allocation->footprint.count == 1)
            lead.least.mgpus += occupant->job->allocation->mgpus;
    }
    lead.least.mgpus = max64(lead.least.mgpus, least_mgpus);
    vec_push(survey->leads, lead);
}
