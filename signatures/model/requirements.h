/* What a release declares that it requires of other packages. Like its date, that is no part of its
 * content: it is never compared, and one build may be packaged with different requirements. */
#pragma once

#include "support/str.h"

/* A zeroed one is unknown, as for a release that was read without its metadata. */
typedef struct ReleaseRequirements {
    Str ecosystem; /* "pypi" for Requires-Dist, "conda" for depends; NULL if unknown */
    Str python;    /* Requires-Python; may be NULL */
    StrList items; /* as written, for dependency_parse */
} ReleaseRequirements;

/* A copy of the list that lives as long as the arena. */
static inline ReleaseRequirements requirements_of(bool is_conda, Str python, const StrVec *items,
                                                  Arena *arena) {
    return (ReleaseRequirements){str_intern(is_conda ? "conda" : "pypi"), python,
                                 str_vec_keep(items, arena)};
}
