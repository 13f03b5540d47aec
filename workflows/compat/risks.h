/* Breaks that touch a consumer's uses and that the resolver cannot decide, such as new types. */
#pragma once

#include "db/db.h"
#include "results/compatibility.h"
#include "signatures/resolve/release_view.h"
#include "workflows/compat/usage.h"

/* Appends to the fit's risks, from the stored changes. `against` is an index, or past the end. */
MUST_CHECK Error *risks_find(Db *db, const History *history, const Usage *usage, size_t against,
                             Stage last_stage, PackageFit *fit);
