/* generate.h - random scenarios, as YAML that anyone can replay.
 *
 * They are small, with round numbers so that ties are common. Each draws its own mix of features,
 * so some are plain and some combine many rules.
 */
#ifndef TESTS_NAIVE_GENERATE_H
#define TESTS_NAIVE_GENERATE_H

#include "tests/naive/genre.h"
#include <stdint.h>

/* The same text for the same seed. The caller frees it. Every setting has a line of its own. */
char *generate_scenario(enum genre genre, uint64_t seed);

#endif
