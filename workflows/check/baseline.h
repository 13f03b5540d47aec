/* Writes the snapshot that a project commits as its baseline. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/error.h"

/* Fails unless the baseline is a single snapshot file, or a path that does not exist yet. */
MUST_CHECK Error *baseline_check_writable(StrList baseline);
MUST_CHECK Error *baseline_write(Str file, const Snapshot *snapshot);
