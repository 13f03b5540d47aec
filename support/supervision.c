#include "support/supervision.h"

#include "support/children.h"
#include "support/file.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUND_MILLISECONDS = 10, POLITE_ROUNDS = 100, ALL_ROUNDS = 300 };

/* Appends nothing if the kernel lacks /proc/thread-self/children. */
static void list_children(PidVec *children) {
    AUTO(text_free) Text list = {0};
    if (file_read("/proc/thread-self/children", &list))
        return;
    char *rest = list.bytes;
    for (long pid; (pid = strtol(rest, &rest, 10)) > 0;)
        VEC_PUSH(children, (pid_t)pid);
}

static bool holds(const PidVec *pids, pid_t wanted) {
    FOR_EACH (pid, *pids)
        if (*pid == wanted)
            return true;
    return false;
}

Supervision supervision_start(void) {
    static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP};
    Supervision supervision = {0};
    sigset_t held;
    sigemptyset(&held);
    sigprocmask(SIG_BLOCK, NULL, &supervision.mask_before);
    struct sigaction action;
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        if (sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN &&
            !sigismember(&supervision.mask_before, fatal_signals[i]))
            sigaddset(&held, fatal_signals[i]);
    supervision.interrupts = signalfd(-1, &held, SFD_CLOEXEC);
    if (supervision.interrupts >= 0)
        sigprocmask(SIG_BLOCK, &held, NULL);
    list_children(&supervision.earlier_children);
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* orphaned descendants become our children */
    return supervision;
}

/* Returns whether any child was left to signal or to reap. */
static bool signal_children(const Supervision *supervision, pid_t program, int signal) {
    AUTO_VEC PidVec children = {0};
    list_children(&children);
    if (!holds(&children, program))
        VEC_PUSH(&children, program);
    bool any = false;
    FOR_EACH (child, children) {
        siginfo_t exited = {0};
        if (holds(&supervision->earlier_children, *child) ||
            waitid(P_PID, (id_t)*child, &exited, WEXITED | WNOHANG | WNOWAIT) != 0)
            continue;
        any = true;
        if (exited.si_pid)
            child_wait(*child, NULL);
        else
            kill(*child, signal);
    }
    return any;
}

/* Tries SIGTERM before SIGKILL, so that git removes its locks and a prompt restores the
 * terminal. */
bool supervision_stop_if_interrupted(const Supervision *supervision, pid_t child) {
    if (poll(&(struct pollfd){.fd = supervision->interrupts, .events = POLLIN}, 1, 0) <= 0)
        return false;
    for (int round = 0; round < ALL_ROUNDS; round++) {
        if (!signal_children(supervision, child, round < POLITE_ROUNDS ? SIGTERM : SIGKILL))
            break;
        poll(NULL, 0, ROUND_MILLISECONDS);
    }
    return true;
}

void supervision_end(Supervision *supervision) {
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    VEC_FREE(&supervision->earlier_children);
    descriptor_close(&supervision->interrupts);
    sigprocmask(SIG_SETMASK, &supervision->mask_before, NULL);
}
