/* "git:REPO@REF" inputs. */
#pragma once

#include "packages/git/git.h"
#include "packages/inventory.h"

typedef struct GitTree {
    Str root; /* the folder that the files were exported to */
    Str package;
    GitRevision revision;
} GitTree;

bool is_git_input(const char *input);

/* The REPO of "git:REPO"; NULL if `source` has no "git:" prefix. */
Str source_repository(const char *source);

/* The input without credentials, for messages. */
Str git_input_label(const char *input);

/* The top of the checkout that a git input reads; NULL for other inputs, and for bare or remote
 * repositories. */
Str git_input_work_tree(const char *input);

/* Writes the files below the empty folder `scratch`, and tells the inventory of the commit and of
 * what it lacks. Errors do not repeat the input. */
MUST_CHECK Error *git_input_export(const char *input, Str scratch, const InputOptions *options,
                                   GitTree *tree, Inventory *inventory);
