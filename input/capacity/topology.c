#include "input/capacity/topology.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/units.h"

enum { SIDES = 3, CUBE_SIDE = 4, SIDE_BITS = 16, MAX_SIDE = (1 << SIDE_BITS) - 1 };

struct box {
    int side[SIDES];
};

#define BOX_FORMAT "%dx%dx%d"
#define BOX_SIDES(box) (box).side[0], (box).side[1], (box).side[2]

static const struct box sub_slices[] = {{{2, 2, 1}}, {{2, 2, 2}}, {{2, 2, 4}}, {{2, 4, 4}}};

static int64_t box_chips(struct box box)
{
    return (int64_t)box.side[0] * box.side[1] * box.side[2];
}

static int64_t box_shape(struct box box)
{
    return ((int64_t)box.side[0] << SIDE_BITS | box.side[1]) << SIDE_BITS | box.side[2];
}

static struct box shape_box(int64_t shape)
{
    return (struct box){{(int)(shape >> 2 * SIDE_BITS), (int)(shape >> SIDE_BITS & MAX_SIDE),
                         (int)(shape & MAX_SIDE)}};
}

static struct box box_sorted(struct box box)
{
    int least = (int)min64(box.side[0], min64(box.side[1], box.side[2]));
    int most = (int)max64(box.side[0], max64(box.side[1], box.side[2]));

    return (struct box){{least, box.side[0] + box.side[1] + box.side[2] - least - most, most}};
}

/* The rule that a box breaks, or NULL. */
static const char *broken_rule(struct box box)
{
    for (size_t i = 0; i < COUNT_OF(sub_slices); i++)
        if (box_shape(box) == box_shape(sub_slices[i]))
            return NULL;
    if (box_chips(box) < CUBE_CHIPS)
        return "a slice within one cube is 2x2x1, 2x2x2, 2x2x4 or 2x4x4";
    if (box.side[0] % CUBE_SIDE || box.side[1] % CUBE_SIDE || box.side[2] % CUBE_SIDE)
        return "each side of a slice of whole cubes is a multiple of 4";
    if (box_chips(box) > MAX_SLICE_CHIPS)
        return "a slice has at most 9,216 chips";
    if (box_shape(box) != box_shape(box_sorted(box)))
        return "the sides must not decrease";
    return NULL;
}

/* How much two shapes differ, by the ratios of their sorted sides. */
static double shape_distance(struct box wanted, struct box valid)
{
    double distance = 0;

    wanted = box_sorted(wanted);
    valid = box_sorted(valid);
    for (int i = 0; i < SIDES; i++)
        distance += pow(log((double)valid.side[i] / wanted.side[i]), 2);
    return distance;
}

/* How much two sizes differ, in chips. A box that is too small is further than any that is large
 * enough. */
static double size_distance(struct box wanted, struct box valid)
{
    int64_t spare = box_chips(valid) - box_chips(wanted);

    return (double)(spare >= 0 ? spare : MAX_SLICE_CHIPS - spare);
}

/* Of two that are equally near, the later wins, which is the larger or the more compact. */
static struct box nearest_valid(struct box wanted, double (*distance)(struct box, struct box))
{
    struct box best = sub_slices[0];

    for (size_t i = 1; i < COUNT_OF(sub_slices); i++)
        if (distance(wanted, sub_slices[i]) <= distance(wanted, best))
            best = sub_slices[i];
    for (int a = CUBE_SIDE; a * a * a <= MAX_SLICE_CHIPS; a += CUBE_SIDE)
        for (int b = a; a * b * b <= MAX_SLICE_CHIPS; b += CUBE_SIDE)
            for (int c = b; a * b * c <= MAX_SLICE_CHIPS; c += CUBE_SIDE)
                if (distance(wanted, (struct box){{a, b, c}}) <= distance(wanted, best))
                    best = (struct box){{a, b, c}};
    return best;
}

static bool skip_times(const char **text)
{
    size_t length = strncmp(*text, "×", strlen("×")) == 0 ? strlen("×") : strspn(*text, "xX*");

    *text += length;
    return length > 0;
}

static bool read_box(const char *text, struct box *box)
{
    for (int i = 0; i < SIDES; i++) {
        char *end;

        if (i > 0 && !skip_times(&text))
            return false;
        text += strspn(text, " ");
        if (!isdigit((unsigned char)*text))
            return false;
        box->side[i] = (int)min64(strtol(text, &end, 10), MAX_SIDE);
        if (box->side[i] == 0)
            return false;
        text = end + strspn(end, " ");
    }
    return *text == '\0';
}

bool topology_parse(const char *text, int64_t *shape, struct error *error)
{
    struct box box;

    if (!read_box(text, &box))
        return error_input(error, "\"%s\" is not a topology; write three sides in chips, as 4x4x8",
                           text);
    const char *rule = broken_rule(box);

    if (rule) {
        struct box nearest = nearest_valid(box, shape_distance);

        return error_input(error, "%s is not a valid topology: %s; write " BOX_FORMAT, text, rule,
                           BOX_SIDES(nearest));
    }
    *shape = box_shape(box);
    return true;
}

bool topology_of_size(int64_t slice_mgpus, int64_t *shape, struct error *error)
{
    int chips = (int)min64(divide_up(slice_mgpus, GPU_MGPUS), MAX_SLICE_CHIPS);
    struct box nearest = nearest_valid((struct box){{1, 1, chips}}, size_distance);

    if (box_chips(nearest) * GPU_MGPUS != slice_mgpus)
        return error_input(error,
                           "no TPU slice has a size of %g: it is 4, 8, 16 or 32 chips, or a "
                           "multiple of 64 up to 9,216; write topology: " BOX_FORMAT,
                           mgpus_to_gpus(slice_mgpus), BOX_SIDES(nearest));
    *shape = box_shape(nearest);
    return true;
}

const char *topology_name(struct arena *arena, int64_t shape)
{
    return arena_printf(arena, BOX_FORMAT, BOX_SIDES(shape_box(shape)));
}

struct gang topology_gang(int64_t shape, int64_t slices)
{
    return (struct gang){slices, box_chips(shape_box(shape)) * GPU_MGPUS, 0};
}
