/*
 * Private temporary folders. The process that made one removes it at the latest when it exits or
 * gets SIGINT, SIGTERM, SIGHUP or SIGPIPE; a forked worker leaves its parent's alone.
 */
#pragma once

#include "support/error.h"

/* Makes an empty folder in `parent`, or in $TMPDIR if that is NULL. Its path is absolute. */
MUST_CHECK Error *scratch_create(const char *parent, Str *folder);

/* Removes the folder now; does nothing for NULL. Fits AUTO(). */
void scratch_remove(const Str *folder);
