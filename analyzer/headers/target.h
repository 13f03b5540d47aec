/* Makes libclang parse headers for the release's architecture rather than this machine's. */
#pragma once

#include "signatures/model/snapshot.h"

/* Adds cross-compilation options for the architecture of the release's libraries, or else the one
 * that `variant` names. Adds none for this machine's. Records a gap if layouts may be inexact. */
void target_add_arguments(Snapshot *release, Str variant, StrVec *arguments);
