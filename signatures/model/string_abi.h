/* Which of libstdc++'s two std::string ABIs a library has: "old", "cxx11" or "dual". */
#pragma once

#include "signatures/model/cxx/mangled.h"
#include "signatures/model/entity.h"

#define TRAIT_STRING_ABI "string-abi"

/* How many symbols mention each ABI. */
typedef struct StringAbiCounts {
    size_t of[STRING_ABI_CXX11 + 1];
} StringAbiCounts;

/* For any symbol, mangled or not. */
static inline StringAbi string_abi_of_symbol(const char *symbol) {
    return is_mangled(symbol) ? mangled_string_abi(symbol) : STRING_ABI_NONE;
}

/* The trait that the counts give. Its value is NULL if no symbol mentions a string. */
Member string_abi_trait(StringAbiCounts counts);

/* NULL if it is unknown, or `library` is NULL. */
Str library_string_abi(const Entity *library);
