/* The parts are three versions, a specifier and a requirement. */
#include "signatures/versions/version.h"
#include "signatures/versions/dependency.h"
#include "signatures/versions/pep440.h"
#include "signatures/versions/specifier.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { VERSION_COUNT = 3 };

static int sign(int order) {
    return ORDER_OF(order, 0);
}

/* Sorting needs a total order. */
static void check_order(const Str *versions) {
    int order[VERSION_COUNT][VERSION_COUNT];
    for (size_t a = 0; a < VERSION_COUNT; a++)
        for (size_t b = 0; b < VERSION_COUNT; b++)
            order[a][b] = sign(version_compare(versions[a], versions[b]));
    for (size_t a = 0; a < VERSION_COUNT; a++)
        for (size_t b = 0; b < VERSION_COUNT; b++) {
            REQUIRE(order[a][b] == -order[b][a]);
            REQUIRE((order[a][b] == 0) == (versions[a] == versions[b]));
            for (size_t c = 0; c < VERSION_COUNT; c++)
                REQUIRE(order[a][b] != order[b][c] || order[a][c] == order[a][b]);
        }
}

static void check_opposites(Str bound, Str version) {
    if (!*bound || strpbrk(bound, ", ()|"))
        return;
    REQUIRE(specifier_admits(str_format("== %s", bound), version) !=
            specifier_admits(str_format("!= %s", bound), version));
    bool is_below = specifier_admits(str_format("< %s", bound), version);
    bool is_at_least = specifier_admits(str_format(">= %s", bound), version);
    /* 2.0rc1 is neither "<2.0" nor ">=2.0". */
    Pep440 parsed;
    REQUIRE(is_below != is_at_least ||
            (!is_below && pep440_parse(version, &parsed) && pep440_is_prerelease(&parsed)));
}

/* Knowing more never overturns what was decided. */
static void check_requirement(Str text, Str version) {
    Dependency dependency;
    if (!dependency_parse(text, &dependency))
        return;
    REQUIRE(*dependency.name);
    specifier_admits(dependency.specifier, version);
    dependency_pinned_version(&dependency);
    MarkerResult vague = marker_evaluate(dependency.marker, &(MarkerContext){0});
    MarkerContext known = {.python = "3.11", .machine = "x86_64"};
    MarkerResult sharp = marker_evaluate(dependency.marker, &known);
    REQUIRE(vague == MARKER_UNKNOWN || vague == sharp);
}

static Str next_line(Parts *parts) {
    AUTO(text_free) Text part = parts_next(parts);
    return str_intern_n(part.bytes, strcspn(part.bytes, "\n"));
}

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    Str versions[VERSION_COUNT];
    for (size_t i = 0; i < VERSION_COUNT; i++)
        versions[i] = next_line(&parts);
    check_order(versions);
    check_opposites(versions[1], versions[0]);
    version_is_prerelease(versions[0]);
    specifier_admits(next_line(&parts), versions[0]);
    check_requirement(next_line(&parts), versions[0]);
}
