/* What must be true of any job's story, on random scenarios. */
#include "tests/support/unit.h"

#include <string.h>

#include "base/random/random.h"
#include "report/analysis/story/reasons.h"
#include "report/format/story/story.h"
#include "sim/sim.h"
#include "tests/naive/generate.h"
#include "tests/support/loaded.h"

enum { SCENARIOS = 1000, JOBS_EACH = 3 };

static void assert_same_attempts(const struct record *plain, const struct record *observed)
{
    assert_int_equal(plain->attempts.count, observed->attempts.count);
    for (size_t i = 0; i < plain->attempts.count; i++) {
        assert_int_equal(plain->attempts.items[i].job, observed->attempts.items[i].job);
        assert_int_equal(plain->attempts.items[i].start_s, observed->attempts.items[i].start_s);
        assert_int_equal(plain->attempts.items[i].finish_s, observed->attempts.items[i].finish_s);
    }
}

static void assert_numbers_bear_it_out(const struct scenario *scenario, const struct wait *wait)
{
    int64_t mgpus = scenario->demands[wait->demand].mgpus;

    if (wait->kind == WAIT_QUOTA_FULL)
        assert_true(wait->used_mgpus + mgpus > wait->limit_mgpus);
    if (wait->kind == WAIT_POOL_FULL || wait->kind == WAIT_FRAGMENTED)
        assert_int_equal(wait->free_mgpus < mgpus, wait->kind == WAIT_POOL_FULL);
    if (wait->kind == WAIT_INTERVAL)
        assert_int_not_equal(
            wait->at_s % policy_list_value(scenario->scheduler, "interval")->number, 0);
}

/* Stretches about different pools overlap. */
static void assert_every_second_has_a_reason(const struct story *story)
{
    struct reasons reasons = reasons_gather(story);
    int64_t covered_s = 0, until_s = 0, ungathered_s = 0;

    for (size_t i = 0; i < story->stretches.count; i++) {
        const struct stretch *stretch = &story->stretches.items[i];

        assert_numbers_bear_it_out(story->record->scenario, &stretch->wait);
        covered_s += max64(0, stretch->to_s - max64(until_s, stretch->wait.at_s));
        until_s = max64(until_s, stretch->to_s);
        ungathered_s += stretch->to_s - stretch->wait.at_s;
    }
    for (size_t i = 0; i < reasons.count; i++)
        ungathered_s -= reasons.items[i].total_s;
    free(reasons.items);
    assert_int_equal(covered_s, story->record->jobs[story->job].wait_s);
    assert_int_equal(ungathered_s, 0);
}

static size_t assert_the_evicted_are_its_victims(const struct story *story)
{
    size_t victims = 0, evicted = 0;

    for (size_t i = 0; i < story->candidates.count; i++)
        evicted += story->candidates.items[i].candidate.fate == FATE_EVICTED;
    for (size_t i = 0; i < story->events.count; i++) {
        const struct event *event = &story->events.items[i].event;

        victims += event->job != story->job && event->at_s == story->at_s;
    }
    assert_int_equal(evicted, victims);
    return victims;
}

/* A wait's figure comes from running totals, and the list from the jobs one by one. */
static void assert_the_candidates_add_up(const struct story *story, const struct stretch *stretch)
{
    const struct demand *demands = story->record->scenario->demands;
    int64_t mgpus = 0;

    if (stretch->wait.kind < WAIT_QUOTA_FULL || story->at_s < stretch->wait.at_s ||
        story->at_s >= stretch->to_s)
        return;
    for (size_t i = 0; i < story->candidates.count; i++) {
        const struct story_candidate *told = &story->candidates.items[i];

        if (told->candidate.fate == FATE_EVICTED)
            return;
        if (told->candidate.fate == FATE_NOT_ENOUGH &&
            demands[told->attempt.demand].pool == demands[stretch->wait.demand].pool)
            mgpus += demands[told->attempt.demand].mgpus;
    }
    assert_true(mgpus <= stretch->wait.candidate_mgpus);
    assert_int_equal(mgpus > 0, stretch->wait.no_victims == NO_VICTIMS_NOT_ENOUGH);
}

static void assert_reads_as_sentences(const struct story *story)
{
    char *text = NULL;
    size_t size = 0;
    struct terminal terminal = {.file = open_memstream(&text, &size), .width = 1000};

    story_print(&terminal, story, story);
    story_put_json(&(struct json_writer){.file = terminal.file}, story, story);
    fclose(terminal.file);
    if (strstr(text, "(null)") || strstr(text, " ."))
        fail_msg("a sentence has a hole:\n%s", text);
    free(text);
}

/* Gives how many jobs it evicts at `at_s`. */
static size_t check_story(const struct record *plain, uint32_t job, int64_t at_s)
{
    struct error error;
    struct story *story = story_of_job(job, at_s);
    struct record *record =
        sim_run(plain->scenario, &(struct sim_options){.observer = &story->observer}, &error);

    assert_non_null(record);
    story_finish(story, record);
    assert_same_attempts(plain, record);
    assert_every_second_has_a_reason(story);
    assert_reads_as_sentences(story);
    for (size_t i = 0; i < story->stretches.count; i++)
        assert_the_candidates_add_up(story, &story->stretches.items[i]);

    size_t victims = assert_the_evicted_are_its_victims(story);

    story_destroy(story);
    record_destroy(record);
    return victims;
}

static void check_stories(const struct record *record, struct random *random)
{
    for (int i = 0; i < JOBS_EACH && record->job_count > 0; i++) {
        uint32_t job = (uint32_t)random_below(random, record->job_count);

        check_story(record, job, (int64_t)random_below(random, (uint64_t)record->end_s + 2));
    }
    for (size_t i = 0; i < record->attempts.count; i++) {
        const struct attempt *attempt = &record->attempts.items[i];

        if (attempt->outcome == OUTCOME_PREEMPTED)
            assert_true(
                check_story(record, attempt->preempted_by, attempt->finish_s - attempt->grace_s));
    }
}

static void every_story_fits_its_run(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SCENARIOS; seed++) {
        struct error error;
        struct random random = random_start(seed);
        char *yaml = generate_scenario(GENRE_MIXED, seed);
        struct loaded loaded = loaded_from(yaml, NULL);
        struct record *record = sim_run(loaded.scenario, &(struct sim_options){0}, &error);

        if (record)
            check_stories(record, &random);
        record_destroy(record);
        loaded_free(&loaded);
        free(yaml);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_story_fits_its_run)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
