/* Makes libclang parse headers for the release's architecture rather than this machine's. */
#pragma once

#include "signatures/model/snapshot.h"

/* Adds the target and the system headers for the architecture of the release's libraries, or else
 * the one that `variant` names, or else this machine's. Records a gap if layouts may be inexact. */
void target_add_arguments(Snapshot *release, Str variant, StrVec *arguments);
