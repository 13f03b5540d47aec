/* A release that does not show something either lacks it, or was not read well enough to tell. */
#pragma once

#include "signatures/resolve/release_view.h"
#include "signatures/resolve/verdict.h"

/* PRESENCE_ABSENT or PRESENCE_UNKNOWN, for an entity that another release has as `elsewhere`. */
Presence presence_of_missing(const ReleaseView *release, const Entity *elsewhere);

/* Likewise for a field or parameter that the release's own `holder` does not list. */
Presence presence_of_missing_member(const ReleaseView *release, const Entity *holder, Str member);
