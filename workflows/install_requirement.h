/* The requirement to advise for a history: the name to install, and versions that work. */
#pragma once

#include "signatures/resolve/release_view.h"

typedef struct InstallRequirement {
    Str name, specifier; /* both NULL if no release works, or none is safe to paste */
    bool is_conda;       /* the name is conda's */
} InstallRequirement;

/* As specifier_to_install, among the releases that are installed under the name of the newest one
 * that works. */
InstallRequirement install_requirement(const History *history, const bool *works,
                                       const bool *fails);

/* The same under the name of `named`, which works. */
InstallRequirement install_requirement_like(const Release *named, const History *history,
                                            const bool *works, const bool *fails);
