/* advise.h - search for a better policy on the same hardware and the same jobs, and prove it. */
#ifndef STUDY_ADVISE_ADVISE_H
#define STUDY_ADVISE_ADVISE_H

#include "study/advise/guards.h"
#include "study/moves/restrictions.h"

struct advise_request {
    struct subject subject;
    const struct scenario *base; /* the subject, loaded */
    struct standard standard;
    const struct restrictions *restrictions;
    size_t budget;       /* 0: the default */
    uint32_t seed_count; /* to hold out; 0: the default */
    enum grouping grouping;
};

/* NULL if the base cannot be run, or lacks the figure. Release the advice with advice_destroy. */
struct advice *advise_perform(const struct advise_request *request,
                              const struct thread_pool *thread_pool, struct error *error);

#endif
