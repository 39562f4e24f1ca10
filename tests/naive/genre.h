/* genre.h - the kinds of random scenario. */
#ifndef TESTS_NAIVE_GENRE_H
#define TESTS_NAIVE_GENRE_H

/* The first three test the rules. Each of the others tests one of the engine's accelerators.
 */
enum genre {
    GENRE_MIXED,
    GENRE_FAIR,   /* many jobs borrow, under fair share */
    GENRE_LOOPS,  /* a few jobs evict each other for hours, so that the loop limit runs out */
    GENRE_NODES,  /* gangs wait for nodes that each have a few small jobs */
    GENRE_CUBES,  /* the same with slices */
    GENRE_WIDE,   /* more sibling quotas than one group holds: policy/accel/bound_tree.h */
    GENRE_MOTLEY, /* more sizes of gang than size classes: policy/accel/size_classes.h */
    GENRE_LONG,   /* times beyond the wheel: sim/timers.h */
    GENRE_COUNT,
};

#endif
