/* Leads a path that the user gave from the work tree into an exported commit. */
#pragma once

#include "packages/git/checkout.h"

/* With a zeroed one, every path stays as it is. */
typedef struct CommitTree {
    const Checkout *checkout;
    Str id;
    Str root;       /* the folder that it was exported to */
    Str repository; /* the folder in which git finds it */
    Map left_out;   /* the names of its files that were not exported */
} CommitTree;

/* The path's name in the work tree; NULL if it is outside, or in an environment that is kept there,
 * such as .venv. */
Str commit_tree_name(const CommitTree *tree, const char *path);

/* The commit's own folder or file in place of `path`; `path` if the commit has none. A file is
 * exported if it was not yet. */
Str commit_tree_folder(const CommitTree *tree, const char *path);
Str commit_tree_file(const CommitTree *tree, const char *path);
