#include "study/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "base/memory.h"

#define SECOND_NS 1000000000
#define WATCH_EVERY_NS (SECOND_NS / 5)

struct thread_batch {
    bool (*work)(void *context, size_t item);
    void *context;
    size_t count;
    atomic_size_t next, done;
    atomic_bool is_stopped;

    pthread_mutex_t lock;
    pthread_cond_t has_finished;
    size_t finished_count; /* of threads */
};

static void *work_on_batch(void *context)
{
    struct thread_batch *batch = context;

    for (size_t item; !batch->is_stopped && (item = batch->next++) < batch->count; batch->done++)
        if (!batch->work(batch->context, item))
            batch->is_stopped = true;

    pthread_mutex_lock(&batch->lock);
    batch->finished_count++;
    pthread_cond_signal(&batch->has_finished);
    pthread_mutex_unlock(&batch->lock);
    return NULL;
}

static size_t core_count(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

/* Start as many of the threads as the system allows. */
static size_t start_threads(struct thread_batch *batch, pthread_t *threads, size_t wanted)
{
    sigset_t all, before;
    size_t count = 0;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (count < wanted && pthread_create(&threads[count], NULL, work_on_batch, batch) == 0)
        count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return count;
}

/* Wait for a short time. Returns whether every thread has finished. */
static bool wait_for_threads(struct thread_batch *batch, size_t thread_count)
{
    struct timespec until;

    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + WATCH_EVERY_NS) / SECOND_NS;
    until.tv_nsec = (until.tv_nsec + WATCH_EVERY_NS) % SECOND_NS;

    pthread_mutex_lock(&batch->lock);
    if (batch->finished_count < thread_count)
        pthread_cond_timedwait(&batch->has_finished, &batch->lock, &until);
    bool have_finished = batch->finished_count >= thread_count;
    pthread_mutex_unlock(&batch->lock);
    return have_finished;
}

void thread_pool_run(const struct thread_pool *thread_pool, size_t count,
                     bool (*work)(void *context, size_t item), void *context)
{
    struct thread_batch batch = {.work = work,
                                 .context = context,
                                 .count = count,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .has_finished = PTHREAD_COND_INITIALIZER};
    size_t wanted = thread_pool->threads ? thread_pool->threads : core_count();
    pthread_t *threads = memory_zeroed(wanted, sizeof *threads);

    if (thread_pool->watch)
        thread_pool->watch(thread_pool->context, 0, count);

    size_t thread_count = start_threads(&batch, threads, wanted < count ? wanted : count);
    if (thread_count == 0)
        work_on_batch(&batch);
    while (!wait_for_threads(&batch, thread_count))
        if (thread_pool->watch)
            thread_pool->watch(thread_pool->context, batch.done, count);
    for (size_t i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}
