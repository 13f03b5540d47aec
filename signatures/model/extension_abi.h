/* Names and values of the MEMBER_TRAIT members of a library that is a Python extension module. */
#pragma once

#define TRAIT_PYTHON_ABI "python-abi"                 /* "cpython-311", or STABLE_PYTHON_ABI */
#define TRAIT_PYBIND11_INTERNALS "pybind11-internals" /* "v4_gcc_libstdcpp_cxxabi1011" */

#define STABLE_PYTHON_ABI "abi3"
