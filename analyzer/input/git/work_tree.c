#include "analyzer/input/git/work_tree.h"

#include "analyzer/input/git/repository.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>

Str work_tree_top(const char *folder) {
    AUTO_FREE char *real = realpath(folder, NULL);
    for (Str top = str_intern(real); top; top = str_equal(top, "/") ? NULL : path_dirname(top))
        if (file_exists(path_join(top, ".git")))
            return top;
    return NULL;
}

Str work_tree_name(Str top, const char *path) {
    AUTO_FREE char *real = realpath(path, NULL);
    return !real ? NULL : str_intern(str_equal(real, top) ? "" : path_below(real, top));
}

Error *work_tree_files(Str top, StrVec *names) {
    AUTO(process_free) Process git = git_command(&(Repository){.folder = top});
    PROCESS_ADD(&git, "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    TRY(error_in(top, git_run(&git)));
    for (size_t at = 0; at < git.output.length; at += strlen(git.output.bytes + at) + 1)
        if (file_exists(path_join(top, git.output.bytes + at)))
            VEC_PUSH(names, str_intern(git.output.bytes + at));
    str_sort_unique(names);
    return NULL;
}
