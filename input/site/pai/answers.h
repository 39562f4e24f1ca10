/* answers.h - the answers of PAI's API, read from any number of files and joined. */
#ifndef INPUT_SITE_PAI_ANSWERS_H
#define INPUT_SITE_PAI_ANSWERS_H

#include "input/records/member.h"
#include "input/site/account.h"
#include "input/site/pai/dlc.h"
#include "input/site/site.h"
#include "input/site_format.h"

extern const struct site pai_site;

/* What a record describes. The first ones come in the lists that `pai_lists` names, or alone. */
enum pai_kind {
    PAI_QUOTA,
    PAI_JOB,
    PAI_INSTANCE,
    PAI_SERVICE,
    PAI_NODE,
    PAI_NODE_TYPE,
    PAI_MACHINE_GROUP,
    PAI_RESOURCE_GROUP,
    PAI_LIST_COUNT,
    PAI_LIFECYCLE = PAI_LIST_COUNT,
    PAI_CULLER,
    PAI_AUTOSCALER,
    PAI_CRON_SCALER,
    PAI_METRICS,
    PAI_WINDOW, /* the time for which the gathering script asked */
    PAI_PAGE,   /* what is left of a page after its list */
    PAI_UNKNOWN,
};
extern const char *const pai_lists[PAI_LIST_COUNT + 1];

enum pai_kind pai_kind_of(const struct file_record *record);

/* The records of one kind, by id. Records with the same id are merged, and the newest wins. */
struct pai_set {
    struct intern ids;
    VEC(struct yaml) records;
};

static inline const struct yaml *pai_find(const struct pai_set *set, const char *id)
{
    uint32_t index = intern_find_text(&set->ids, id);

    return index == NO_ID ? NULL : &set->records.items[index];
}

/* The places of a set's records in order of id, so that the order of the files changes nothing. */
const uint32_t *pai_order(const struct pai_set *set, struct arena *arena);

/* The pages of one list that state the same TotalCount. */
struct pai_listing {
    enum pai_kind kind;
    int64_t total, items;
    const char *file; /* of the first page */
};

/* All zeroes is none. */
struct pai_answers {
    struct pai_set sets[PAI_METRICS]; /* but for the jobs, and the lifecycles */
    struct dlc_jobs jobs;
    VEC(struct yaml) lifecycles; /* each has the id of its instance as its key */
    struct interval window;      /* in Unix time; all zeroes if no file gives it */

    struct file_list history_files, metric_files; /* they borrow their paths */
    VEC(struct pai_listing) listings;
    struct intern listing_keys, page_keys;
    struct arena arena;
};

/* What is wrong with a file, short of an error, goes in `account`. */
bool pai_answers_read(struct pai_answers *answers, const struct file_list *files,
                      struct account *account, struct error *error);
void pai_answers_free(struct pai_answers *answers);

/* Warn of each list whose pages hold fewer items than their TotalCount. */
void pai_check_pages(const struct pai_answers *answers, struct account *account);

/* The answers of GetJobMetrics and GetInstanceMetrics, in metrics.c. */

/* Does an answer give the GPUs' utilization or memory of a known job? If not, the account says why.
 */
bool pai_metrics_are_usable(const struct yaml *answer, struct account *account);

site_readings_reader pai_read_readings;

#endif
