/* Makes a `detail::` type public if a public type embeds it, inherits from it or is its typedef. */
#pragma once

#include "signatures/model/snapshot.h"

/* Clears PRIVATE from those types and their members. The snapshot must be finished. */
void publish_exposed_details(Snapshot *declarations);
