/* What the .pth files of a site add to the import path. Their code is read as data, never run. */
#pragma once

#include "packages/stack/stack.h"

typedef struct PathEntry {
    Str file;   /* the .pth file */
    Str folder; /* that it adds; NULL if that does not exist */
    /* Setuptools' finder for an editable install maps single modules. `folder` is then a scratch
     * folder in which `name`, such as "space/kit" or "kit.py", is a link to `source`. */
    Str name, source;
} PathEntry;

typedef VEC(PathEntry) PathEntries;

/* Appends the entries in the order in which Python would. What is not understood is a gap. */
void path_files_read(Stack *stack, Str site, PathEntries *entries);
