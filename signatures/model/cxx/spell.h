/* Prints C++ declarations as source code. */
#pragma once

#include "signatures/model/entity.h"

/* Whether the declaration needs C++. False for a plain struct or variable outside namespaces. */
bool is_cxx_entity(const Entity *entity);

/* "template <typename T> static int ns::f(T x = 0) noexcept", "using ns::id = int". */
Str spell_cxx_entity(const Entity *entity);

/* A base, virtual function or template parameter: "protected virtual ns::Base". */
Str spell_cxx_member(const Member *member);
