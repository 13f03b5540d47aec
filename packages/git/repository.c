#include "packages/git/repository.h"

#include "packages/git/git.h"
#include "packages/tool.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>

static void unset(Process *git, const char *const *variables) {
    for (; *variables; variables++)
        VEC_PUSH(&git->environment, str_intern(*variables));
}

Process git_network_command(const Repository *repository) {
    /* When sigtrail runs in a git hook it inherits these, which would select another repository. */
    static const char *const choosers[] = {"GIT_DIR",        "GIT_WORK_TREE", "GIT_COMMON_DIR",
                                           "GIT_INDEX_FILE", "GIT_NAMESPACE", NULL};
    /* A server-side hook needs these to see the pushed objects, so they are unset only for
     * mirrors. */
    static const char *const stores[] = {"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                         "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", NULL};
    Process git = {0};
    unset(&git, choosers);
    tool_disable_translation(&git);
    PROCESS_ADD(&git, "git", "-C", repository->folder, "--no-replace-objects", "-c",
                "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c",
                "gc.autoDetach=false", "-c", "maintenance.autoDetach=false", "-c",
                "i18n.logOutputEncoding=UTF-8");
    if (repository->needs_no_work_tree)
        PROCESS_ADD(&git, "--work-tree=.");
    if (repository->url) {
        unset(&git, stores);
        /* With discovery, git may refuse a bare repository, or find one above a damaged mirror. */
        PROCESS_ADD(&git, "--git-dir=.");
    }
    return git;
}

Process git_command(const Repository *repository) {
    Process git = git_network_command(repository);
    VEC_PUSH(&git.environment, str_intern("GIT_ALLOW_PROTOCOL="));
    return git;
}

Error *git_run(Process *git) {
    TRY(process_run(git));
    if (git->status == PROCESS_NOT_FOUND)
        return error_coded(ERROR_SYSTEM, "reading a repository needs git, which is not in PATH");
    if (!git->status)
        return NULL;
    TRY(tool_check_signal(git));
    const char *message = tool_quote(text_string(&git->errors));
    return error_coded(tool_failure_code(message), "%s",
                       !*message                         ? "git failed"
                       : starts_with(message, "fatal: ") ? message + strlen("fatal: ")
                                                         : message);
}

static Str first_line(const Process *git) {
    const char *output = text_string(&git->output);
    return str_before(output, "\n");
}

Str git_answer(const Repository *repository, const char *const *arguments) {
    AUTO(process_free) Process git = git_command(repository);
    process_add(&git, arguments);
    return git_run(&git) || !git.output.length ? NULL : first_line(&git);
}

Error *git_rows(const Repository *repository, StrVec *rows, const char *const *arguments) {
    AUTO(process_free) Process git = git_command(repository);
    process_add(&git, arguments);
    TRY(git_run(&git));
    for (size_t at = 0; at < git.output.length; at += strlen(git.output.bytes + at) + 1)
        VEC_PUSH(rows, str_intern(git.output.bytes + at));
    return NULL;
}

Str repository_find_commit(const Repository *repository, const char *ref) {
    if (*ref == '-' || *ref == '^')
        return NULL;
    return GIT_ANSWER(repository, "rev-parse", "--verify", "--quiet",
                      str_format("%s^{commit}", ref));
}

/* The folder that all work trees of a repository share, absolute. */
static Error *find_git_folder(Str location, Str *folder) {
    if (!file_is_folder(location))
        return error_new("no such folder");
    AUTO(process_free) Process git = git_command(&(Repository){.folder = location});
    PROCESS_ADD(&git, "rev-parse", "--git-common-dir");
    TRY(git_run(&git));
    Str found = first_line(&git);
    AUTO_FREE char *real = realpath(path_from(location, found), NULL);
    if (!real)
        return error_from_errno(found);
    *folder = str_intern(real);
    return NULL;
}

static Str name_of(const char *location) {
    Str path = path_normalize(location);
    const char *name = path_basename(ends_with(path, "/.git") ? path_dirname(path) : path);
    for (const char *mark; (mark = strpbrk(name, ":@"));)
        name = mark + 1;
    Str stem = str_intern_n(name, strlen(name) - (ends_with(name, ".git") ? strlen(".git") : 0));
    return stem[strspn(stem, ".")] ? stem : str_intern("repository");
}

Str git_package_name(Str repository) {
    Str folder = NULL;
    bool is_local = !git_is_remote(repository) && !find_git_folder(repository, &folder);
    return name_of(is_local ? folder : git_without_credentials(repository));
}

Error *repository_open_folder(Str folder, Repository *repository) {
    Str git_folder = NULL;
    TRY(find_git_folder(folder, &git_folder));
    *repository = (Repository){.folder = folder, .name = name_of(git_folder)};
    return NULL;
}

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

Error *work_tree_changes(Str top, Str commit, StrVec *names) {
    return GIT_ROWS(&(Repository){.folder = top}, names, "-c", "diff.autoRefreshIndex=true", "diff",
                    "--name-only", "--no-renames", "--no-ext-diff", "--ignore-submodules=untracked",
                    "-z", commit, "--");
}
