/* Names of Python packages and their extras, as PEP 503 compares them. */
#pragma once

#include "support/str.h"

/* Lower case, with one dash for each run of dashes, dots and underscores. */
Str pypi_normal_name(const char *name);

/* Whether two names are equal, ignoring case and treating '-', '.' and '_' as the same. */
bool pypi_same_name(const char *left, const char *right);
