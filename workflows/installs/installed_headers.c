#include "workflows/installs/installed_headers.h"

#include "packages/git/git_input.h"
#include "packages/git/repository.h"
#include "support/file.h"
#include "support/path.h"
#include "workflows/installs/installs.h"
#include "workflows/installs/tally.h"

#include <string.h>

static void add_patterns(const Installs *installs, StrVec *patterns) {
    AUTO(tally_free) Tally tally = {0};
    AUTO_VEC StrVec names = {0};
    FOR_EACH (header, installs->headers) {
        Str name = str_intern(path_below(*header, SOURCE_ROOT));
        tally_add(&tally.all, name);
        if (map_has(&installs->installed, *header)) {
            tally_add(&tally.public, name);
            VEC_PUSH(&names, name);
        }
    }
    FOR_EACH (name, names)
        VEC_PUSH(patterns, tally_pattern(&tally, *name));
    str_sort_unique(patterns);
}

/* The commit that a git input names in the repository around `top`; NULL if it names none. */
static Str own_commit(Str top, Str input) {
    Str checkout = git_input_work_tree(input);
    const char *at = strchr(input, '@');
    return at && checkout && checkout == work_tree_top(top)
               ? repository_find_commit(&(Repository){.folder = checkout}, at + 1)
               : NULL;
}

Error *installed_headers_find(Str top, StrList baseline, StrVec *old, StrVec *new) {
    AUTO(installs_free) Installs now = {0};
    AUTO(installs_free) Installs before = {0};
    TRY(installs_find(&now, top, NULL));
    if (!now.installed.count || now.is_partial)
        return error_new("--header " INSTALLED_HEADERS ": the build scripts do not show %s they "
                         "install; name the public ones instead",
                         now.installed.count ? "all the headers that" : "which headers");
    add_patterns(&now, new);
    Str input = baseline.count == 1 ? baseline.items[0] : str_intern("");
    Str commit = own_commit(top, input);
    if (commit || file_is_folder(input))
        TRY(installs_find(&before, commit ? top : input, commit));
    add_patterns(&before, old);
    /* A commit whose scripts tell less is taken to install what the project does now. */
    if (before.is_partial || (is_git_input(input) && !before.installed.count))
        add_patterns(&now, old);
    return NULL;
}
