/* The signals that end a run in ordinary use: SIGINT, SIGTERM, SIGHUP and SIGPIPE. */
#pragma once

#include "support/memory.h"

#include <signal.h>

/* Blocks these signals until the end of the scope. */
#define DEFER_SIGNALS                                                                              \
    AUTO(signals_restore) __attribute__((unused)) sigset_t signals_before_ = signals_block()
/* Returns the previous signal mask, for signals_restore. */
sigset_t signals_block(void);
void signals_restore(const sigset_t *before);

/* Installs `handler` for those signals that have the default action, so nohup still works. */
void signals_catch(void (*handler)(int number));
