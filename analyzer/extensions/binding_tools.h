/* pybind11 and nanobind describe each function and class in a record, which they pass to one
 * routine of theirs. A call of such a routine is told by the shape of the record and by a message
 * that the routine holds. The record is read, and the routine is not followed. */
#pragma once

#include "analyzer/extensions/objects.h"

/* True if the function is such a routine. */
bool pybind11_intercept(Runtime *runtime, Address function, Value *result);
bool nanobind_intercept(Runtime *runtime, Address function, Value *result);

/* Marks the keyword-only parameters. Call it once all functions were seen; see pybind11.c. */
void pybind11_settle(const Runtime *runtime, Overload *overload);

/* Sees each item that is put into a dict, since that is where the tools publish their state. */
void binding_tools_note_entry(Runtime *runtime, Str name, const Object *value);

/* The rest is shared by the two readers. */

bool function_mentions(Runtime *runtime, Address function, const char *message);

/* The mangled name in a std::type_info; NULL if there is none at the address. */
Str cxx_type_at(const Runtime *runtime, Address type_info);

/* Makes a class and puts it into the scope. Any argument may be NULL if it is not known. */
Object *bound_class_new(Runtime *runtime, Object *scope, Str name, Str cxx_type);

/* A base that this module does not bind may have any member. */
void bound_class_add_base(Runtime *runtime, Object *class, Str cxx_type);

/* The function that a new overload of this name joins, or else a new one. */
Object *bound_function(Runtime *runtime, Object *scope, Str name);

/* Whether the text describes a signature, as "({%}, {int}) -> float" does. */
bool is_descriptor(const char *text);

/* Appends an unnamed parameter for each pair of braces, and sets the result. Each "%" stands for
 * the next of `types`, an array of std::type_info pointers. The types are not final until
 * descriptor_resolve has seen them. */
void descriptor_read(const Runtime *runtime, const char *descriptor, Address types,
                     Overload *overload);

/* Spells each C++ type as the path of its class, or as C++ does if it has none. Accepts NULL. */
const Type *descriptor_resolve(const Runtime *runtime, const Type *type);
