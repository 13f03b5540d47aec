/* Sets of versions: as ranges over a history, and as the specifiers of requirements files. */
#pragma once

#include "signatures/shelf.h"

/* Neighbouring stored versions, both inclusive. */
typedef struct VersionRange {
    Str first, last;
} VersionRange;

typedef VEC(VersionRange) VersionRanges;

/* `chosen` has a flag for each release of the shelf. */
VersionRanges ranges_of(const Shelf *shelf, const bool *chosen);

/*
 * A specifier that admits the chosen releases and no other stored one, such as
 * ">=2.1.0,!=2.3.0,<2.9.1". "" if all are chosen; NULL if none is.
 */
Str specifier_of(const Shelf *shelf, const bool *chosen);

/* Whether a specifier such as ">=2.1,!=2.3.*" admits the version. A malformed clause admits all. */
bool specifier_admits(const char *specifier, const char *version);

/* version_compare, but 2.1, 2.1.0 and 2.1.0+cu121 are equal, as they are for pip. */
int version_compare_loosely(const char *left, const char *right);
