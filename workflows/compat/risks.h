/* Breaks that touch a consumer's uses and that the resolver cannot decide, such as new types. */
#pragma once

#include "db/db.h"
#include "results/compatibility.h"
#include "signatures/resolve/release_view.h"
#include "workflows/compat/usage.h"

/* Whether the change can break that kind of use although the resolver says that it works. */
bool risk_is_undecided(const Change *change, ConsumerFileKind kind);

/* Appends to the fit's risks, from the stored changes. `against` is an index, or past the end. */
MUST_CHECK Error *risks_find(Db *db, const History *history, const Usage *usage, size_t against,
                             Stage last_stage, PackageFit *fit);
