/* Versions as PEP 440 defines them, which is how specifiers compare. Stored releases are ordered by
 * version.h, which takes any text. */
#pragma once

#include "support/str.h"

/* In order. */
typedef enum Phase { PHASE_ALPHA, PHASE_BETA, PHASE_CANDIDATE, PHASE_FINAL } Phase;

/* Numbers are digits without leading zeros, so that they cannot overflow. Zero is "". */
typedef struct Pep440 {
    Str epoch;
    Str release; /* as written: "2.01.0" */
    Phase phase;
    Str pre, post, dev; /* NULL if absent */
    Str local;          /* in lower case; NULL if absent */
} Pep440;

/* Takes every spelling that PEP 440 normalises, such as "v1.0-RC.1". */
bool pep440_parse(const char *text, Pep440 *version);

/* Negative, zero or positive. 1.0 equals 1.0.0. */
int pep440_compare(const Pep440 *left, const Pep440 *right);

/* Whether the version has the epoch of `prefix`, and its release starts with the same numbers. */
bool pep440_has_prefix(const Pep440 *version, const Pep440 *prefix);

static inline bool pep440_is_prerelease(const Pep440 *version) {
    return version->pre || version->dev;
}
