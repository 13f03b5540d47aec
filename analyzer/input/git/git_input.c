#include "analyzer/input/git/git_input.h"

#include "analyzer/input/git/commits.h"
#include "analyzer/input/git/export.h"
#include "analyzer/input/git/tags.h"
#include "analyzer/input/git/work_tree.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

static const char prefix[] = "git:";

bool is_git_input(const char *input) {
    return starts_with(input, prefix) && !file_exists(input);
}

/* The '@' before REF, or NULL. Folders, refs and the user part of a URL may all hold others. */
static const char *find_separator(const char *text) {
    const char *last = strrchr(text, '@');
    for (const char *at = last; at; at = memrchr(text, '@', (size_t)(at - text)))
        if (file_is_folder(str_intern_n(text, (size_t)(at - text))))
            return at;
    if (!last || !git_is_remote(text))
        return last;
    const char *scheme_end = strstr(text, "://");
    const char *path = scheme_end ? strchr(scheme_end + strlen("://"), '/') : strchr(text, ':');
    return path && path < last ? last : NULL;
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

/* Tags and hashes keep their meaning, so a mirror that has them needs no network. */
static bool is_settled(const Repository *repository, Str ref) {
    Str commit = repository_find_commit(repository, ref);
    return commit && (starts_with(commit, ref) ||
                      repository_find_commit(repository, str_format("refs/tags/%s", ref)));
}

static Error *resolve(Repository *repository, Str ref, GitRevision *revision) {
    if (repository->url && !is_settled(repository, ref))
        TRY(repository_refresh(repository));
    TRY(tags_find(repository, ref, revision));
    if (revision->commit)
        return NULL;
    Str commit = repository_find_commit(repository, ref);
    if (!commit)
        return error_new("there is no tag, branch or commit '%s'", ref);
    return commits_describe(repository, commit, revision);
}

Error *git_input_export(const char *input, Str scratch, const InputOptions *options, GitTree *tree,
                        GapVec *gaps) {
    Str location = NULL, ref = NULL;
    split(input, &location, &ref);
    if (!*location || !*ref)
        return error_new("expected git:REPO@REF, such as git:.@v1.0 or git:.@HEAD");
    Repository repository = {0};
    TRY(repository_open(location, &repository));
    /* A repository may itself be a Python package, which takes its folder's name. */
    *tree = (GitTree){.root = path_join(scratch, repository.name), .package = repository.name};
    TRY(resolve(&repository, ref, &tree->revision));
    return export_commit(&repository, tree->revision.commit, tree->root, options, gaps);
}
