/* node_survey.h - list the nodes that a try node by node might win, each with its least price. */
#ifndef POLICY_ACCEL_NODE_SURVEY_H
#define POLICY_ACCEL_NODE_SURVEY_H

#include "policy/accel/node_notes.h"

struct node_survey {
    node_leads *leads;
    uint64_t id; /* a number that no other survey has */
};

/* Add a node that has a gain. If one of its victims also has workers on other nodes, those are
 * added too, since evicting it there frees its GPUs here.
 */
void node_survey_add(struct node_survey *survey, const struct node_note *note, uint32_t node,
                     const struct node_query *query, const struct victim_filter *filter);

#endif
