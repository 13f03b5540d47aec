/* Writes the snapshot that a project commits as its baseline. */
#pragma once

#include "signatures/snapshot.h"
#include "support/error.h"

/* Fails unless the baseline is one snapshot file, or a place where one can be made. */
MUST_CHECK Error *baseline_check_writable(StrList baseline);
MUST_CHECK Error *baseline_write(Str file, const Snapshot *snapshot);
