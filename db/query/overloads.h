/* Telling which overload a typed signature means, however it is spaced or places its const. */
#pragma once

#include "signatures/cxx/demangle.h"
#include "signatures/entity.h"

/* Whether a declaration or symbol of the signature's name has its parameters and qualifiers. */
bool is_overload(const Entity *entity, const Demangled *signature);
