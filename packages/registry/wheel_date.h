/* Estimates a wheel's release date from its file timestamps, since pip does not report one. */
#pragma once

#include "support/str.h"

/* "YYYY-MM-DD" of the newest file; NULL if `path` is not a wheel or its builder uses fixed
 * dates. */
Str wheel_date(const char *path);
