#include "signatures/versions/specifier.h"

#include "signatures/versions/version.h"
#include "support/text.h"

#include <string.h>

VersionRanges ranges_of(StrList versions, const bool *chosen) {
    VersionRanges ranges = {0};
    for (size_t i = 0; i < versions.count; i++) {
        if (chosen[i] && ranges.count && chosen[i - 1])
            VEC_LAST(ranges).last = versions.items[i];
        else if (chosen[i])
            VEC_PUSH(&ranges, (VersionRange){versions.items[i], versions.items[i]});
    }
    return ranges;
}

static void add_clause(Text *out, const char *comparison, const char *version) {
    /* A local label is not allowed after < or >=. */
    int length = (int)(*comparison == '!' ? strlen(version) : strcspn(version, "+"));
    text_printf(out, "%s%s%.*s", out->length ? "," : "", comparison, length, version);
}

Str specifier_of(StrList versions, const bool *chosen) {
    size_t first = 0, end = versions.count;
    while (first < end && !chosen[first])
        first++;
    while (end > first && !chosen[end - 1])
        end--;
    if (first == end)
        return NULL;
    AUTO(text_free) Text specifier = {0};
    if (first)
        add_clause(&specifier, ">=", versions.items[first]);
    for (size_t i = first; i < end; i++)
        if (!chosen[i])
            add_clause(&specifier, "!=", versions.items[i]);
    if (end < versions.count)
        add_clause(&specifier, "<", versions.items[end]);
    return text_intern(&specifier);
}

/* Without its local label, and without zeros at the end of its numbers. */
static Str loosened(const char *version) {
    version += *version == 'v';
    size_t numbers = strspn(version, "0123456789.");
    numbers -= numbers && version[numbers - 1] == '.';
    const char *rest = version + numbers;
    while (numbers > 2 && starts_with(version + numbers - 2, ".0"))
        numbers -= 2;
    return str_format("%.*s%.*s", (int)numbers, version, (int)strcspn(rest, "+"), rest);
}

int version_compare_loosely(const char *left, const char *right) {
    return version_compare(loosened(left), loosened(right));
}

static bool has_prefix(const char *version, Str prefix) {
    return version_compare_loosely(version, prefix) == 0 ||
           (starts_with(version, prefix) && !is_digit(version[str_length(prefix)]));
}

static bool clause_admits(Str comparison, Str bound, const char *version) {
    bool is_wild = ends_with(bound, ".*");
    bound = is_wild ? str_intern_n(bound, str_length(bound) - 2) : bound;
    int order = version_compare_loosely(version, bound);
    if (word_in(comparison, "== === !="))
        return (is_wild ? has_prefix(version, bound) : order == 0) == (*comparison == '=');
    if (str_equal(comparison, "~=")) {
        const char *dot = strrchr(bound, '.');
        return order >= 0 &&
               (!dot || has_prefix(version, str_intern_n(bound, (size_t)(dot - bound))));
    }
    if (!word_in(comparison, "< <= > >="))
        return true;
    return order ? (order < 0) == (*comparison == '<') : comparison[1] == '=';
}

bool specifier_admits(const char *specifier, const char *version) {
    while (*(specifier += strspn(specifier, ", ()"))) {
        Str comparison = str_intern_n(specifier, strspn(specifier, "<>=!~"));
        specifier += str_length(comparison);
        specifier += strspn(specifier, " ");
        Str bound = str_before(specifier, ", ()");
        specifier += str_length(bound);
        if (*bound && !clause_admits(comparison, bound, version))
            return false;
    }
    return true;
}
