#include "study/plan/obstacle.h"

#include <string.h>

#include "policy/scheduler.h"
#include "report/analysis/common/measured.h"
#include "report/analysis/story/cause.h"
#include "report/format/run/run_words.h"
#include "report/format/story/telling.h"
#include "sim/sim.h"

static bool concerns_job(const struct goal *goal, const struct scenario *scenario, uint32_t job)
{
    if (goal->scope != GOAL_QUOTA)
        return goal->scope == GOAL_RUN || goal_covers_job(goal, scenario, job);
    for (uint32_t id = scenario_spec(scenario, job)->quota; id != NO_ID;
         id = scenario->quotas[id].parent)
        if (goal_covers(goal, scenario->quotas[id].name))
            return true;
    return false;
}

/* NO_ID if the goal is not an upper bound on a wait, or none of its jobs waits. */
static uint32_t longest_waiter(const struct goal *goal, const struct record *record)
{
    struct job_interval measured = measured_jobs(record);
    uint32_t longest = NO_ID, longest_s = 0;

    if (figure_unit(goal->figure) != UNIT_SECONDS || goal->figure == FIGURE_DOWNTIME ||
        goal->comparison == COMPARE_ABOVE || goal->comparison == COMPARE_AT_LEAST)
        return NO_ID;
    for (uint32_t job = measured.first; job < measured.end; job++) {
        if (record->jobs[job].wait_s > longest_s && concerns_job(goal, record->scenario, job)) {
            longest = job;
            longest_s = record->jobs[job].wait_s;
        }
    }
    return longest;
}

/* A policy that holds a job back by a cap gives that cap as the figure "limit". */
static bool is_limit(const struct wait *wait)
{
    for (size_t i = 0; wait->kind == WAIT_POLICY && i < COUNT_OF(wait->figures); i++)
        if (wait->figures[i].key && strcmp(wait->figures[i].key, "limit") == 0)
            return true;
    return false;
}

/* Returns false, and says nothing, if the job may use every node of the pool. */
static bool say_partition(struct prose *prose, const struct scenario *scenario, uint32_t job,
                          uint32_t demand)
{
    const struct job_spec *spec = scenario_spec(scenario, job);
    uint32_t id = scenario->demands[demand].pool;
    const struct pool *pool = &scenario->pools[id];
    uint32_t usable = scheduler_usable_nodes(scenario, spec, id);

    if (usable == pool->node_count)
        return false;
    prose_say(
        prose,
        "Its partition has only %s of pool %s. To give it more, change that partition's `nodes`.",
        word_counted(usable, "node").text, pool->name);
    return true;
}

static enum obstacle_kind say_main_reason(struct prose *prose, const struct story *story)
{
    const struct scenario *scenario = story->record->scenario;
    struct cause cause = cause_find(story);
    enum obstacle_kind kind = OBSTACLE_OTHER;

    if (cause.pools.count > 0 && cause.pools.items->reasons.count > 0) {
        const struct wait *wait = cause.pools.items->reasons.items->wait;

        prose_say(prose,
                  "Job %s has the longest wait there, %s. This is the main reason why it waits",
                  scenario_job_name(scenario, story->job),
                  word_duration(story->record->jobs[story->job].wait_s).text);
        tell_wait(prose, story, wait);
        prose_add(prose, ".");
        if (is_limit(wait))
            kind = OBSTACLE_LIMIT;
        else if (say_partition(prose, scenario, story->job, wait->demand))
            kind = OBSTACLE_PARTITION;
    }
    cause_free(&cause);
    return kind;
}

static enum obstacle_kind say_wait(struct prose *prose, const struct scenario *scenario,
                                   uint32_t job)
{
    struct story *story = story_of_job(job, NO_TIME_S);
    struct record *record =
        sim_run(scenario, &(struct sim_options){.observer = &story->observer}, &(struct error){0});
    enum obstacle_kind kind = OBSTACLE_OTHER;

    if (record) {
        story_finish(story, record);
        kind = say_main_reason(prose, story);
    }
    story_destroy(story);
    record_destroy(record);
    return kind;
}

/* Where a goal for the whole run was applied to each team, it is that of the team that missed it.
 */
static struct goal missed_goal(const struct plan_search *search)
{
    size_t place = search_deciding_goal(search);
    struct goal goal = search->goals[place];
    const char *team = obstacle_trial(search)->goals[place].subject;

    if (goal.scope == GOAL_RUN && team) {
        goal.scope = GOAL_QUOTA;
        goal.name = team;
    }
    return goal;
}

struct obstacle obstacle_find(const struct plan_search *search, const struct analysis *analysis,
                              struct arena *arena)
{
    const struct record *record = analysis->record;
    struct obstacle obstacle = {0};
    struct prose prose = {0};

    if (record->rejections.count > 0) {
        prose_say(&prose, "Job %s ",
                  scenario_job_name(record->scenario, record->rejections.items->first_job));
        say_rejection_reason(&prose, record->scenario, record->rejections.items);
        prose_add(&prose, ".");
        obstacle.kind = OBSTACLE_REJECTION;
    } else if (obstacle_trial(search)->rejected == 0) {
        struct goal goal = missed_goal(search);
        uint32_t job = goal_judge(&goal, analysis).is_met ? NO_ID : longest_waiter(&goal, record);

        if (job != NO_ID)
            obstacle.kind = say_wait(&prose, record->scenario, job);
    }
    obstacle.text = arena_string(arena, prose.text);
    free(prose.text);
    return obstacle;
}

const struct plan_trial *obstacle_trial(const struct plan_search *search)
{
    const struct plan_trial *miss = search->answer ? NULL : search_nearest_miss(search);

    return miss && !miss->problem ? miss : NULL;
}
