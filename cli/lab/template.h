/* template.h - a lab with the numbers of one student.
 *
 * A template is a scenario with three additions, which docs/labs.md describes: lines that draw a
 * number, `${SUM}` for a number, and `@{SUM}` for so many minutes as a duration.
 */
#ifndef CLI_LAB_TEMPLATE_H
#define CLI_LAB_TEMPLATE_H

#include "cli/common/examples.h"

/* An id has 1 to 100 bytes of UTF-8, with no control character and no space at either end. A
 * failure has no place, and does not quote the id.
 */
bool student_id_check(const char *id, struct error *error);

/* The scenario, in `arena`. It depends only on the lab and the id, which has passed the check. */
const char *lab_for_student(const struct example *lab, const char *id, struct arena *arena);

#endif
