/* The parameters that a pybind11 definition states. */
#pragma once

#include "analyzer/bindings/source.h"

/* Appends those among the arguments of a .def(). False if it names none. */
bool pybind_parameters(Tokens arguments, MemberVec *parameters);

/* Skips "py::" and the like, to the last word of a qualified name. */
const Token *skip_qualifiers(const Token *token);
