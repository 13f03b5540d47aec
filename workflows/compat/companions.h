/* While one package's releases are tried in turn, each other package stays at one release. */
#pragma once

#include "signatures/resolve/release_set.h"

typedef struct Companion {
    const History *history;
    size_t index;     /* of the release that it stays at */
    bool is_stated;   /* the user named that release; else it is assumed */
    bool is_reported; /* its own releases are tried too */
    bool is_in_step;  /* it moves with the tried package, as from an old stack to a new one */
} Companion;

/* One for each history. */
typedef VEC(Companion) Companions;

static inline const ReleaseView *companion_release(const Companion *companion) {
    return &companion->history->releases.items[companion->index];
}

/* Its release while the one at `index` of another package is tried. */
static inline const ReleaseView *companion_beside(const Companion *companion, size_t index) {
    return &companion->history->releases.items[companion->is_in_step ? index : companion->index];
}

/* The companion whose release this is, or NULL. */
const Companion *companion_of(const Companions *companions, const ReleaseView *release);

/*
 * The release at `index`, then one of each other package: stated ones first, and the build for the
 * same variant where there are several. The caller frees the set.
 */
ReleaseSet companions_with(const Companions *companions, const History *history, size_t index);

/* "PACKAGE VERSION" */
Str release_title(const ReleaseView *release);
