/* A CUDA toolkit's folder, as a package named "cuda". */
#pragma once

#include "packages/environment.h"

/* NULL if the folder is no toolkit. `root` is as in root.h. */
Str toolkit_version(Str root, Str folder);

Distribution toolkit_read(Str root, Str folder);
