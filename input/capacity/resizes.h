/* resizes.h - the events that change a quota's size, listed or in a file. */
#ifndef INPUT_CAPACITY_RESIZES_H
#define INPUT_CAPACITY_RESIZES_H

#include "input/load.h"

/* In the order written. A time may still be negative. The caller frees the items. */
typedef VEC(struct resize) resize_list;

/* Refuse a list that has grown too long. An error names no file or line. */
bool resizes_check_count(const resize_list *resizes, struct error *error);

/* An event {at, quota, gpus}. */
bool resizes_read(struct load *load, const struct yaml *event, resize_list *resizes,
                  struct error *error);

/* An event {file}: a table with a column of dates and one for each quota. */
bool resizes_read_file(struct load *load, const struct yaml *event, resize_list *resizes,
                       struct error *error);

/* Put those that change something into the scenario, by time. Warns of the first second at which
 * sizes that used to add up no longer do.
 */
void resizes_settle(struct load *load, const resize_list *resizes);

#endif
