/* Private temporary folders. The creating process removes them at the latest on exit or on SIGINT,
 * SIGTERM, SIGHUP or SIGPIPE. A forked worker never removes its parent's folders. */
#pragma once

#include "support/error.h"

/* Makes an empty folder in `parent`, or in $TMPDIR if that is NULL. Its path is absolute. */
MUST_CHECK Error *scratch_create(const char *parent, Str *folder);

/* Removes the folder now; does nothing if `*folder` is NULL. Usable with AUTO(). */
void scratch_remove(const Str *folder);
