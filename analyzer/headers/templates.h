/* Makes header templates such as "foo.h.in" parsable without running the build. */
#pragma once

#include "support/text.h"

/* Appends `source` with a plausible value for each placeholder. Preserves line numbers. */
void template_fill(const char *source, Text *out);
