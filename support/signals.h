/* The signals that end a run in ordinary use: SIGINT, SIGTERM, SIGHUP and SIGPIPE. */
#pragma once

#include "support/memory.h"

#include <signal.h>

/* They wait until the end of the scope. */
#define DEFER_SIGNALS                                                                              \
    AUTO(signals_restore) __attribute__((unused)) sigset_t signals_before_ = signals_block()
sigset_t signals_block(void);
void signals_restore(const sigset_t *before);

/* One that is ignored, as under nohup, stays so. */
void signals_catch(void (*handler)(int number));
