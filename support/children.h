/* Child processes, kept track of so that a fatal signal can end them before the clean-up. */
#pragma once

#include <sys/types.h>

/* As fork(). The child dies with its parent. */
pid_t child_fork(void);

/* The same for a child that has things to remove: it gets SIGTERM, where others get SIGKILL. */
pid_t child_fork_tidy(void);

/* As waitpid(), without giving up on a signal. */
pid_t child_wait(pid_t child, int *status);

/* Ends all children and waits for them. Safe in a signal handler. */
void children_kill(void);
