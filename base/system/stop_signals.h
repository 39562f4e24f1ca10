/* stop_signals.h - make Ctrl-C, SIGTERM and SIGHUP wait until some work is finished or undone. */
#ifndef BASE_SYSTEM_STOP_SIGNALS_H
#define BASE_SYSTEM_STOP_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Block them in this thread, and return those that were neither blocked nor ignored before. */
sigset_t stop_signals_defer(void);

/* Is one of these signals pending? If so, the caller should undo any long work. */
bool stop_signals_are_pending(const sigset_t *deferred);

/* Unblock the signals. A pending signal takes effect now. */
void stop_signals_resume(const sigset_t *deferred);

#endif
