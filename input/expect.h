/* expect.h - goals from their text: a scenario's `expect`, and the `--goal` of studies. */
#ifndef INPUT_EXPECT_H
#define INPUT_EXPECT_H

#include "input/load.h"
#include "model/goal.h"

/* Read `FIGURE < VALUE`. A quota, job or user that it names must be in `scenario`. The goal's
 * strings go in `arena`. An error names no file or line.
 */
bool goal_parse(const char *text, const struct scenario *scenario, struct arena *arena,
                struct goal *goal, struct error *error);

/* Is it a prediction that is still to be made, such as `max_wait == ?`? `expect` passes over those.
 */
bool goal_is_blank(const char *text);

/* Add the goals of `--goal` to a list, which moves to `arena`. */
bool goals_parse(const char *const *texts, size_t count, const struct scenario *scenario,
                 struct arena *arena, struct goal_list *list, struct error *error);

/* Fill in the scenario's goals, once it has its jobs. */
bool expect_read(struct load *load, const struct yaml *expect, struct error *error);

#endif
