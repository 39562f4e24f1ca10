/* compare.h - compare the engine's run with the naive model's. */
#ifndef TESTS_NAIVE_COMPARE_H
#define TESTS_NAIVE_COMPARE_H

#include "base/error.h"
#include "tests/naive/naive.h"

/* Every attempt, every job's result, every hand-back, the whole ledger and each quota's use above
 * its size, exactly. The error is the first difference.
 */
bool naive_agrees(const struct naive_result *naive, const struct record *engine,
                  struct error *error);

/* The same for the records alone. `naive` may also be a record of the plain pass. */
bool records_agree(const struct record *naive, const struct record *engine, struct error *error);

#endif
