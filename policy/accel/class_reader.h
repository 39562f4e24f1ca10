/* class_reader.h - read the classes whose offers might start, in the order of their fit bounds.
 *
 * Of a group of classes it gives only the first. It goes down the bound tree only where some offer
 * might start, and only as far as it is read.
 */
#ifndef POLICY_ACCEL_CLASS_READER_H
#define POLICY_ACCEL_CLASS_READER_H

#include "base/heap.h"
#include "policy/accel/bound_tree.h"

/* Something to read in its turn: one class, or all of one size class under a node of the tree. */
struct lead {
    struct class_note *note;
    const struct bound_node *node;
    unsigned size_class;
    bool is_filtered; /* the class is read only if its bound holds */
};

/* Zero it, and set `tree`. */
struct class_reader {
    struct bound_tree *tree;
    uint64_t time_changes; /* how often time alone has changed a policy's answer */
    VEC(struct lead) leads;
    struct heap by_rank;
};

/* It rises whenever a class of the pool might find room where it found none, or the reverse. */
static inline uint64_t class_reader_version(const struct class_reader *reader,
                                            const struct pool_state *pool)
{
    return pool->version + reader->time_changes;
}

void class_reader_free(struct class_reader *reader);

/* Begin a reading with nothing in it. The state must then stay as it is until the last read. */
void class_reader_clear(struct class_reader *reader);

/* Add the ordinary offers that are listed in a pool's quotas. */
void class_reader_add_pool(struct class_reader *reader, const struct pool_state *pool);

/* Add a bounded class that has an ordinary offer, whether or not it is listed. */
void class_reader_add_class(struct class_reader *reader, struct class_note *note);

/* Add a class that is not to be filtered. It comes up as if its bound were `rank`. */
void class_reader_add_unfiltered(struct class_reader *reader, struct class_note *note,
                                 int64_t rank);

/* The next class whose bound is `horizon` or less, or NULL. */
struct class_note *class_reader_next(struct class_reader *reader, int64_t horizon);

#endif
