/* A `detail::` type is private until a public type embeds, inherits or names it. */
#pragma once

#include "signatures/snapshot.h"

/* Clears PRIVATE from such types of a finished snapshot, and from their members. */
void publish_exposed_details(Snapshot *declarations);
