#include "base/system/stop_signals.h"

#include "base/memory.h"

sigset_t stop_signals_defer(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t blocked, deferred;

    sigemptyset(&deferred);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction action;

        sigaction(stops[i], NULL, &action);
        if (action.sa_handler != SIG_IGN && !sigismember(&blocked, stops[i]))
            sigaddset(&deferred, stops[i]);
    }
    pthread_sigmask(SIG_BLOCK, &deferred, NULL);
    return deferred;
}

bool stop_signals_are_pending(const sigset_t *deferred)
{
    sigset_t pending;

    sigpending(&pending);
    sigandset(&pending, &pending, deferred);
    return !sigisemptyset(&pending);
}

void stop_signals_resume(const sigset_t *deferred)
{
    pthread_sigmask(SIG_UNBLOCK, deferred, NULL);
}
