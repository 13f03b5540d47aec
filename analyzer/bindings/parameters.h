/* The Python parameters of a function that pybind11 or nanobind binds. */
#pragma once

#include "analyzer/bindings/callables.h"

/* Joins the annotations among `extras`, the arguments of def() that follow `callable`, with the C++
 * parameters. Those without one are arg0, arg1 and so on. Appends nothing, and returns false, if
 * neither tells. */
bool binding_parameters(CallableSite site, Tokens callable, Tokens extras, MemberVec *parameters);
