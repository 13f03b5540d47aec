/* The MEMBER_TRAIT members that say what a Python extension module or an operator library is built
 * against. data/module-traits.txt defines those that are not named here. */
#pragma once

#include "support/word_table.h"

#define TRAIT_PYTHON_ABI "python-abi"                 /* "cpython-311", or STABLE_PYTHON_ABI */
#define TRAIT_PYBIND11_INTERNALS "pybind11-internals" /* "v4_gcc_libstdcpp_cxxabi1011" */
#define TRAIT_NANOBIND_ABI "nanobind-abi"             /* "v15_gcc_libstdcpp_cxxabi1014" */
#define TRAIT_LIMITED_API "limited-api"               /* of a module with STABLE_PYTHON_ABI */

#define STABLE_PYTHON_ABI "abi3"
#define LIMITED_API_EXCEEDED "exceeded"

static inline const WordRow *module_traits_row(const char *key) {
    return word_table_row("module-traits.txt", key);
}

/* The part of an export's name that follows "PyInit_" or the like; NULL if Python's import system
 * does not look for such a name. */
const char *module_of_entry_point(const char *symbol);
