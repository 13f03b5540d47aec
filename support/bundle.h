/* The portable build brings its libraries and system headers in one folder; see scripts/wheel. */
#pragma once

#include "support/str.h"

/* A path in that folder, such as "lib/libclang.so.13"; NULL in any other build. */
Str bundle_path(const char *name);
