/* C++ declarations, written as their users would write them. */
#pragma once

#include "signatures/entity.h"

/* Whether the declaration could not be C. A plain struct or variable outside namespaces could. */
bool is_cxx_entity(const Entity *entity);

/* "template <typename T> static int ns::f(T x = 0) noexcept", "using ns::id = int". */
Str spell_cxx_entity(const Entity *entity);

/* A base, virtual function or template parameter: "protected virtual ns::Base". */
Str spell_cxx_member(const Member *member);
