#include "report/format/run/loop_report.h"

#include "base/zone.h"
#include "report/analysis/jobs/findings.h"
#include "report/format/run/run_words.h"
#include "report/format/words.h"

/* The loops that were cut short come first, and then those with the most evictions. */
static struct top worst_loops(const struct record *record)
{
    struct top worst = {.most = NAMED_JOBS};

    for (size_t i = 0; i < record->loops.count; i++)
        top_offer(&worst, i,
                  record->loops.items[i].evictions +
                      (double)record->loops.items[i].is_cut * UINT32_MAX);
    return worst;
}

static struct top members_of(const struct record *record, size_t loop)
{
    struct top members = {.most = NAMED_JOBS};

    for (size_t i = 0; i < record->loop_members.count; i++)
        if (record->loop_members.items[i].loop == loop)
            top_offer(&members, record->loop_members.items[i].job, 0);
    return members;
}

static void say_loop(struct prose *prose, const struct record *record, size_t id)
{
    const struct eviction_loop *loop = &record->loops.items[id];
    struct top members = members_of(record, id);

    add_job_names(prose, record->scenario, &members);
    prose_add(prose, ", with %s in %s from %s.", word_counted(loop->evictions, "eviction").text,
              word_duration((double)(loop->to_s - loop->from_s)).text,
              date_format(record->scenario->zone, record->scenario->start_unix_s + loop->from_s,
                          DATE_SECOND)
                  .text);
    if (loop->is_cut)
        prose_add(prose, " The real scheduler would have gone on. The run cut the loop short, and "
                         "let the running jobs keep their GPUs.");
}

void say_eviction_loops(struct prose *prose, const struct record *record)
{
    if (record->loops.count == 0)
        return;
    if (record->loops.count == 1)
        prose_say(prose, "There was an eviction loop among ");
    else
        prose_say(prose, "There were %s. The worst was among ",
                  word_counted((double)record->loops.count, "eviction loop").text);
    say_loop(prose, record, worst_loops(record).items[0].id);
}

void say_loops_of_job(struct prose *prose, const struct record *record, uint32_t job)
{
    for (size_t i = 0; i < record->loop_members.count; i++)
        if (record->loop_members.items[i].job == job) {
            prose_say(prose, "It was in an eviction loop among ");
            say_loop(prose, record, record->loop_members.items[i].loop);
            return;
        }
}

void put_eviction_loops(struct json_writer *json, const struct record *record)
{
    struct top worst = worst_loops(record);

    json_open_object(json, "eviction_loops");
    json_put_integer(json, "count", (int64_t)record->loops.count);
    json_open_array(json, "loops");
    for (size_t i = 0; i < worst.count; i++) {
        const struct eviction_loop *loop = &record->loops.items[worst.items[i].id];
        struct top members = members_of(record, worst.items[i].id);

        json_open_object(json, NULL);
        json_put_time(json, "from", loop->from_s);
        json_put_time(json, "to", loop->to_s);
        json_put_integer(json, "evictions", loop->evictions);
        json_put_bool(json, "cut_short", loop->is_cut);
        json_open_array(json, "jobs");
        for (size_t m = 0; m < members.count; m++)
            json_put_text(json, NULL,
                          scenario_job_name(record->scenario, (uint32_t)members.items[m].id));
        json_close(json);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}
