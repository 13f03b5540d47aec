/*
 * How C++ entities are named, so that headers, DWARF and symbols agree: "ns::Class::method",
 * "ns::Class::Class", "ns::Class::~Class", "ns::operator==", "ns::Color::red" for a scoped
 * enumerator. A template has its bare name, and an instance its arguments too: "ns::Box<int>".
 * A hidden friend belongs to the namespace around its class.
 */
#pragma once

#include "signatures/entity.h"

/* The part after the last "::" that is outside brackets and operator names. */
const char *cxx_leaf(const char *name);

/* The part before it; NULL if there is none. */
Str cxx_parent(Str name);

/* "scope::leaf"; `scope` may be NULL. */
Str cxx_join(Str scope, const char *leaf);

/* "ns::Box::get" for "ns::Box<int>::get<char>". */
Str cxx_without_arguments(Str name);

/* What tells a function from its overloads: "(int, const char *) const". */
Str cxx_overload_scope(const Entity *function);

/* What a virtual function shares with its overrides: "get(int) const"; "~" for a destructor. */
Str cxx_virtual_name(const Entity *function);

bool cxx_is_constructor(const Entity *function);

/* Whether a namespace on the way to the name says that it is not for users, as `detail` does. */
bool cxx_is_detail(const char *name);
