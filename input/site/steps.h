/* steps.h - the steps of an import that come before and after the site's own. */
#ifndef INPUT_SITE_STEPS_H
#define INPUT_SITE_STEPS_H

#include "base/error.h"

struct import;
struct scenario;

/* Tell the files apart by their content. It fills the three lists, and sets `site` if any file is a
 * site's. A file that is not understood gets a warning. The exports of two sites are an error.
 */
bool import_sort_files(struct import *import, struct error *error);

/* Put the user's settings and the general readings into the entry of the job history. If the site
 * gave no workloads, any tables of jobs become that history. */
bool import_finish_trace(struct import *import, struct error *error);

/* Add generated workloads that fit the quotas of `loaded`, which is the scenario so far. */
void import_make_up_workloads(struct import *import, const struct scenario *loaded);

#endif
