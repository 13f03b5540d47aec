#include "support/children.h"

#include "support/memory.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Any beyond these still die with their parent. */
static volatile sig_atomic_t children[256];

static void replace(pid_t old, pid_t new) {
    for (size_t i = 0; i < COUNT_OF(children); i++)
        if (children[i] == old) {
            children[i] = new;
            return;
        }
}

pid_t child_fork(void) {
    pid_t parent = getpid(), child = fork();
    if (child > 0)
        replace(0, child);
    if (child != 0)
        return child;
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = 0;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    return 0;
}

pid_t child_wait(pid_t child, int *status) {
    pid_t reaped = (pid_t)TEMP_FAILURE_RETRY(waitpid(child, status, 0));
    replace(child, 0);
    return reaped;
}

void children_kill(void) {
    for (size_t i = 0; i < COUNT_OF(children); i++)
        if (children[i] > 0 && kill(children[i], SIGKILL) == 0)
            waitpid(children[i], NULL, 0);
}
