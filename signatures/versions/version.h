/* The order of versions as PyPI, conda, Debian and git tags spell them. */
#pragma once

#include <stdbool.h>

/*
 * Negative, zero or positive. 1.9 < 1.10; 2.0.dev1 < 2.0rc1 < 2.0 < 2.0.post1; 2.27.3 < 2.27.3-1.
 * A total order: only equal text compares equal.
 */
int version_compare(const char *left, const char *right);

/* Whether the version is a pre-release, such as 2.0rc1 or 2.0.dev1. */
bool version_is_prerelease(const char *version);
