/* growth.h - which of a scenario's traces are scaled, and how a study chooses the way they grow. */
#ifndef STUDY_GROWTH_H
#define STUDY_GROWTH_H

#include "model/growth.h"
#include "study/simulation.h"

bool subject_has_a_trace(const struct subject *subject);

/* Has any trace a `scale` other than 1? */
bool subject_scales_a_trace(const struct subject *subject);

/* The least and the greatest `scale` of its workloads, of any kind. */
void subject_scale_range(const struct subject *subject, double *least, double *most);

/* The changes that give a `growth` to each trace that is scaled up and has none, in `arena`. */
const struct setting *growth_settings(const struct subject *subject, enum growth growth,
                                      size_t *count, struct arena *arena);

/* The changes that take each trace that is scaled up back to its recorded demand, in `arena`. */
const struct setting *unscaling_settings(const struct subject *subject, size_t *count,
                                         struct arena *arena);

#endif
