/* Finds the places in a folder where packages are installed, and the Python that uses them. */
#pragma once

#include "packages/stack/image.h"

/* Folders are on disk, with their links resolved. */
typedef struct Layout {
    Str top;
    Str root;                             /* NULL unless the folder is a root file system */
    Str python, standard_library, prefix; /* as in a Stack */
    StrVec sites;                         /* that Python's, in the order of sys.path */
    StrVec other_sites, conda_prefixes, toolkits;
    bool is_stack; /* otherwise it may as well be one release, such as an unpacked wheel */
} Layout;

/* Reads no package's record. `image` is NULL unless the folder was unpacked from one. */
void layout_find(const char *folder, const ImageEnvironment *image, Layout *layout);

void layout_free(Layout *layout);

/* "3.11" for "3.11.2", or for a name such as "python3.11"; NULL if there is no minor version. */
Str python_series(const char *text);
