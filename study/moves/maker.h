/* maker.h - what the files that list moves share: one run, and ways to turn a key into a move. */
#ifndef STUDY_MOVES_MAKER_H
#define STUDY_MOVES_MAKER_H

#include "study/moves/restrictions.h"
#include "study/tuning/adjustment.h"

/* A place for a key is a quota's id, or one of these. */
#define AT_THE_TOP NO_ID
#define IN_EVERY_QUOTA (NO_ID - 1)

#define MOST_PLACES 24

struct quota_facts {
    const struct yaml *node;      /* its mapping; NULL for a root that the file leaves implied */
    unsigned priorities, modules; /* of its own jobs, as sets */
    int64_t largest_mgpus;        /* of the jobs in it and below it */
    double concern;               /* from 0 to 1: how much a change to it is likely to matter */
};

struct move_maker {
    const struct subject *subject;
    const struct analysis *analysis;         /* of a run of the subject */
    const struct restrictions *restrictions; /* or NULL */
    bool varies_facts;                       /* keys whose role is PARAM_IS_FACT are varied too */
    struct arena *arena;
    move_list *moves;

    /* maker_open fills in the rest. */
    const struct scenario *scenario;
    const struct yaml *tree;
    struct quota_facts *quotas;
    unsigned priorities, modules; /* of all the jobs */
    bool has_borrowing;           /* some quota may go over its size */
    /* Where to try a quota's key: in every quota, and then in each of those of most concern. */
    uint32_t places[1 + MOST_PLACES];
    size_t place_count;
};

/* `concerns` goes by quota. Where it is NULL, they follow from the waits in the run. */
void maker_open(struct move_maker *maker, const double *concerns);
void maker_close(struct move_maker *maker);

/* "vision", or "every quota". */
const char *maker_name(const struct move_maker *maker, uint32_t place);
/* What the file, with the subject's changes, has under a key of one part there; or NULL. */
const struct yaml *maker_written(const struct move_maker *maker, uint32_t place, const char *key);

/* The adjustment that sets a key. Where it cannot be set in every quota, it is set in those where
 * it can. It has no settings if that leaves none. `key` and `value` must be in the arena, or
 * static.
 */
__attribute__((format(printf, 5, 6))) struct adjustment maker_set(const struct move_maker *maker,
                                                                  uint32_t place, const char *key,
                                                                  const char *value,
                                                                  const char *words, ...);

/* Add the move that makes these adjustments, unless one of them has no settings. Its promise is
 * scaled by the concern of `place`.
 */
void maker_add_all(struct move_maker *maker, uint32_t place, double promise,
                   const struct adjustment *adjustments, size_t count);
void maker_add(struct move_maker *maker, uint32_t place, double promise,
               struct adjustment adjustment);

/* YAML in flow style, in the arena. A `node` that is NULL, or not of that kind, counts as empty. */
const char *maker_text(const struct move_maker *maker, const struct yaml *node);
const char *maker_mapping_with(const struct move_maker *maker, const struct yaml *node,
                               const char *key, const char *value);
/* `item` takes the place of item number `place`, or is added after the last. NULL removes one. */
const char *maker_list_with(const struct move_maker *maker, const struct yaml *node, uint32_t place,
                            const char *item);

/* A number of GPUs as a scenario writes it. */
const char *maker_gpus(const struct move_maker *maker, int64_t mgpus);
/* "gpus", or "gpus.a100" where there are several pools. */
const char *maker_pool_key(const struct move_maker *maker, const char *key, uint32_t pool);

#endif
