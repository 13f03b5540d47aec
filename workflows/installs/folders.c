#include "workflows/installs/folders.h"

#include "support/file.h"
#include "support/path.h"

#include <string.h>

const WordRow *project_knowledge(const char *key) {
    return word_table_row("projects.txt", key);
}

static bool has_mark(Str folder, const char *key) {
    FOR_EACH (mark, project_knowledge(key)->words)
        if (file_exists(path_join(folder, *mark)))
            return true;
    return false;
}

static Omission omission_of(Str folder, bool is_library) {
    Str name = str_lower(path_basename(folder));
    /* libtool builds into .libs */
    if ((*name == '.' && !str_equal(name, ".libs")) || has_mark(folder, "environment-marks") ||
        (!is_library && has_mark(folder, "build-marks")))
        return OMIT_NOT_SOURCE;
    if (word_row_has(project_knowledge("tests"), name))
        return OMIT_TESTS;
    if (word_row_has(project_knowledge("third-party"), name) ||
        file_exists(path_join(folder, ".git")))
        return OMIT_THIRD_PARTY;
    return word_row_has(project_knowledge("tools"), name) ? OMIT_TOOLS : OMIT_NONE;
}

LeftOut omission_by_folder(const char *top, Str name, bool is_library) {
    LeftOut tools = {0};
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        Str folder = str_intern_n(name, (size_t)(slash - name));
        /* Below these, names are the interface's own: include/foo/testing, or foo.contrib. */
        if (str_equal(path_basename(folder), "include"))
            break;
        LeftOut left_out = {omission_of(path_join(top, folder), is_library), folder};
        if (left_out.omission == OMIT_TOOLS && !tools.omission)
            tools = left_out;
        else if (left_out.omission && left_out.omission != OMIT_TOOLS)
            return left_out;
        if (!left_out.omission && file_exists(path_join(path_join(top, folder), "__init__.py")))
            break;
    }
    return tools;
}
