#include "analyzer/input/git/repository.h"

#include "analyzer/input/git/git.h"
#include "analyzer/input/registry/client.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <xxhash.h>

bool git_is_remote(const char *repository) {
    size_t length = strcspn(repository, ":/");
    return length && repository[length] == ':' && !file_is_folder(repository);
}

Str git_without_credentials(Str repository) {
    const char *scheme_end = strstr(repository, "://"), *at = strrchr(repository, '@');
    if (!git_is_remote(repository) || starts_with(repository, "file://"))
        return repository;
    int kept = scheme_end ? (int)(scheme_end + strlen("://") - repository) : 0;
    const char *rest = at && at >= repository + kept ? at + 1 : repository + kept;
    /* The user of "git@host:path" is no secret, and is needed to reach the host. */
    if (!scheme_end && at && at < strchr(repository, ':'))
        rest = repository;
    return str_format("%.*s%.*s", kept, repository, (int)strcspn(rest, "?"), rest);
}

static Process command_in(Str folder) {
    /* A hook that runs sigtrail inherits these, and they would choose another repository. */
    static const char *const unset[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR",
                                        "GIT_INDEX_FILE", "GIT_NAMESPACE"};
    Process git = {0};
    for (size_t i = 0; i < COUNT_OF(unset); i++)
        VEC_PUSH(&git.environment, str_intern(unset[i]));
    PROCESS_ADD(&git, "git", "-C", folder, "--no-replace-objects", "-c", "core.hooksPath=/dev/null",
                "-c", "core.fsmonitor=false", "-c", "gc.autoDetach=false");
    return git;
}

Process git_command(const Repository *repository) {
    Process git = command_in(repository->folder);
    VEC_PUSH(&git.environment, str_intern("GIT_ALLOW_PROTOCOL="));
    return git;
}

Error *git_run(Process *git) {
    TRY(process_run(git));
    if (git->status == PROCESS_NOT_FOUND)
        return error_new("reading a repository needs git, which is not in PATH");
    if (!git->status)
        return NULL;
    const char *message = client_quote(text_string(&git->errors));
    return error_new("%s", !*message                         ? "git failed"
                           : starts_with(message, "fatal: ") ? message + strlen("fatal: ")
                                                             : message);
}

static Str first_line(const Process *git) {
    const char *output = text_string(&git->output);
    return str_intern_n(output, strcspn(output, "\n"));
}

Str repository_find_commit(const Repository *repository, const char *ref) {
    if (*ref == '-' || *ref == '^')
        return NULL;
    AUTO(process_free) Process git = git_command(repository);
    PROCESS_ADD(&git, "rev-parse", "--verify", "--quiet", str_format("%s^{commit}", ref));
    return git_run(&git) ? NULL : first_line(&git);
}

/* The folder that all work trees of a repository share, absolute. */
static Error *find_git_folder(Str location, Str *folder) {
    if (!file_is_folder(location))
        return error_new("no such folder");
    AUTO(process_free) Process git = command_in(location);
    PROCESS_ADD(&git, "rev-parse", "--git-common-dir");
    TRY(git_run(&git));
    Str found = first_line(&git);
    AUTO_FREE char *real = realpath(*found == '/' ? found : path_join(location, found), NULL);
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

static Error *transfer(Process *git, const Repository *repository) {
    console_progress("fetching %s", repository->name);
    Error *error = git_run(git);
    console_progress_clear();
    return error_in("cannot reach the repository", error);
}

/* Writers of one mirror queue. Where a file system has no locks, git's own still protect it. */
static Error *lock_mirror(const Repository *repository, int *lock) {
    Str path = str_format("%s.lock", repository->folder);
    TRY(folder_create(path_dirname(path)));
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock < 0)
        return error_from_errno(path);
    flock(*lock, LOCK_EX);
    return NULL;
}

/* The mirror appears whole, and does not record its URL, which may hold a password. */
static Error *create_mirror(Repository *repository) {
    AUTO(descriptor_close) int lock = -1;
    TRY(lock_mirror(repository, &lock));
    if (file_exists(repository->folder))
        return NULL;
    AUTO(scratch_remove) Str scratch = NULL;
    TRY(scratch_create(path_dirname(repository->folder), &scratch));
    Str fresh = path_join(scratch, "mirror");
    AUTO(process_free) Process clone = command_in(scratch);
    PROCESS_ADD(&clone, "-c", "clone.defaultRemoteName=origin", "clone", "--quiet", "--bare",
                "--template=", "--", repository->url, fresh);
    TRY(transfer(&clone, repository));
    AUTO(process_free) Process forget = command_in(fresh);
    PROCESS_ADD(&forget, "config", "--file=config", "--remove-section", "remote.origin");
    TRY(git_run(&forget));
    repository->url = NULL;
    return rename(fresh, repository->folder) == 0 ? NULL : error_from_errno(repository->folder);
}

Error *repository_refresh(Repository *repository) {
    if (!repository->url)
        return NULL;
    AUTO(descriptor_close) int lock = -1;
    TRY(lock_mirror(repository, &lock));
    AUTO(process_free) Process git = command_in(repository->folder);
    /* Were the mirror damaged, git would otherwise look for a repository above it. */
    PROCESS_ADD(&git, "--git-dir=.", "fetch", "--quiet", "--prune", "--no-write-fetch-head", "--",
                repository->url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*");
    TRY(transfer(&git, repository));
    repository->url = NULL;
    return NULL;
}

Error *repository_open(Str location, Repository *repository) {
    if (!git_is_remote(location)) {
        *repository = (Repository){.folder = location};
        Str git_folder = NULL;
        TRY(find_git_folder(location, &git_folder));
        repository->name = name_of(git_folder);
        return NULL;
    }
    Str cache = NULL, name = git_package_name(location), plain = git_without_credentials(location);
    TRY(folder_for_cache(&cache));
    Str folder = str_format("%s/git/%s-%016" PRIx64 ".git", cache, name,
                            (uint64_t)XXH3_64bits(plain, strlen(plain)));
    *repository = (Repository){.folder = folder, .url = location, .name = name};
    return file_exists(folder) ? NULL : create_mirror(repository);
}
