/* Runs git in one repository. Errors here do not name the repository. */
#pragma once

#include "support/process.h"

typedef struct Repository {
    Str folder; /* the user's, or our mirror */
    Str url;    /* NULL unless it is a mirror */
    Str name;
    bool is_current;  /* the mirror was fetched just now */
    bool lacks_files; /* a reader missed some, as it never should in a mirror */
} Repository;

MUST_CHECK Error *repository_open_folder(Str folder, Repository *repository);

/* A git command that runs no hook and reaches no network; add to it, then call git_run. */
Process git_command(const Repository *repository);

/* The same, but it may reach the network. */
Process git_network_command(const Repository *repository);

/* Fails, in git's words, unless git succeeds. */
MUST_CHECK Error *git_run(Process *git);

/* The commit that `ref` names; NULL if there is none. */
Str repository_find_commit(const Repository *repository, const char *ref);
