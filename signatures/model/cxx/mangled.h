/* Reads facts directly from Itanium C++ ABI manglings, which is far cheaper than demangling. */
#pragma once

#include "support/str.h"

typedef enum SymbolRole {
    ROLE_PLAIN, /* a function or variable */
    ROLE_THUNK,
    ROLE_VTABLE,
    ROLE_CLASS_DATA, /* typeinfo and its name, a VTT or a construction vtable */
    ROLE_GUARD,      /* a variable's guard, temporary or thread-local wrapper */
} SymbolRole;

typedef enum StringAbi { STRING_ABI_NONE, STRING_ABI_OLD, STRING_ABI_CXX11 } StringAbi;

static inline bool is_mangled(const char *symbol) {
    return symbol[0] == '_' && symbol[1] == 'Z';
}

/* The mangled_* functions require is_mangled(symbol). */

SymbolRole mangled_role(const char *symbol);

static inline bool role_is_of_class(SymbolRole role) {
    return role == ROLE_VTABLE || role == ROLE_CLASS_DATA;
}

/* Whether the symbol names something local to a function. */
bool mangled_is_local(const char *symbol);

/*
 * The qualified name without template arguments, and whether it had any; NULL where only the
 * demangler can tell, as for conversions and lambdas.
 */
Str mangled_name(const char *symbol, bool *is_instance);

/* Which libstdc++ string ABI the symbol mentions. */
StringAbi mangled_string_abi(const char *symbol);

/* Whether back-references could make the demangled text too large to build. */
bool mangled_is_too_large(const char *symbol);

/* Whether the identifier is a standard library's inline namespace. */
bool is_standard_inline_namespace(const char *identifier, size_t length);
