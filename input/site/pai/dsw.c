/* The sessions of DSW notebooks. ListInstances gives a notebook's size and settings as they are
 * now, and GetLifecycle gives the times at which it started and stopped.
 */
#include <inttypes.h>

#include "input/site/pai/history.h"
#include "input/site/pai/host.h"

/* In the order in which the events of one second are taken. */
enum notebook_event_kind { NOTEBOOK_STOPPED, NOTEBOOK_STARTING, NOTEBOOK_RUNNING, NOTEBOOK_OTHER };

struct notebook_event {
    uint32_t instance;
    enum notebook_event_kind kind;
    int64_t at_s;
};
typedef VEC(struct notebook_event) event_list;

/* What the list of instances says of one. Its `job` has no times. */
struct notebook {
    struct pai_job job;
    bool is_stopped;
    int64_t created_s, changed_s, ran_s;
};

static enum notebook_event_kind event_kind_of(const char *status)
{
    static const char *const stopped[] = {"Stopped", "Failed", "Deleted"};
    static const char *const starting[] = {"Creating", "Starting", "Queuing", "ResourceAllocating",
                                           "EnvPreparing"};

    if (value_find_word(status, stopped, COUNT_OF(stopped)) >= 0)
        return NOTEBOOK_STOPPED;
    if (value_find_word(status, starting, COUNT_OF(starting)) >= 0)
        return NOTEBOOK_STARTING;
    return value_is_word(status, "Running") ? NOTEBOOK_RUNNING : NOTEBOOK_OTHER;
}

/* `node` is one event, or a list of them at any depth. */
static bool add_events(const struct yaml *node, uint32_t instance, event_list *events,
                       struct error *error)
{
    struct notebook_event event = {instance, event_kind_of(member_text(node, "Status")), 0};

    for (uint32_t i = 0; node && node->kind == YAML_LIST && i < node->count; i++)
        if (!add_events(&node->items[i], instance, events, error))
            return false;
    if (!member_time(node, "GmtCreateTime", &event.at_s, error))
        return false;
    if (event.at_s)
        vec_push(events, event);
    return true;
}

static int compare_events(const void *left, const void *right)
{
    const struct notebook_event *a = left, *b = right;

    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    return a->at_s != b->at_s ? (a->at_s < b->at_s ? -1 : 1) : (int)a->kind - (int)b->kind;
}

static bool list_events(const struct pai_answers *answers, struct account *account,
                        event_list *events, struct error *error)
{
    const struct intern *ids = &answers->sets[PAI_INSTANCE].ids;

    vec_reserve(events, 1);
    for (size_t i = 0; i < answers->lifecycles.count; i++) {
        const struct yaml *answer = &answers->lifecycles.items[i];
        uint32_t instance = intern_find_text(ids, answer->key);
        int64_t total = 0;

        if (instance == NO_ID)
            account_add(
                account, ACCOUNT_WARNING, answer->place.file,
                "no list of instances has this notebook, so its sessions are left out; name "
                "the file get-lifecycle.ID.json, and export the list with `aliyun pai-dsw "
                "list-instances --resource-id ALL`");
        else if (!member_whole(answer, "TotalCount", 0, INT32_MAX, &total, error) ||
                 !add_events(member(answer, "Lifecycle"), instance, events, error))
            return false;
        if (total > member_items(answer, "Lifecycle").count)
            account_add(
                account, ACCOUNT_WARNING, answer->place.file,
                "it holds fewer sessions than its TotalCount; if no other file has the rest, "
                "export it with `aliyun pai-dsw get-lifecycle --limit 1000`");
    }
    qsort(events->items, events->count, sizeof *events->items, compare_events);
    return true;
}

static bool read_culler(const struct yaml *culler, struct account *account, struct pai_job *job,
                        struct error *error)
{
    int64_t minutes = 0, percent = 0;

    if (!member_whole(culler, "MaxIdleTimeInMinutes", -1, MAX_TIME_S / MINUTE_S, &minutes, error) ||
        !member_whole(culler, "GpuPercentThreshold", 0, 100, &percent, error))
        return false;
    if (minutes > 0 && percent == 0) {
        account_add(account, ACCOUNT_LEFT_OUT, job->id, "an idle culler that has no GPU threshold");
    } else if (minutes > 0) {
        job->idle_timeout_min = (int32_t)minutes;
        job->idle_percent = (int32_t)percent;
        account_add(account, ACCOUNT_APPROXIMATED, job->id,
                    "an idle culler is an idle_timeout at its GPU threshold. Its CPU threshold is "
                    "left out, and it acts only on a notebook that has readings");
    }
    return true;
}

static const char *text_or_null(const struct yaml *record, const char *path)
{
    return *member_text(record, path) ? member_text(record, path) : NULL;
}

static bool read_notebook(const struct pai_answers *answers, const struct yaml *record,
                          struct account *account, struct notebook *notebook, struct error *error)
{
    const char *id = member_text(record, "InstanceId");
    const struct yaml *culler = pai_find(&answers->sets[PAI_CULLER], id);
    struct pai_job *job = &notebook->job;
    int64_t due_s = 0, remaining_ms = 0, ran_ms = 0;

    *job = (struct pai_job){
        .id = id,
        .name = text_or_null(record, "InstanceName"),
        .quota = text_or_null(record, member(record, "QuotaId") ? "QuotaId" : "ResourceId"),
        .quota_name = text_or_null(record, "ResourceName"),
        .user_id = text_or_null(record, "UserId"),
        .user = text_or_null(record, member(record, "UserName") ? "UserName" : "Username"),
        .status = text_or_null(record, "Status"),
        .gpu_type = text_or_null(record, "RequestedResource.GPUType"),
        .spot = pai_spot(member_text(record, "OversoldType"), id, account),
        .place = record->place,
        .has_gpus = member(record, "RequestedResource") ||
                    value_is_word(member_text(record, "AcceleratorType"), "CPU"),
        .is_notebook = true};
    notebook->is_stopped = event_kind_of(member_text(record, "Status")) == NOTEBOOK_STOPPED;
    if (!member_gpus(record, "RequestedResource.GPU", &job->mgpus, error) ||
        !pai_read_host(member(record, "RequestedResource"), &job->host, error) ||
        !member_time(record, "GmtCreateTime", &notebook->created_s, error) ||
        !member_time(record, "GmtModifiedTime", &notebook->changed_s, error) ||
        !member_whole(record, "AccumulatedRunningTimeInMs", 0, MAX_TIME_S * 1000, &ran_ms, error) ||
        !member_time(record, "InstanceShutdownTimer.DueTime", &due_s, error) ||
        !member_whole(record, "InstanceShutdownTimer.RemainingTimeInMs", INT64_MIN / 2,
                      INT64_MAX / 2, &remaining_ms, error))
        return false;
    notebook->ran_s = ran_ms / 1000;
    job->seen_s =
        max64(notebook->changed_s, notebook->created_s ? notebook->created_s + notebook->ran_s : 0);
    if (remaining_ms > 0 && !notebook->is_stopped)
        job->seen_s = max64(job->seen_s, due_s - remaining_ms / 1000);
    if (!job->quota || job->mgpus == 0)
        return true;
    if (due_s)
        account_add(account, ACCOUNT_LEFT_OUT, id,
                    "a shutdown timer, since a session lasts as long as it really did");
    return pai_read_priority(record, "Priority", id, account, &job->priority, error) &&
           read_culler(culler ? culler : member(record, "IdleInstanceCuller"), account, job, error);
}

static void add_session(struct pai_answers *answers, struct pai_job *session, int64_t end_s)
{
    session->end_s = end_s;
    session->seen_s =
        max64(session->seen_s, max64(max64(session->submit_s, session->start_s), end_s));
    vec_push(&answers->jobs.all, *session);
    session->submit_s = session->start_s = 0;
}

/* A session whose stop is not recorded ends at its last event, unless the notebook still runs. */
static void add_recorded(struct pai_answers *answers, const struct notebook *notebook,
                         const struct notebook_event *events, size_t count)
{
    struct pai_job session = notebook->job;

    for (size_t i = 0; i < count; i++) {
        if (session.submit_s && events[i].kind == NOTEBOOK_STOPPED)
            add_session(answers, &session, events[i].at_s);
        if (session.start_s && events[i].kind == NOTEBOOK_STARTING)
            add_session(answers, &session,
                        events[i - 1].kind == NOTEBOOK_RUNNING ? events[i].at_s
                                                               : events[i - 1].at_s);
        if (!session.submit_s &&
            (events[i].kind == NOTEBOOK_STARTING || events[i].kind == NOTEBOOK_RUNNING))
            session.submit_s = events[i].at_s;
        if (!session.start_s && events[i].kind == NOTEBOOK_RUNNING)
            session.start_s = events[i].at_s;
    }
    if (session.submit_s)
        add_session(answers, &session,
                    notebook->is_stopped && notebook->changed_s >= events[count - 1].at_s
                        ? notebook->changed_s
                        : 0);
}

/* With no lifecycle, all of the time that it has run becomes one session, as late as is possible.
 */
static void add_estimated(struct pai_answers *answers, const struct notebook *notebook,
                          int64_t exported_s, struct account *account)
{
    struct pai_job session = notebook->job;
    int64_t end_s = notebook->is_stopped ? notebook->changed_s : exported_s;

    session.submit_s = notebook->created_s;
    if (notebook->ran_s > 0 && end_s > 0)
        session.submit_s = session.start_s = max64(end_s - notebook->ran_s, notebook->created_s);
    else if (session.status && event_kind_of(session.status) == NOTEBOOK_RUNNING)
        session.submit_s = session.start_s = max64(notebook->changed_s, notebook->created_s);
    if (session.quota && session.mgpus > 0)
        account_add(account, ACCOUNT_WARNING, session.id,
                    "no file has this notebook's starts and stops, so all of its running time is "
                    "taken as one session; export them with `aliyun pai-dsw get-lifecycle "
                    "--instance-id ID > get-lifecycle.ID.json`");
    add_session(answers, &session, notebook->is_stopped ? max64(end_s, session.start_s) : 0);
}

bool pai_add_sessions(struct pai_answers *answers, struct account *account, struct error *error)
{
    const struct pai_set *set = &answers->sets[PAI_INSTANCE];
    struct notebook *notebooks =
        arena_alloc(&answers->arena, set->records.count, sizeof *notebooks);
    int64_t exported_s = answers->window.to_s;
    event_list events = {0};
    bool ok = list_events(answers, account, &events, error);

    for (size_t i = 0; ok && i < set->records.count; i++) {
        ok = read_notebook(answers, &set->records.items[i], account, &notebooks[i], error);
        exported_s = max64(exported_s, notebooks[i].job.seen_s);
    }
    for (size_t i = 0; i < answers->jobs.all.count; i++)
        exported_s = max64(exported_s, answers->jobs.all.items[i].seen_s);
    for (size_t i = 0, first = 0, end = 0; ok && i < set->records.count; i++, first = end) {
        size_t before = answers->jobs.all.count;

        while (end < events.count && events.items[end].instance == i)
            end++;
        add_recorded(answers, &notebooks[i], events.items + first, end - first);
        if (answers->jobs.all.count == before)
            add_estimated(answers, &notebooks[i], exported_s, account);
    }
    free(events.items);
    return ok;
}
