#include "support/scratch.h"

#include "support/children.h"
#include "support/file.h"
#include "support/path.h"
#include "support/text.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Scratch {
    Str folder;
    pid_t owner;
} Scratch;

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

/* Changed only while the signals are blocked. */
static VEC(Scratch) live;

static void remove_all(void) {
    FOR_EACH (scratch, live)
        if (scratch->owner == getpid())
            file_remove_tree(scratch->folder);
}

static void die_tidily(int number) {
    children_kill(); /* or they could write into a folder again */
    remove_all();
    signal(number, SIG_DFL);
    raise(number);
}

static sigset_t fatal_signal_set(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaddset(&set, fatal_signals[i]);
    return set;
}

static sigset_t block_signals(void) {
    sigset_t blocked = fatal_signal_set(), before;
    sigprocmask(SIG_BLOCK, &blocked, &before);
    return before;
}

static void restore_signals(const sigset_t *before) {
    sigprocmask(SIG_SETMASK, before, NULL);
}

static void install_handlers(void) {
    static bool installed;
    if (installed)
        return;
    installed = true;
    atexit(remove_all);
    struct sigaction action = {.sa_handler = die_tidily, .sa_mask = fatal_signal_set()}, before;
    /* A signal that is ignored, as under nohup, stays so. */
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        if (sigaction(fatal_signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
}

Error *scratch_create(const char *parent, Str *folder) {
    parent = parent ? parent : getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    Str failure = str_format("cannot make a temporary folder in %s", parent);
    AUTO_FREE char *real_parent = realpath(parent, NULL);
    if (!real_parent)
        return error_from_errno(failure);
    AUTO(text_free) Text path = {0};
    text_add(&path, path_join(real_parent, "sigtrail-XXXXXX"));
    AUTO(restore_signals) __attribute__((unused)) sigset_t before = block_signals();
    install_handlers();
    if (!mkdtemp(path.bytes))
        return error_from_errno(failure);
    *folder = text_intern(&path);
    VEC_PUSH(&live, (Scratch){*folder, getpid()});
    return NULL;
}

void scratch_remove(const Str *folder) {
    AUTO(restore_signals) __attribute__((unused)) sigset_t before = block_signals();
    FOR_EACH (scratch, live)
        if (scratch->folder == *folder && scratch->owner == getpid()) {
            file_remove_tree(*folder);
            *scratch = live.items[--live.count];
            return;
        }
}
