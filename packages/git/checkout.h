/* A work tree whose commit is one side of a comparison. Paths that the user gives lead into the
 * work tree, and the commit must be read with its own files in their place. */
#pragma once

#include "support/error.h"
#include "support/map.h"

typedef struct Checkout {
    Str top;
    bool is_compared; /* the other side is read from the work tree */
    /* These are empty unless checkout_select filled them. Names lead from the top. */
    StrVec parts;     /* the inputs, which may be patterns */
    StrVec built;     /* those inputs that no commit holds, as the user gave them */
    StrVec generated; /* headers within the others that git ignores */
    Map ignored;      /* the absolute paths of all that git ignores */
} Checkout;

/* Sorts the paths and patterns that the work tree's side is read from. Set `top` first. */
MUST_CHECK Error *checkout_select(Checkout *checkout, StrList inputs);
void checkout_free(Checkout *checkout);

/* `path` relative to the top, or "" for the top itself; NULL if it is outside. It need not exist.
 */
Str checkout_name(const Checkout *checkout, const char *path);

/* Whether the name is `part`, lies below it, or does so for a match of that pattern. */
bool lies_in_part(const char *part, const char *name);

/* What a build of the work tree and one of a commit may make differently. */
typedef struct BuildChanges {
    StrVec inputs; /* changed files that a build may generate from: templates, scripts, settings */
    StrVec others; /* the other changed files */
    bool has_inputs; /* the commit has any file of the first kind */
} BuildChanges;

/* Finds nothing if the checkout lacks the commit. */
MUST_CHECK Error *checkout_build_changes(const Checkout *checkout, Str commit,
                                         BuildChanges *changes);
void build_changes_free(BuildChanges *changes);
