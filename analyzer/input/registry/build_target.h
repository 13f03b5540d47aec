/* Which of a release's builds are wanted. */
#pragma once

#include "support/str.h"

/* Zeroed: those for this machine, with any Python. */
typedef struct BuildTarget {
    Str architecture; /* as uname spells it */
    Str python;       /* as in wheel tags: "311" */
} BuildTarget;

/* The one asked for, else this machine's, as uname spells it: "x86_64", "aarch64". */
Str target_architecture(BuildTarget target);

/* Where the target names no processor, that of the variant, such as "cuda12-aarch64", if any. */
BuildTarget target_with_variant(BuildTarget target, const char *variant);
