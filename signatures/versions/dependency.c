#include "signatures/versions/dependency.h"

#include "signatures/versions/package_name.h"
#include "support/text.h"

#include <string.h>

static const char blanks[] = " \t";

static const char *past_blanks(const char *at) {
    return at + strspn(at, blanks);
}

/* Takes letters, digits and `punctuation`, and the blanks after them. */
static Str take_word(const char **at, const char *punctuation) {
    const char *start = *at, *end = start;
    while (is_letter(*end) || is_digit(*end) || (*end && strchr(punctuation, *end)))
        end++;
    *at = past_blanks(end);
    return str_intern_n(start, (size_t)(end - start));
}

static Str take_comparison(const char **at) {
    Str comparison = str_intern_n(*at, strspn(*at, "<>=!~"));
    *at = past_blanks(*at + str_length(comparison));
    return comparison;
}

static bool take_char(const char **at, char wanted) {
    if (**at != wanted)
        return false;
    *at = past_blanks(*at + 1);
    return true;
}

static bool take_extras(const char **at, Dependency *dependency) {
    AUTO(text_free) Text extras = {0};
    if (!take_char(at, '['))
        return true;
    do {
        Str extra = take_word(at, "-_.");
        if (*extra)
            text_printf(&extras, "%s%s", extras.length ? " " : "", pypi_normal_name(extra));
    } while (take_char(at, ','));
    dependency->extras = text_intern(&extras);
    return take_char(at, ']');
}

/* Bounds need not be valid versions: old metadata has many such as ">=1.0.*". */
static bool take_specifier(const char **at, Dependency *dependency) {
    AUTO(text_free) Text specifier = {0};
    bool is_bracketed = take_char(at, '(');
    for (Str comparison; *(comparison = take_comparison(at));) {
        Str bound = take_word(at, "-_.*+!");
        if (!*bound || !word_in(comparison, "< <= > >= == != ~= ==="))
            return false;
        text_printf(&specifier, "%s%s%s", specifier.length ? "," : "", comparison, bound);
        if (!take_char(at, ','))
            break;
    }
    dependency->specifier = text_intern(&specifier);
    return !is_bracketed || take_char(at, ')');
}

static bool parse_python_tail(const char *at, Dependency *dependency) {
    if (!take_extras(&at, dependency))
        return false;
    if (take_char(&at, '@')) {
        dependency->url = str_before(at, blanks);
        at = past_blanks(at + str_length(dependency->url));
        if (!*dependency->url)
            return false;
    } else if (!take_specifier(&at, dependency)) {
        return false;
    }
    if (!take_char(&at, ';'))
        return !*at;
    dependency->marker = str_trimmed(at, at + strlen(at));
    return *dependency->marker;
}

/* "1.2" is exact, while "=1.2" and "1.2*" mean "1.2.*". */
static bool add_conda_clause(const char **at, Text *specifier) {
    Str comparison = take_comparison(at), bound = take_word(at, "_.*+!");
    bool is_wild = ends_with(bound, "*") || (str_equal(comparison, "=") && **at != '=');
    if (!is_digit(*bound) && *bound != '*')
        return false;
    size_t length = strcspn(bound, "*");
    length -= length && bound[length - 1] == '.';
    if (!*comparison || str_equal(comparison, "="))
        comparison = "==";
    if (length)
        text_printf(specifier, "%s%.*s%s", comparison, (int)length, bound,
                    is_wild && word_in(comparison, "== !=") ? ".*" : "");
    return word_in(comparison, "< <= > >= == != ~=");
}

static bool parse_conda_tail(const char *at, Dependency *dependency) {
    AUTO(text_free) Text specifier = {0};
    for (;;) {
        if (!add_conda_clause(&at, &specifier))
            return false;
        if (*at != ',' && *at != '|')
            break;
        text_add_char(&specifier, *at);
        at = past_blanks(at + 1);
    }
    take_char(&at, '=');
    dependency->specifier = text_intern(&specifier);
    dependency->build = take_word(&at, "_.*+");
    return !*at;
}

bool dependency_parse(const char *text, Dependency *dependency) {
    const char *at = past_blanks(text);
    Str name = take_word(&at, "-_."), none = str_intern("");
    Dependency named = {pypi_normal_name(name), none, none, none, none, none};
    *dependency = named;
    if (!*name || *name == '-' || *name == '.')
        return false;
    if (parse_python_tail(at, dependency))
        return true;
    *dependency = named;
    return parse_conda_tail(at, dependency);
}

Str dependency_pinned_version(const Dependency *dependency) {
    const char *clause = dependency->specifier;
    if (strchr(clause, '|'))
        return NULL;
    while ((clause = strstr(clause, "=="))) {
        clause += strspn(clause, "=");
        Str version = str_before(clause, ",");
        if (!strchr(version, '*'))
            return version;
    }
    return NULL;
}
