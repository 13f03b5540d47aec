#include "analyzer/libraries/namesakes.h"

#include "support/map.h"
#include "support/path.h"

#include <string.h>

/* The last `count` components, or all that there are. */
static const char *folder_tail(Str folder, size_t count) {
    for (size_t i = str_length(folder); i > 0; i--)
        if (folder[i - 1] == '/' && --count == 0)
            return folder + i;
    return folder;
}

static const char *distinguishing_folder(Namesake *const *group, size_t count, Str file) {
    Str folder = path_dirname(file);
    size_t components = 1;
    bool topmost = true;
    for (size_t i = 0; i < count; i++) {
        Str other = path_dirname(group[i]->file);
        if (other == folder)
            continue;
        topmost &= count_char(file, '/') < count_char(group[i]->file, '/');
        while (str_equal(folder_tail(folder, components), folder_tail(other, components)))
            components++;
    }
    return topmost ? "" : folder_tail(folder, components);
}

static bool is_newest_in_folder(Namesake *const *group, size_t count, Str file) {
    for (size_t i = 0; i < count; i++)
        if (strverscmp(group[i]->file, file) > 0 &&
            path_dirname(group[i]->file) == path_dirname(file))
            return false;
    return true;
}

void namesakes_tell_apart(Namesake *const *group, size_t count) {
    AUTO(map_free) Map uses = {0};
    for (size_t i = 0; i < count; i++) {
        Str file = group[i]->file;
        const char *base =
            is_newest_in_folder(group, count, file) ? group[i]->name : path_basename(file);
        Str name = path_join(distinguishing_folder(group, count, file), base);
        size_t use = ++*map_counter(&uses, name);
        group[i]->name = use == 1 ? name : str_format("%s#%zu", name, use);
    }
}
