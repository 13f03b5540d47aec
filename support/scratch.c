#include "support/scratch.h"

#include "support/children.h"
#include "support/file.h"
#include "support/path.h"
#include "support/signals.h"
#include "support/text.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct Scratch {
    Str folder;
    pid_t owner;
} Scratch;

/* Changed only while the signals are blocked. */
static VEC(Scratch) live;

static void remove_all(void) {
    FOR_EACH (scratch, live)
        if (scratch->owner == getpid())
            file_remove_tree(scratch->folder);
}

static void clean_up_and_reraise(int number) {
    children_kill(); /* first, so that no child writes into a removed folder */
    remove_all();
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handlers(void) {
    static bool installed;
    if (installed)
        return;
    installed = true;
    atexit(remove_all);
    signals_catch(clean_up_and_reraise);
}

Error *scratch_create(const char *parent, Str *folder) {
    parent = parent ? parent : getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    Str failure = str_format("cannot make a temporary folder in %s", parent);
    AUTO_FREE char *real_parent = realpath(parent, NULL);
    if (!real_parent)
        return error_as(ERROR_SYSTEM, error_from_errno(failure));
    AUTO(text_free) Text path = {0};
    text_add(&path, path_join(real_parent, "sigtrail-XXXXXX"));
    DEFER_SIGNALS;
    install_handlers();
    if (!mkdtemp(path.bytes))
        return error_as(ERROR_SYSTEM, error_from_errno(failure));
    *folder = text_intern(&path);
    VEC_PUSH(&live, (Scratch){*folder, getpid()});
    return NULL;
}

void scratch_remove(const Str *folder) {
    DEFER_SIGNALS;
    FOR_EACH (scratch, live)
        if (scratch->folder == *folder && scratch->owner == getpid()) {
            file_remove_tree(*folder);
            *scratch = live.items[--live.count];
            return;
        }
}
