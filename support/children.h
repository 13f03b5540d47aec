/* Tracks child processes, so that a fatal signal can kill them before temporary files are
 * removed. */
#pragma once

#include <sys/types.h>

/* As fork(). The child dies with its parent. */
pid_t child_fork(void);

/* As child_fork(), but the child gets SIGTERM instead of SIGKILL, so that it can clean up. */
pid_t child_fork_with_cleanup(void);

/* As waitpid(), but retries on EINTR. Stops tracking the child. */
pid_t child_wait(pid_t child, int *status);

/* Ends all children and waits for them. Safe in a signal handler. */
void children_kill(void);
