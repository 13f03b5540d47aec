#include "analyzer/dwarf/mangled.h"

#include <string.h>

bool mangled_is_declared(const char *symbol) {
    return !strchr("TGZ", symbol[strlen("_Z")]);
}

bool mangled_is_standard(const char *symbol) {
    const char *name = symbol + strlen("_Z");
    if (*name == 'N')
        name += 1 + strspn(name + 1, "rVKRO");
    return *name == 'S' || starts_with(name, "9__gnu_cxx") || starts_with(name, "11__gnu_debug");
}

bool mangled_make_standard_library(const Dynamic *dynamic) {
    /* Other libraries define only weak std:: instances, and perhaps a few specialisations. */
    enum { FEWEST_DEFINITIONS = 100 };
    size_t standard = 0, other = 0;
    FOR_EACH (symbol, dynamic->symbols)
        if (!symbol->imported && !HAS(symbol, WEAK) && symbol->kind == ENTITY_FUNCTION)
            ++*(is_mangled(symbol->name) && mangled_is_standard(symbol->name) ? &standard : &other);
    return standard >= FEWEST_DEFINITIONS && standard > other;
}

/* Whether symbol[at] is a variant digit, like the 2 in "C2E" or in an inheriting "CI2". */
static bool is_variant_digit(const char *symbol, size_t at) {
    if (at < 2 || !is_digit(symbol[at]))
        return false;
    return starts_with(symbol + at - 2, "CI") ||
           (strchr("CD", symbol[at - 1]) && symbol[at + 1] && strchr("EIB", symbol[at + 1]));
}

bool mangled_same_function(const char *left, const char *right) {
    size_t at = 0;
    while (left[at] && left[at] == right[at])
        at++;
    return left[at] == right[at] || (is_variant_digit(left, at) && is_digit(right[at]) &&
                                     str_equal(left + at + 1, right + at + 1));
}

Str mangled_complete_object(Str symbol, const Map *exported) {
    for (size_t at = 0; symbol[at]; at++) {
        if (!is_variant_digit(symbol, at) || symbol[at] == '1')
            continue;
        Str complete = str_format("%.*s1%s", (int)at, symbol, symbol + at + 1);
        if (map_has(exported, complete))
            return complete;
    }
    return symbol;
}
