/* lookahead.h - fetch into the processor's cache what the next arrivals and ends will read.
 *
 * Each event follows a chain of pointers to data that was last used thousands of events ago. So
 * each link is fetched one step before it is needed. None of this changes a result.
 */
#ifndef SIM_LOOKAHEAD_H
#define SIM_LOOKAHEAD_H

#include "sim/engine.h"

/* Call it after each arrival. */
void lookahead_arrivals(const struct engine *engine);

/* Call it as each second begins in which attempts end. */
void lookahead_ends(const struct engine *engine);

#endif
