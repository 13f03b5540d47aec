#include "signatures/model/cxx/demangle.h"

#include "signatures/model/cxx/names.h"
#include "signatures/model/cxx/shorten.h"
#include "support/bundle.h"
#include "support/console.h"
#include "support/dynlib.h"

#include <string.h>

typedef char *Demangler(const char *symbol, char *buffer, size_t *size, int *status);

static Demangler *load_demangler(void) {
    static const char *const names[] = {"__cxa_demangle"};
    static Demangler *demangler;
    static bool tried;
    if (!tried) {
        tried = true;
        Str bundled = bundle_path("lib/libownc++.so.6");
        Error *error = dynlib_load(bundled ? bundled : "libstdc++.so.6", names, COUNT_OF(names),
                                   (void *)&demangler);
        if (error)
            console_note("C++ symbols stay mangled: %s", error->message);
    }
    return demangler;
}

/* The caller frees the result. NULL if the symbol cannot be demangled. */
static char *demangler_text(Str symbol) {
    Demangler *demangler =
        is_mangled(symbol) && !mangled_is_too_large(symbol) ? load_demangler() : NULL;
    int status;
    return demangler ? demangler(symbol, NULL, NULL, &status) : NULL;
}

static const char *past_role(const char *text) {
    static const char *const prefixes[] = {
        "vtable for ",
        "typeinfo for ",
        "typeinfo name for ",
        "VTT for ",
        "construction vtable for ",
        "non-virtual thunk to ",
        "virtual thunk to ",
        "covariant return thunk to ",
        "guard variable for ",
        "TLS init function for ",
        "TLS wrapper function for ",
        "transaction clone for ",
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (*text != *prefixes[i] || !starts_with(text, prefixes[i]))
            continue;
        const char *whole = strstr(text, "-in-");
        return whole ? whole + strlen("-in-") : text + strlen(prefixes[i]);
    }
    const char *variable = starts_with(text, "reference temporary ") ? strstr(text, " for ") : NULL;
    return variable ? variable + strlen(" for ") : text;
}

/* The "(" that `closing` matches; NULL if there is none. */
static const char *opening_of(const char *text, const char *closing) {
    int depth = 0;
    for (const char *at = closing; at > text; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0)
            return at;
    }
    return NULL;
}

/* A function template's result comes before its name. */
static const char *past_result(const char *text, const char *end) {
    const char *name = text;
    int angles = 0, parentheses = 0;
    for (const char *at = text; at < end; at++) {
        bool is_outside = angles == 0 && parentheses == 0;
        if (is_outside && (at == name || at[-1] == ':') && starts_with(at, "operator") &&
            !is_identifier_char(at[strlen("operator")]))
            break;
        parentheses += (*at == '(') - (*at == ')');
        if (parentheses == 0)
            angles += (*at == '<') - (*at == '>');
        /* In "f() const::local" the space is part of the name. */
        if (is_outside && *at == ' ' && !starts_with(at, " const::"))
            name = at + 1;
    }
    return name;
}

Demangled demangled_from_text(const char *text) {
    Demangled split = {.text = cxx_shorten(text, false)};
    const char *subject = past_role(split.text);
    split.name = split.subject = subject == split.text ? split.text : str_intern(subject);
    const char *closing = strrchr(subject, ')');
    const char *opening = closing ? opening_of(subject, closing) : NULL;
    if (!opening || strpbrk(closing, ":>}]") || starts_with(split.text, "typeinfo "))
        return split;
    const char *name = past_result(subject, opening);
    const char *qualifiers = closing + 1 + strspn(closing + 1, " ");
    split.name = str_intern_n(name, (size_t)(opening - name));
    split.parameters = str_intern_n(opening + 1, (size_t)(closing - opening) - 1);
    split.qualifiers = *qualifiers ? str_intern(qualifiers) : NULL;
    return split;
}

bool demangle(Str symbol, Demangled *demangled) {
    AUTO(memory_release) char *text = demangler_text(symbol);
    *demangled = text ? demangled_from_text(text)
                      : (Demangled){.text = symbol, .subject = symbol, .name = symbol};
    demangled->role = is_mangled(symbol) ? mangled_role(symbol) : ROLE_PLAIN;
    return text != NULL;
}

Str demangle_with_abi(Str symbol) {
    AUTO(memory_release) char *text = demangler_text(symbol);
    return text ? cxx_shorten(text, true) : symbol;
}

void demangled_parameters(const Demangled *demangled, StrVec *types) {
    for (const char *at = demangled->parameters; at && *at; at += strspn(at, ", ")) {
        const char *start = at;
        for (int depth = 0; *at && (depth > 0 || *at != ','); at++)
            depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        VEC_PUSH(types, str_intern_n(start, (size_t)(at - start)));
    }
}

Str demangle_name(Str symbol, bool *is_instance) {
    *is_instance = false;
    if (!is_mangled(symbol))
        return NULL;
    Str name = mangled_name(symbol, is_instance);
    Demangled demangled;
    if (name || !demangle(symbol, &demangled))
        return name;
    name = cxx_without_arguments(demangled.name);
    *is_instance = name != demangled.name;
    return name;
}
