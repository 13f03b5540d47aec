/* Header templates such as "foo.h.in", read without the build that would fill them in. */
#pragma once

#include "support/text.h"

/* Appends `source` with a plausible stand-in for each placeholder. Line numbers stay. */
void template_fill(const char *source, Text *out);
