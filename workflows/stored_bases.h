/* Settles the findings of a diff that depend on a base class from another package. */
#pragma once

#include "signatures/diff/diff.h"
#include "support/error.h"

/* Looks each such base up in the newest stored release of its package. The database is opened only
 * if there is such a finding, and is never created. `database` may be NULL. */
MUST_CHECK Error *diff_consult_stored_bases(Str database, const Snapshot *new, Diff *diff);
