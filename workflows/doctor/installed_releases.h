/* Installed packages as a set of releases, for Python names alone. Each is analysed when the
 * resolver first looks into one of its modules. */
#pragma once

#include "consumers/python/installation.h"
#include "signatures/resolve/release_set.h"

typedef struct InstalledReleases {
    unsigned jobs;
    bool reads_binaries; /* of every package, and not only where the installation wants them */
    ReleaseSet set;
    VEC(struct InstalledRelease *) releases;
    GapVec gaps; /* packages that could not be analysed */
} InstalledReleases;

/* Fills one that is zeroed but for its settings, and that must not move. */
void installed_releases_open(Installation *installation, InstalledReleases *releases);
void installed_releases_free(InstalledReleases *releases);
