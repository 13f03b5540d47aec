#include "packages/git/commit_tree.h"

#include "packages/git/repository.h"
#include "support/file.h"
#include "support/limits.h"
#include "support/path.h"

Str commit_tree_name(const CommitTree *tree, const char *path) {
    Str name = tree->checkout ? checkout_name(tree->checkout, path) : NULL;
    if (!name || file_exists(path_join(tree->root, name)))
        return name;
    Str first = path_join(tree->checkout->top, str_before(name, "/"));
    bool is_environment = file_exists(path_join(first, "pyvenv.cfg")) ||
                          file_exists(path_join(first, "conda-meta")) ||
                          path_has_folder(name, "site-packages .pixi");
    return is_environment ? NULL : name;
}

Str commit_tree_folder(const CommitTree *tree, const char *path) {
    Str name = commit_tree_name(tree, path);
    Str own = name ? path_normalize(path_join(tree->root, name)) : NULL;
    return own && file_is_folder(own) ? own : str_intern(path);
}

static bool export_file(const CommitTree *tree, Str name, Str path) {
    AUTO(process_free) Process git = git_command(&(Repository){.folder = tree->repository});
    PROCESS_ADD(&git, "cat-file", "blob", str_format("%s:%s", tree->id, name));
    git.most_output = (size_t)limit_of(LIMIT_SOURCE_MB) << 20;
    return !git_run(&git) && !folder_create(path_dirname(path)) && !file_write(path, &git.output);
}

Str commit_tree_file(const CommitTree *tree, const char *path) {
    Str name = commit_tree_name(tree, path);
    Str own = name ? path_join(tree->root, name) : NULL;
    return own && (file_exists(own) ||
                   (map_has(&tree->left_out, name) && export_file(tree, name, own)))
               ? own
               : str_intern(path);
}
