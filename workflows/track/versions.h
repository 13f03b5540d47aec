/* Which releases a preset has, and which of them are wanted. */
#pragma once

#include "signatures/results/tracking.h"
#include "workflows/track/options.h"
#include "workflows/track/presets.h"

/*
 * Fills `releases`, oldest first, each pending or unusable. Pre-releases are left out unless they
 * are chosen. Commits are those that touch `paths`, if there are any.
 */
MUST_CHECK Error *versions_list(const Preset *preset, const TrackChoice *choice, StrList paths,
                                Arena *arena, TrackedReleaseVec *releases);

/* Appends the listed releases that are both chosen and in the shard. */
void versions_select(const TrackedReleaseVec *listed, const TrackChoice *choice, Shard shard,
                     TrackedReleaseVec *selected);
