#include "signatures/versions/specifier.h"

#include "signatures/versions/pep440.h"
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

/* Without its local label, which is allowed only after == and !=. */
static Str public_part(const char *version) {
    return str_before(version, "+");
}

static void add_clause(Text *out, const char *comparison, const char *version) {
    text_printf(out, "%s%s%s", out->length ? "," : "", comparison, version);
}

/* "<2.0" would also leave out 2.0rc1, and "<2.0+cpu" cannot be written. */
static Str upper_bound(const char *last, const char *next) {
    Str below = str_format("<%s", public_part(next));
    return specifier_admits(below, last) ? below : str_format("<=%s", public_part(last));
}

Str specifier_of(StrList versions, const bool *chosen) {
    size_t first = 0, end = versions.count;
    while (first < end && !chosen[first])
        first++;
    while (end > first && !chosen[end - 1])
        end--;
    if (first == end)
        return NULL;
    Str last = versions.items[end - 1];
    Str lower = first ? str_format(">=%s", public_part(versions.items[first])) : "";
    Str upper = end < versions.count ? upper_bound(last, versions.items[end]) : "";
    AUTO(text_free) Text specifier = {0};
    add_clause(&specifier, "", lower);
    for (size_t i = 0; i < versions.count; i++)
        if (!chosen[i] && specifier_admits(lower, versions.items[i]) &&
            specifier_admits(upper, versions.items[i]))
            add_clause(&specifier, "!=", versions.items[i]);
    if (*upper)
        add_clause(&specifier, "", upper);
    /* "!=1.0" takes 1.0+cpu with it, which may leave nothing. */
    Str text = text_intern(&specifier);
    for (size_t i = first; i < end; i++)
        if (chosen[i] && specifier_admits(text, versions.items[i]))
            return text;
    return str_format("%s%s", strchr(last, '+') ? "==" : "===", last);
}

/* pip takes a tag's "v1.8", but conda does not. */
static const char *without_v(const char *version) {
    return version + (*version == 'v' && is_digit(version[1]));
}

/* NULL if no specifier with these two ends keeps the failing releases out. */
static Str closed_range(StrList versions, const bool *fails, Str first, Str last) {
    Str low = public_part(without_v(first)), high = public_part(without_v(last));
    Str range = first == last ? str_format("==%s", without_v(last))
                : low == high ? str_format("==%s", high)
                              : str_format(">=%s,<=%s", low, high);
    for (size_t i = 0; i < versions.count; i++)
        if (fails[i] && specifier_admits(range, versions.items[i]))
            range = str_format("%s,!=%s", range, without_v(versions.items[i]));
    return specifier_admits(range, first) && specifier_admits(range, last) ? range : NULL;
}

/* The widest range that ends at `last` and passes no failing release. */
static Str range_up_to(StrList versions, const bool *works, const bool *fails, size_t last) {
    size_t first = last;
    while (first && !fails[first - 1])
        first--;
    Str range = NULL;
    for (; !range && first <= last; first++)
        if (works[first])
            range = closed_range(versions, fails, versions.items[first], versions.items[last]);
    return range;
}

Str specifier_to_install(StrList versions, const bool *works, const bool *fails) {
    /* A range that ends in a pre-release would make pip choose it over the final releases. */
    for (int allows_prerelease = 0; allows_prerelease <= 1; allows_prerelease++) {
        for (size_t last = versions.count; last--;) {
            if (!works[last] || version_is_prerelease(versions.items[last]) != allows_prerelease)
                continue;
            Str range = range_up_to(versions, works, fails, last);
            if (range)
                return range;
        }
    }
    return NULL;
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

/* For versions that PEP 440 does not allow, such as conda's "1.1.1w" or Debian's "1:2.3~rc1". */
static bool clause_admits_loosely(Str comparison, Str bound, bool is_wild, const char *version) {
    int order = version_compare_loosely(version, bound);
    if (word_in(comparison, "== !="))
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

/* "<2.0" leaves out 2.0rc1, and ">2.0" leaves out 2.0.post1. "<2.0+cpu", which old
 * requirements may have, admits 2.0 itself. */
static bool is_strictly_past(Pep440 version, Pep440 bound, bool is_below) {
    if (is_below && !bound.local && !pep440_is_prerelease(&bound))
        bound.dev = str_intern("");
    if (!is_below && version.post && !bound.post && !bound.dev)
        version.post = version.dev = NULL;
    int order = pep440_compare(&version, &bound);
    return is_below ? order < 0 : order > 0;
}

static bool is_compatible(const Pep440 *version, Pep440 bound) {
    const char *dot = strrchr(bound.release, '.');
    if (pep440_compare(version, &bound) < 0)
        return false;
    bound.release = dot ? str_trimmed(bound.release, dot) : NULL;
    return !dot || pep440_has_prefix(version, &bound);
}

static bool clause_admits(Str comparison, Str bound_text, const char *version_text) {
    if (str_equal(comparison, "==="))
        return strcasecmp(bound_text, version_text) == 0;
    bool is_wild = ends_with(bound_text, ".*");
    bound_text = is_wild ? str_intern_n(bound_text, str_length(bound_text) - 2) : bound_text;
    Pep440 version, bound;
    if (!pep440_parse(version_text, &version) || !pep440_parse(bound_text, &bound))
        return clause_admits_loosely(comparison, bound_text, is_wild, version_text);
    if (!bound.local)
        version.local = NULL;
    int order = pep440_compare(&version, &bound);
    if (word_in(comparison, "== !="))
        return (is_wild ? pep440_has_prefix(&version, &bound) : !order) == (*comparison == '=');
    if (str_equal(comparison, "~="))
        return is_compatible(&version, bound);
    if (word_in(comparison, "< >"))
        return is_strictly_past(version, bound, *comparison == '<');
    return !word_in(comparison, "<= >=") || !order || (order < 0) == (*comparison == '<');
}

bool specifier_admits(const char *specifier, const char *version) {
    bool admits = true;
    while (*(specifier += strspn(specifier, ", ()"))) {
        if (*specifier == '|') {
            if (admits)
                return true;
            admits = true;
            specifier++;
            continue;
        }
        Str comparison = str_intern_n(specifier, strspn(specifier, "<>=!~"));
        specifier += str_length(comparison);
        specifier += strspn(specifier, " ");
        Str bound = str_before(specifier, ", ()|");
        specifier += str_length(bound);
        admits = admits && (!*bound || clause_admits(comparison, bound, version));
    }
    return admits;
}

bool requirement_is_plain(const char *requirement) {
    for (const char *at = requirement; *at; at++)
        if (!is_letter(*at) && !is_digit(*at) && (at == requirement || !strchr(".-_+!*,<>=~", *at)))
            return false;
    return *requirement;
}
