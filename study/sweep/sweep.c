/* Doing a sweep's runs. The worker threads only simulate. A few times a second, the caller's thread
 * saves the runs that they have finished. A run that keeps its jobs is too large to wait, so its
 * worker saves it at once.
 */
#include "study/sweep/sweep.h"

#include <pthread.h>

#include "report/store/sweeps.h"

struct runner {
    struct sweep *sweep;
    const struct sweep_request *request;
    const struct thread_pool *thread_pool;
    VEC(size_t) to_do; /* runs */

    pthread_mutex_t ready_lock;
    VEC(struct finished_run) ready;
    bool must_stop;

    pthread_mutex_t save_lock; /* for the rest, and for the request's files */
    struct store *store;       /* NULL where nothing is saved, or nothing more */
    enum sweep_ending ending;
    struct error *error;
};

static void check_files(struct runner *runner)
{
    const char *changed = named_files_find_changed(runner->request->files);

    if (!changed)
        return;
    error_write(runner->error, ERROR_FAILED, (struct place){.file = changed},
                "this file changed while the sweep was running, so its runs may not have read the "
                "same input; give the command again, and change a copy of the file next time");
    runner->ending = SWEEP_INPUT_CHANGED;
    runner->store = NULL;
}

/* After a failed save, a whole sweep continues, because it can still print its report. A shard
 * stops, because its runs are useful only after they are merged.
 */
static void save(struct runner *runner, const struct finished_run *runs, size_t count)
{
    const struct sweep_request *request = runner->request;

    pthread_mutex_lock(&runner->save_lock);
    if (runner->ending != SWEEP_INPUT_CHANGED)
        check_files(runner);
    if (runner->store &&
        !store_save_sweep(runner->store, runner->sweep, runs, count, runner->error)) {
        runner->ending = SWEEP_NOT_SAVED;
        runner->store = NULL;
        if (request->shard_count == 1)
            request->on_failed_save(runner->error);
    }
    bool must_stop = runner->ending == SWEEP_INPUT_CHANGED ||
                     (runner->ending == SWEEP_NOT_SAVED && request->shard_count > 1);
    pthread_mutex_unlock(&runner->save_lock);

    pthread_mutex_lock(&runner->ready_lock);
    runner->must_stop |= must_stop;
    pthread_mutex_unlock(&runner->ready_lock);
}

static void save_ready(struct runner *runner)
{
    pthread_mutex_lock(&runner->ready_lock);
    struct finished_run *runs = runner->ready.items;
    size_t count = runner->ready.count;

    runner->ready = (__typeof__(runner->ready)){0};
    pthread_mutex_unlock(&runner->ready_lock);
    if (count > 0)
        save(runner, runs, count);
    free(runs);
}

static void watch(void *context, size_t done, size_t total)
{
    struct runner *runner = context;

    save_ready(runner);
    if (runner->thread_pool->watch)
        runner->thread_pool->watch(runner->thread_pool->context, done, total);
}

/* Returns whether the sweep continues. */
static bool submit_for_saving(struct runner *runner, struct finished_run finished)
{
    if (finished.record)
        save(runner, &finished, 1);
    pthread_mutex_lock(&runner->ready_lock);
    if (!finished.record)
        vec_push(&runner->ready, finished);
    bool goes_on = !runner->must_stop;
    pthread_mutex_unlock(&runner->ready_lock);
    return goes_on;
}

static struct subject subject_of_run(const struct runner *runner, size_t run, struct arena *arena)
{
    const struct sweep_design *design = &runner->sweep->design;
    struct setting *settings = arena_alloc(arena, design->axis_count, sizeof *settings);

    sweep_settings(design, run / design->seed_count, settings);

    struct subject subject =
        subject_with(&runner->request->subject, settings, design->axis_count, arena);
    if (design->seed_count == 1)
        return subject;
    return subject_under_seed(&subject, design->first_seed + run % design->seed_count);
}

static bool do_run(void *context, size_t item)
{
    struct runner *runner = context;
    struct finished_run finished = {.run = runner->to_do.items[item],
                                    .variant = runner->request->subject.options.variant};
    struct sweep_run *run = &runner->sweep->runs[finished.run];
    struct arena arena = {0};
    struct subject subject = subject_of_run(runner, finished.run, &arena);
    struct simulation simulation;
    struct error error;

    if (simulation_run(&simulation, &subject, &error)) {
        run->result = result_of(simulation.analysis, runner->request->grouping);
        result_judge(&run->result, simulation.analysis, runner->request->goals);
        finished.seed = simulation.scenario->seed;
        finished.record = runner->request->keeps_jobs ? simulation.record : NULL;
    } else {
        run->problem = memory_copy_text(error.text);
    }
    run->is_done = true;

    bool goes_on = submit_for_saving(runner, finished);
    simulation_end(&simulation);
    arena_free(&arena);
    return goes_on;
}

/* Seed by seed, since runs under one seed share their table of jobs. */
static void list_runs_to_do(struct runner *runner)
{
    const struct sweep *sweep = runner->sweep;
    const struct sweep_request *request = runner->request;

    for (size_t seed = 0; seed < request->seed_count; seed++)
        for (size_t run = seed; run < sweep->run_count; run += request->seed_count)
            if (run % request->shard_count == request->shard && !sweep->runs[run].is_done)
                vec_push(&runner->to_do, run);
}

enum sweep_ending sweep_perform(struct sweep *sweep, const struct sweep_request *request,
                                struct store *store, const struct thread_pool *thread_pool,
                                struct error *error)
{
    struct runner runner = {.sweep = sweep,
                            .request = request,
                            .thread_pool = thread_pool,
                            .ready_lock = PTHREAD_MUTEX_INITIALIZER,
                            .save_lock = PTHREAD_MUTEX_INITIALIZER,
                            .store = store,
                            .error = error};

    list_runs_to_do(&runner);
    thread_pool_run(&(struct thread_pool){thread_pool->threads, watch, &runner}, runner.to_do.count,
                    do_run, &runner);
    save_ready(&runner);
    free(runner.to_do.items);
    return runner.ending;
}
