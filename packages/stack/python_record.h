/* The .dist-info or .egg-info of an installed Python package. */
#pragma once

#include "packages/stack/stack.h"

typedef enum RecordState {
    RECORD_WHOLE,
    RECORD_DOUBTFUL, /* it reads well, but lacks the line for itself that installers write */
    RECORD_DAMAGED,
    RECORD_MISSING,
    RECORD_NOT_KEPT, /* a system's package manager or an old tool installed the package */
} RecordState;

/* Reads the name, version, tags and requirements from `distribution->record`. False if it names no
 * package and version. `root` is as in root.h. */
bool python_record_describe(Str root, Distribution *distribution);

/* Lists its files, and appends the paths of its .pth files to `path_files`. */
RecordState python_record_list_files(Str root, Distribution *distribution, StrVec *path_files);

/* Fills in the hashes of those files that are in `distribution->hashes` already. */
void python_record_read_hashes(Str root, Distribution *distribution);
