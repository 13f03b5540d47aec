/* The shape of a C++ parameter list: all of it that decides how Python may call a binding. */
#pragma once

#include "analyzer/bindings/source.h"

/* A letter for each parameter. NULL if the list is not known. */
typedef Str Shape;

enum { SHAPE_PLAIN = 'p', SHAPE_ARGS = 'a', SHAPE_KWARGS = 'k' };

/* Of parameters, or of their types alone. NULL if a pack, a macro or an #if hides their number. */
Shape shape_of(Tokens parameters);

/* With a method's object as the first parameter. NULL stays NULL. */
Shape shape_with_this(Shape shape);

/* Whether the word is what source usually calls the namespace of pybind11 or nanobind. */
bool is_binding_namespace(Str word);
