/* The releases that --against names as inputs or stacks. Each is a history of one, in memory. */
#pragma once

#include "signatures/resolve/release_view.h"
#include "workflows/load.h"

typedef struct GivenRelease {
    Snapshot snapshot;
    ViewCache cache;
    ReleaseView view;
    History history;
} GivenRelease;

typedef VEC(GivenRelease *) GivenReleases;

/* Whether the argument of --against is an input or a stack, and not meant for the database. */
bool names_given_release(const char *against);

/* Appends one release, or each of a stack; a package of it that cannot be read goes into `gaps`. */
MUST_CHECK Error *given_releases_add(GivenReleases *releases, Str input, const LoadOptions *options,
                                     GapVec *gaps);

void given_releases_free(GivenReleases *releases);
