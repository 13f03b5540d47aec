#include "support/children.h"

#include "support/memory.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Children that do not fit in this table still die with their parent, by PR_SET_PDEATHSIG. */
static volatile struct { sig_atomic_t pid, ending_signal; } children[256];

static void replace(pid_t old, pid_t new, int ending_signal) {
    for (size_t i = 0; i < COUNT_OF(children); i++)
        if (children[i].pid == old) {
            children[i].ending_signal = ending_signal;
            children[i].pid = new;
            return;
        }
}

static pid_t fork_ended_by(int ending_signal) {
    pid_t parent = getpid(), child = fork();
    if (child > 0)
        replace(0, child, ending_signal);
    if (child != 0)
        return child;
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i].pid = 0;
    prctl(PR_SET_PDEATHSIG, ending_signal);
    if (getppid() != parent)
        _exit(1);
    return 0;
}

pid_t child_fork(void) {
    return fork_ended_by(SIGKILL);
}

pid_t child_fork_with_cleanup(void) {
    return fork_ended_by(SIGTERM);
}

pid_t child_wait(pid_t child, int *status) {
    pid_t reaped = (pid_t)TEMP_FAILURE_RETRY(waitpid(child, status, 0));
    replace(child, 0, 0);
    return reaped;
}

void children_kill(void) {
    for (size_t i = 0; i < COUNT_OF(children); i++)
        if (children[i].pid > 0 && kill(children[i].pid, children[i].ending_signal) == 0)
            waitpid(children[i].pid, NULL, 0);
}
