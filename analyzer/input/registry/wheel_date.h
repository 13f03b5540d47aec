/* When a wheel was built, since pip does not tell when it was published. */
#pragma once

#include "support/str.h"

/* "YYYY-MM-DD" of its newest file; NULL if it is no wheel or its builder fixed the dates. */
Str wheel_date(const char *path);
