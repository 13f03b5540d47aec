#include "support/signals.h"

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

static sigset_t fatal_signal_set(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaddset(&set, fatal_signals[i]);
    return set;
}

sigset_t signals_block(void) {
    sigset_t blocked = fatal_signal_set(), before;
    sigprocmask(SIG_BLOCK, &blocked, &before);
    return before;
}

void signals_restore(const sigset_t *before) {
    sigprocmask(SIG_SETMASK, before, NULL);
}

void signals_catch(void (*handler)(int number)) {
    struct sigaction action = {.sa_handler = handler, .sa_mask = fatal_signal_set()}, before;
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        if (sigaction(fatal_signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
}
