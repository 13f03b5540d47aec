#include "results/gate.h"

#include "signatures/versions/version.h"

#include <stdlib.h>

const char *const gate_status_names[] = {"passed", "failed", "unsure"};
const char *const bump_names[] = {"none", "patch", "minor", "major"};

typedef struct Series {
    unsigned long major, minor;
} Series;

/* False for a version that does not start with a number, such as a commit. */
static bool read_series(const char *version, Series *series) {
    if (!version || !is_digit(version[*version == 'v']))
        return false;
    char *rest = NULL;
    series->major = strtoul(version + (*version == 'v'), &rest, 10);
    series->minor = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;
    return !is_letter(*rest);
}

void gate_weigh_version(Gate *gate, Str old, Str new) {
    Series before, after;
    /* A pre-release promises nothing to the release that follows it. */
    if (gate->bump != BUMP_MAJOR || !read_series(old, &before) || !read_series(new, &after) ||
        version_is_prerelease(old))
        return;
    if (after.major <= before.major && (before.major || after.minor <= before.minor))
        gate->small_version = new;
}

void gate_free(Gate *gate) {
    VEC_FREE(&gate->acceptances);
    VEC_FREE(&gate->losses);
    VEC_FREE(&gate->doubts);
    map_free(&gate->doubt_positions);
    VEC_FREE(&gate->stale_sonames);
}
