#include "base/random/distribution.h"

#include <math.h>

struct distribution distribution_constant(int64_t value)
{
    return (struct distribution){.center = value, .min = value, .max = value};
}

static double total_weight(const struct distribution *distribution)
{
    return distribution->choices[distribution->choice_count - 1].weight_so_far;
}

static int64_t choose(const struct distribution *distribution, struct random *random)
{
    double mark = random_unit(random) * total_weight(distribution);
    const struct choice *choice = distribution->choices;

    for (size_t count = distribution->choice_count; count > 1; count -= count / 2)
        choice += choice[count / 2 - 1].weight_so_far <= mark ? count / 2 : 0;
    return choice->value;
}

static int64_t draw_uniform(const struct distribution *distribution, struct random *random)
{
    int64_t steps = (distribution->max - distribution->min) / distribution->step;

    return distribution->min +
           (int64_t)random_below(random, (uint64_t)steps + 1) * distribution->step;
}

static double clamp(const struct distribution *distribution, double value)
{
    return fmin(fmax(value, (double)distribution->min), (double)distribution->max);
}

static int64_t settle(const struct distribution *distribution, double value)
{
    double step = (double)distribution->step;

    return (int64_t)clamp(distribution, round(value / step) * step);
}

int64_t distribution_draw(const struct distribution *distribution, struct random *random)
{
    double center = (double)distribution->center;

    switch (distribution->kind) {
    case DISTRIBUTION_CHOICE:
        return choose(distribution, random);
    case DISTRIBUTION_UNIFORM:
        return draw_uniform(distribution, random);
    case DISTRIBUTION_EXPONENTIAL:
        return settle(distribution, random_exponential(random, center));
    case DISTRIBUTION_LOGNORMAL:
        return settle(distribution, random_lognormal(random, center, distribution->sigma));
    default:
        return distribution->center;
    }
}

double distribution_mean(const struct distribution *distribution)
{
    double sum = 0, weight_before = 0;

    if (distribution->kind == DISTRIBUTION_UNIFORM)
        return ((double)distribution->min + (double)distribution->max) / 2;
    if (distribution->kind != DISTRIBUTION_CHOICE)
        return clamp(distribution,
                     (double)distribution->center * exp(pow(distribution->sigma, 2) / 2));
    for (size_t i = 0; i < distribution->choice_count; i++) {
        struct choice choice = distribution->choices[i];

        sum += (double)choice.value * (choice.weight_so_far - weight_before);
        weight_before = choice.weight_so_far;
    }
    return sum / total_weight(distribution);
}
