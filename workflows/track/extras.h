/* Finds a preset's extra packages for a release, through the metapackage that pins them all. */
#pragma once

#include "packages/inventory.h"
#include "packages/registry/download.h"
#include "results/tracking.h"
#include "workflows/track/presets.h"

/* Set `preset` and `target` in a zeroed one. */
typedef struct ExtraFinder {
    const Preset *preset;
    BuildTarget target;
    Map listings; /* a source -> its ListedVersions, oldest first */
    Arena arena;
} ExtraFinder;

void extra_finder_free(ExtraFinder *finder);

/* Appends the extras to the release's inputs, and counts them: either all of them, or none. */
MUST_CHECK Error *extras_find(ExtraFinder *finder, TrackedRelease *release, Arena *arena);

/* Downloaded extras, unpacked without what the preset omits. */
typedef struct UnpackedExtras {
    Inventory inventory;
    Map files; /* the names that their headers, libraries and modules get in a snapshot */
} UnpackedExtras;

/* Replaces `*path`, an archive, with a folder that lasts as long as `extras`. */
MUST_CHECK Error *extras_unpack(UnpackedExtras *extras, const Preset *preset, Str *path);
void unpacked_extras_free(UnpackedExtras *extras);
