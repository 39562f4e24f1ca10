/* distribution.h - a whole number that is either fixed or drawn at random. */
#ifndef BASE_RANDOM_DISTRIBUTION_H
#define BASE_RANDOM_DISTRIBUTION_H

#include <stddef.h>

#include "base/random/random.h"

enum distribution_kind {
    DISTRIBUTION_CONSTANT,
    DISTRIBUTION_CHOICE,
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_EXPONENTIAL,
    DISTRIBUTION_LOGNORMAL,
};

struct choice {
    int64_t value;
    double weight_so_far; /* its own weight and those of the choices before it */
};

/* All zeroes is the constant 0. */
struct distribution {
    enum distribution_kind kind;
    int64_t center;   /* the constant, an exponential's mean, or a lognormal's median */
    int64_t min, max; /* no draw lies outside these */
    int64_t step;     /* draws are this far apart; at least 1 for the last three kinds */
    double sigma;
    const struct choice *choices; /* borrowed; their weights add up to more than 0 */
    size_t choice_count;
};

struct distribution distribution_constant(int64_t value);

/* Drawing a constant does not advance the random stream. */
int64_t distribution_draw(const struct distribution *distribution, struct random *random);

/* The approximate mean, for estimating how much work there will be. */
double distribution_mean(const struct distribution *distribution);

#endif
