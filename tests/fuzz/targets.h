/* targets.h - each parser as a function of any bytes, for libFuzzer and for the tests.
 *
 * A target aborts if the parser breaks a promise: that a failure has a message, or that what it
 * accepts is within its stated range.
 */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <assert.h>

#include "base/error.h"

/* `text` has a NUL after its `size` bytes. True if the parser accepted them. */
typedef bool fuzz_function(const char *text, size_t size);

fuzz_function fuzz_value, fuzz_cron, fuzz_zone, fuzz_table; /* values.c */
fuzz_function fuzz_series, fuzz_metrics;                    /* readings.c */
fuzz_function fuzz_scenario, fuzz_trace, fuzz_site;         /* scenarios.c */
fuzz_function fuzz_saved_run;                               /* saved_run.c */

struct fuzz_target {
    const char *name; /* of its folder in tests/fuzz/corpus/ */
    fuzz_function *run;
};

enum { FUZZ_TARGET_COUNT = 14 };
extern const struct fuzz_target fuzz_targets[FUZZ_TARGET_COUNT];

/* Check that a refusal has a message, and clear the error for the next call. */
static inline bool explained(bool is_accepted, struct error *error)
{
    assert(is_accepted || (error->kind == ERROR_INPUT && error->text[0]));
    *error = (struct error){0};
    return is_accepted;
}

#endif
