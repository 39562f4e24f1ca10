/* reasons.h - a job's stretches of waiting, gathered into a few reasons for each wait.
 *
 * In a busy cluster the numbers change with every start and end, and the reason may alternate
 * between two or three for hours. A reader wants to see each reason once, with the time that it
 * cost.
 */
#ifndef REPORT_ANALYSIS_STORY_REASONS_H
#define REPORT_ANALYSIS_STORY_REASONS_H

#include "report/analysis/story/story.h"

struct reason {
    const struct stretch *longest; /* whose numbers stand for the rest */
    struct interval span;          /* from its first second to the end of its last */
    int64_t total_s;
    bool has_varied; /* its numbers were not always those of `longest` */
};

struct reasons {
    struct reason *items; /* by first second; free() releases them */
    size_t count, room;
};

/* A wait ends with any event of the job's own. The reasons borrow the story. */
struct reasons reasons_gather(const struct story *story);

#endif
