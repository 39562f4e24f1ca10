#include "base/random/random.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/intern.h"

/* SplitMix64, which xoshiro's authors advise for filling its state. */
static uint64_t split_mix(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);

    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

uint64_t seed_with_number(uint64_t seed, uint64_t number)
{
    uint64_t mixed = split_mix(&seed) ^ number;

    return split_mix(&mixed);
}

uint64_t seed_with_name(uint64_t seed, const char *name)
{
    return seed_with_number(seed, hash_bytes(name, strlen(name)));
}

struct random random_start(uint64_t seed)
{
    struct random random;

    for (size_t i = 0; i < COUNT_OF(random.state); i++)
        random.state[i] = split_mix(&seed);
    return random;
}

static uint64_t rotate_left(uint64_t bits, int by)
{
    return bits << by | bits >> (64 - by);
}

uint64_t random_bits(struct random *random)
{
    uint64_t *state = random->state;
    uint64_t bits = rotate_left(state[0] + state[3], 23) + state[0];
    uint64_t shifted = state[1] << 17;

    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate_left(state[3], 45);
    return bits;
}

uint64_t random_below(struct random *random, uint64_t bound)
{
    assert(bound > 0);
    uint64_t unfair = -bound % bound;
    uint64_t bits = random_bits(random);

    while (bits < unfair)
        bits = random_bits(random);
    return bits % bound;
}

double random_unit(struct random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

double random_exponential(struct random *random, double mean)
{
    return -mean * log(1 - random_unit(random));
}

double random_lognormal(struct random *random, double median, double sigma)
{
    /* Box and Muller's transform. */
    double radius = sqrt(random_exponential(random, 2));
    double normal = radius * cos(2 * M_PI * random_unit(random));

    return median * exp(sigma * normal);
}
