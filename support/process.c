#include "support/process.h"

#include "support/children.h"
#include "support/file.h"
#include "support/supervision.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WAIT_MILLISECONDS = 250 };

typedef struct Pipe {
    int ends[2]; /* read, write */
} Pipe;

static void pipe_close(Pipe *pipe) {
    descriptor_close(&pipe->ends[0]);
    descriptor_close(&pipe->ends[1]);
}

void process_add(Process *process, const char *const *arguments) {
    for (; *arguments; arguments++)
        VEC_PUSH(&process->arguments, str_intern(*arguments));
}

static _Noreturn void become_program(Process *process, int output, int errors) {
    FOR_EACH (setting, process->environment)
        putenv((char *)*setting);
    VEC_PUSH(&process->arguments, NULL);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0 &&
        dup2(open(process->input ? process->input : "/dev/null", O_RDONLY | O_CLOEXEC),
             STDIN_FILENO) >= 0 &&
        (!process->folder || chdir(process->folder) == 0))
        execvp(process->arguments.items[0], (char *const *)process->arguments.items);
    _exit(PROCESS_NOT_FOUND);
}

/* Reads available output. At end of file, sets the descriptor to -1 so that poll ignores it. */
static void receive(struct pollfd *stream, Text *text) {
    if (!stream->revents)
        return;
    char chunk[64 * 1024];
    ssize_t count = read(stream->fd, chunk, sizeof chunk);
    if (count > 0)
        text_add_n(text, chunk, (size_t)count);
    else if (count == 0 || errno != EINTR)
        stream->fd = -1;
}

static bool has_exited(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* Returns false if the output exceeds `most_output`. Stops when the program exits, not only at end
 * of file: a daemon that it started, such as a shared ssh connection, may keep the pipes open. */
static bool capture(Process *process, pid_t child, int output, int errors, int interrupts) {
    struct pollfd streams[] = {{.fd = output, .events = POLLIN},
                               {.fd = errors, .events = POLLIN},
                               {.fd = interrupts, .events = POLLIN}};
    for (bool exited = false; (streams[0].fd >= 0 || streams[1].fd >= 0) && !streams[2].revents;) {
        if (poll(streams, COUNT_OF(streams), exited ? 0 : WAIT_MILLISECONDS) > 0) {
            receive(&streams[0], &process->output);
            receive(&streams[1], &process->errors);
        } else if (exited) {
            break;
        } else if (!(exited = has_exited(child)) && process->on_wait) {
            process->on_wait(process->context);
        }
        if (process->most_output && process->output.length > process->most_output)
            return false;
    }
    return true;
}

Error *process_run(Process *process) {
    AUTO(pipe_close) Pipe output = {{-1, -1}};
    AUTO(pipe_close) Pipe errors = {{-1, -1}};
    Str program = process->arguments.items[0];
    if (pipe2(output.ends, O_CLOEXEC) != 0 || pipe2(errors.ends, O_CLOEXEC) != 0)
        return error_from_errno(program);
    AUTO(supervision_end) Supervision supervision = supervision_start();
    pid_t child = child_fork();
    if (child < 0)
        return error_from_errno(program);
    if (child == 0) {
        supervision_end(&supervision);
        become_program(process, output.ends[1], errors.ends[1]);
    }
    descriptor_close(&output.ends[1]);
    descriptor_close(&errors.ends[1]);
    if (!capture(process, child, output.ends[0], errors.ends[0], supervision.interrupts))
        kill(child, SIGKILL);
    if (supervision_stop_if_interrupted(&supervision, child) && process->on_interrupt)
        process->on_interrupt(process->context);
    supervision_end(&supervision);
    int status = 0;
    if (child_wait(child, &status) < 0)
        return error_from_errno(program);
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return NULL;
}

void process_free(Process *process) {
    VEC_FREE(&process->arguments);
    VEC_FREE(&process->environment);
    text_free(&process->output);
    text_free(&process->errors);
}
