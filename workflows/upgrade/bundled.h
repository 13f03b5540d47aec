/* A large package may carry a copy of another's headers for its own compiler. Users include the
 * original, so the resolver must not see the copy. */
#pragma once

#include "packages/environment.h"
#include "signatures/model/snapshot.h"

/* For each package, the names of its headers as users include them. */
typedef VEC(StrVec) HeaderLists;

void header_lists_add_snapshot(HeaderLists *lists, const Snapshot *release);
void header_lists_add_installed(HeaderLists *lists, const Distribution *package);
void header_lists_free(HeaderLists *lists);

/* Adds to `copies` the release's headers that are those of a smaller package, if it has most of
 * that package's. */
void bundled_headers_find(const Snapshot *release, const HeaderLists *others, Map *copies);

/* Removes the headers and what they declare. */
void bundled_headers_drop(Snapshot *release, const Map *copies);
