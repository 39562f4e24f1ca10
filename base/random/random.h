/* random.h - seeded random numbers (xoshiro256++), and the distributions that scenarios draw from.
 *
 * A stream is a plain value. Each use takes a stream of its own, named for what it decides, so that
 * adding one use never changes the numbers of another.
 */
#ifndef BASE_RANDOM_RANDOM_H
#define BASE_RANDOM_RANDOM_H

#include <stdint.h>

struct random {
    uint64_t state[4];
};

/* Mix a name or a number into a seed: random_start(seed_with_name(seed, "failures")). */
uint64_t seed_with_name(uint64_t seed, const char *name);
uint64_t seed_with_number(uint64_t seed, uint64_t number);

struct random random_start(uint64_t seed);

uint64_t random_bits(struct random *random);
/* From 0 up to, but not including, `bound`, which is positive. */
uint64_t random_below(struct random *random, uint64_t bound);
/* From 0 up to, but not including, 1. */
double random_unit(struct random *random);
double random_exponential(struct random *random, double mean);
double random_lognormal(struct random *random, double median, double sigma);

#endif
