/* Sets of versions: as ranges over a history, and as the specifiers of requirements files. */
#pragma once

#include "support/str.h"

/* A run of consecutive stored versions, including both ends. */
typedef struct VersionRange {
    Str first, last;
} VersionRange;

typedef VEC(VersionRange) VersionRanges;

/* The runs of chosen versions. `versions` is sorted, and `chosen` has a flag for each. The caller
 * frees the result. */
VersionRanges ranges_of(StrList versions, const bool *chosen);

/*
 * A specifier that admits the chosen releases and no other stored one, such as
 * ">=2.1.0,!=2.3.0,<2.9.1". "" if all are chosen; NULL if none is. PEP 440 cannot leave out 1.0 and
 * keep 1.0+cpu among others, so such a build is left out too.
 */
Str specifier_of(StrList versions, const bool *chosen);

/*
 * What to give pip, uv or conda after a package's name: ">=2.1.0,<=2.3.1" or "==2.3.1". It admits
 * only releases that work, or that lie between two that do with no failing one between those. No
 * specifier can leave out all that was not seen around a failing release, so of several such runs
 * it is the newest. A release with neither flag is unknown. NULL if none works.
 */
Str specifier_to_install(StrList versions, const bool *works, const bool *fails);

/* Whether a specifier such as ">=2.1,!=2.3.*" admits the version, by PEP 440. Pre-releases count,
 * as they do once they are installed. Conda's "|" separates alternatives. A malformed clause admits
 * all. */
bool specifier_admits(const char *specifier, const char *version);

/* version_compare, but 2.1, 2.1.0 and 2.1.0+cu121 are equal, as they are for pip. */
int version_compare_loosely(const char *left, const char *right);

/* Names and versions come from strangers. Whether this is safe between a shell's single quotes, and
 * is no option, path or URL to an installer. */
bool requirement_is_plain(const char *requirement);
