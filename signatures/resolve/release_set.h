/* Releases that are installed together, one for each package. */
#pragma once

#include "signatures/resolve/release_view.h"

/* Set `releases` in a zeroed one. Where two offer one module or library, the earlier wins. */
typedef struct ReleaseSet {
    VEC(const ReleaseView *) releases;
    PythonView python;
    Map owners;      /* a module -> the release that has it, or NULL */
    Map path_owners; /* what release_set_owner has answered */
    Map reached;     /* the releases that a Python name has led into */
} ReleaseSet;

/* A view in which re-exports and bases lead from one release into another. */
PythonView *release_set_python(ReleaseSet *set);

/* The release that a Python path lies in; NULL if none has its package. */
const ReleaseView *release_set_owner(ReleaseSet *set, Str path);

void release_set_free(ReleaseSet *set);
