/* Builds and splits the names of C++ entities, so that headers, DWARF and symbols agree. */
#pragma once

#include "signatures/model/entity.h"

/*
 * Names look like "ns::Class::method", "ns::Class::Class", "ns::Class::~Class", "ns::operator==",
 * and "ns::Color::red" for a scoped enumerator. A template has its bare name, and an instance its
 * arguments too: "ns::Box<int>". A hidden friend belongs to the namespace around its class.
 */

/* The part after the last "::" that is outside brackets and operator names. */
const char *cxx_leaf(const char *name);

/* The part before that "::"; NULL if the name is unqualified. */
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

/* Whether an enclosing scope is internal by convention, such as `detail` or `__impl`. */
bool cxx_is_detail(const char *name);

/* What `Lane<8> T` asks of template parameter `number`, as constraints store it: "Lane<$1, 8>". */
Str cxx_concept_term(Str concept, size_t number);

/* Whether the name is the standard library's or its runtime's. */
bool cxx_is_standard(Str name);
