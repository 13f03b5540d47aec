/* Makes the compiler read headers as the release's own processor would. */
#pragma once

#include "signatures/snapshot.h"

/*
 * Adds the options for the processor of the release's libraries, else the one that `variant` names,
 * unless that is this machine's. Where the result may not be exact, adds a gap to the release.
 */
void target_add_arguments(Snapshot *release, Str variant, StrVec *arguments);
