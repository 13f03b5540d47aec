#include "packages/stack/unrecorded.h"

#include "packages/file_kind.h"
#include "packages/stack/root.h"
#include "signatures/versions/package_name.h"
#include "support/file.h"
#include "support/path.h"
#include "support/word_table.h"

#include <string.h>

static bool is_module_file(const char *name) {
    return named_like_python(name) || named_like_library(name);
}

/* A namespace has other owners too: "lazr-uri" has only lazr/uri. */
static Str own_part(Str root, const Distribution *distribution, Str top) {
    Str folder = path_join(distribution->root, top),
        start = str_format("%s-", pypi_normal_name(top));
    if (!starts_with(distribution->package, start) || root_follow(root, folder) != folder)
        return top;
    AUTO_VEC StrVec entries = {0};
    folder_list(folder, &entries);
    FOR_EACH (entry, entries)
        if (pypi_same_name(*entry, distribution->package + str_length(start)))
            return path_join(top, *entry);
    return top;
}

static bool is_own_entry(const Distribution *distribution, const StrVec *tops, Str entry) {
    Str stem = ends_with(entry, ".libs") || is_module_file(entry) ? path_stem(entry) : entry;
    return str_vec_contains(tops, stem) || ((!tops->count || ends_with(entry, ".libs")) &&
                                            pypi_same_name(stem, distribution->package));
}

size_t unrecorded_add_modules(Str root, Distribution *distribution, Map *claimed) {
    AUTO(text_free) Text content = {0};
    AUTO_VEC StrVec tops = {0}, entries = {0}, files = {0};
    root_read(root, distribution->record, "top_level.txt", &content);
    for (char *rest = content.bytes, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            VEC_PUSH(&tops, str_before(line, "/"));
    folder_list(distribution->root, &entries);
    FOR_EACH (entry, entries) {
        Str part = own_part(root, distribution, *entry);
        if (part != *entry &&
            file_exists(path_join(distribution->root, path_join(*entry, "__init__.py"))))
            part = *entry;
        if (part != *entry || is_own_entry(distribution, &tops, *entry))
            root_list_files(path_join(distribution->root, part), part, &files);
    }
    size_t before = distribution->files.count;
    FOR_EACH (file, files) {
        if (map_get(claimed, *file) != distribution->root)
            distribution_add_file(distribution, *file);
        map_put(claimed, *file, distribution->root);
    }
    return distribution->files.count - before;
}

static bool lies_beside_packages(const Distribution *distribution, Str entry) {
    if (pypi_same_name(path_stem(entry), distribution->package))
        return false;
    if (is_module_file(entry))
        return word_in(entry, "setup.py conftest.py noxfile.py versioneer.py");
    return word_row_matches(word_table_row("projects.txt", "optional-folders"), entry) ||
           word_in(entry, "build third_party") ||
           !file_exists(path_join(distribution->root, path_join(entry, "__init__.py")));
}

void unrecorded_add_source(Distribution *distribution) {
    AUTO_VEC StrVec entries = {0}, files = {0};
    folder_list(distribution->root, &entries);
    bool is_project = false;
    FOR_EACH (entry, entries)
        is_project |= word_in(*entry, "pyproject.toml setup.py setup.cfg");
    FOR_EACH (entry, entries)
        if (is_identifier(is_module_file(*entry) ? path_stem(*entry) : *entry) &&
            !str_equal(*entry, "__pycache__") &&
            !(is_project && lies_beside_packages(distribution, *entry)))
            root_list_files(path_join(distribution->root, *entry), *entry, &files);
    FOR_EACH (file, files)
        distribution_add_file(distribution, *file);
}
