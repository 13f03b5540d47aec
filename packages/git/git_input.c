#include "packages/git/git_input.h"

#include "packages/git/address.h"
#include "packages/git/commits.h"
#include "packages/git/export.h"
#include "packages/git/mirror.h"
#include "packages/git/repository.h"
#include "packages/git/tags.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

static const char prefix[] = "git:";

bool is_git_input(const char *input) {
    return starts_with(input, prefix) && !file_exists(input);
}

Str source_repository(const char *source) {
    return starts_with(source, prefix) ? str_intern(source + strlen(prefix)) : NULL;
}

/* The '@' before REF, or NULL. Folder names, refs and a URL's user part may also contain '@'. */
static const char *find_separator(const char *text) {
    const char *last = strrchr(text, '@');
    for (const char *at = last; at; at = memrchr(text, '@', (size_t)(at - text)))
        if (file_is_folder(str_intern_n(text, (size_t)(at - text))))
            return at;
    if (!last || !git_is_remote(text))
        return last;
    const char *path = address_path(text), *suffix = strstr(path, ".git@");
    return suffix ? suffix + strlen(".git") : path < last ? last : NULL;
}

static void split(const char *input, Str *location, Str *ref) {
    const char *text = input + strlen(prefix), *at = find_separator(text);
    *location = at ? str_intern_n(text, (size_t)(at - text)) : str_intern(text);
    *ref = str_intern(at ? at + 1 : "");
}

Str git_input_label(const char *input) {
    Str location = NULL, ref = NULL;
    split(input, &location, &ref);
    return str_format("%s%s%s%s", prefix, git_without_credentials(location), *ref ? "@" : "", ref);
}

Str git_input_work_tree(const char *input) {
    Str location = NULL, ref = NULL;
    if (!is_git_input(input))
        return NULL;
    split(input, &location, &ref);
    return file_exists(path_join(location, "objects")) && file_exists(path_join(location, "HEAD"))
               ? NULL
               : work_tree_top(location);
}

/* Tags and hashes do not move, so a mirror that already has the ref needs no fetch. */
static bool is_settled(const Repository *repository, Str ref) {
    Str commit = repository_find_commit(repository, ref);
    return commit && (starts_with(commit, ref) ||
                      repository_find_commit(repository, str_format("refs/tags/%s", ref)));
}

static Error *resolve(Repository *repository, Str ref, GitRevision *revision) {
    if (repository->url && !repository->is_current && !is_settled(repository, ref))
        TRY(mirror_refresh(repository));
    TRY(tags_find(repository, ref, revision));
    if (revision->commit)
        return NULL;
    Str commit = repository_find_commit(repository, ref);
    if (!commit)
        return error_coded(ERROR_NOT_FOUND, "there is no tag, branch or commit '%s'", ref);
    return commits_describe(repository, commit, revision);
}

typedef struct Request {
    Str ref, scratch;
    const InputOptions *options;
    GitTree *tree;
    Inventory *inventory;
    size_t earlier_gaps;
} Request;

static Error *export_ref(Repository *repository, void *context) {
    const Request *request = context;
    GitTree *tree = request->tree;
    Inventory *inventory = request->inventory;
    /* A repository may itself be a Python package, which takes its folder's name. */
    *tree = (GitTree){.root = path_join(request->scratch, repository->name),
                      .package = repository->name};
    file_remove_tree(tree->root); /* left over if this is a retry after a damaged mirror */
    inventory->gaps.count = request->earlier_gaps;
    TRY(resolve(repository, request->ref, &tree->revision));
    map_free(&inventory->commit.left_out);
    inventory->commit = (CommitTree){
        request->options->checkout, tree->revision.commit, tree->root, repository->folder, {0}};
    TRY(export_commit(repository, request->options, inventory));
    repository->lacks_files = inventory->gaps.count > request->earlier_gaps;
    return NULL;
}

Error *git_input_export(const char *input, Str scratch, const InputOptions *options, GitTree *tree,
                        Inventory *inventory) {
    Str location = NULL, ref = NULL;
    split(input, &location, &ref);
    if (!*location || !*ref)
        return error_new("expected git:REPO@REF, such as git:.@v1.0 or git:.@HEAD");
    return repository_read(
        location, export_ref,
        &(Request){ref, scratch, options, tree, inventory, inventory->gaps.count});
}
