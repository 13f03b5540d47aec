/* Shortens demangled text to the spelling that programmers use. */
#pragma once

#include "support/str.h"

/*
 * Drops the standard templates' default arguments, and writes std::string and the like. Unless
 * `keep_abi`, also drops ABI tags and the standard library's inline namespaces.
 */
Str cxx_shorten(const char *demangled, bool keep_abi);
