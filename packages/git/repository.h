/* Runs git in one repository. Errors here do not name the repository. */
#pragma once

#include "support/error.h"
#include "support/process.h"

typedef struct Repository {
    Str folder; /* the user's repository, or our mirror */
    Str url;    /* NULL unless `folder` is a mirror */
    Str name;
    bool is_current;         /* the mirror was fetched just now */
    bool lacks_files;        /* a reader found objects missing, which in a mirror suggests damage */
    bool needs_no_work_tree; /* the one in its settings may be gone */
} Repository;

MUST_CHECK Error *repository_open_folder(Str folder, Repository *repository);

/* A git command that runs no hook and reaches no network; add to it, then call git_run. */
Process git_command(const Repository *repository);

/* As git_command, but allowed to use the network. */
Process git_network_command(const Repository *repository);

/* Runs the command. A non-zero exit status becomes an error with git's message. */
MUST_CHECK Error *git_run(Process *git);

/* The first line that a git command prints; NULL if it fails or prints nothing. */
#define GIT_ANSWER(repository, ...) git_answer(repository, (const char *const[]){__VA_ARGS__, NULL})
Str git_answer(const Repository *repository, const char *const *arguments);

/* Runs a command that ends each row with NUL, and appends the rows. */
#define GIT_ROWS(repository, rows, ...)                                                            \
    git_rows(repository, rows, (const char *const[]){__VA_ARGS__, NULL})
MUST_CHECK Error *git_rows(const Repository *repository, StrVec *rows,
                           const char *const *arguments);

/* The commit that `ref` names; NULL if there is none. */
Str repository_find_commit(const Repository *repository, const char *ref);

/* The absolute top of the checkout that holds `folder`; NULL if there is none. */
Str work_tree_top(const char *folder);

/* `path` relative to `top`, or "" for the top itself; NULL if it is outside `top` or missing. */
Str work_tree_name(Str top, const char *path);

/* Appends the tracked files and submodules that differ from `commit`, staged or not. */
MUST_CHECK Error *work_tree_changes(Str top, Str commit, StrVec *names);
