/* Works out what a C++ expression takes when it is bound as a Python function. */
#pragma once

#include "analyzer/bindings/declarations.h"

/* Where the expression stands. */
typedef struct CallableSite {
    Declarations *declarations;
    const Source *source;
    const Map *locals; /* a variable or parameter -> the token after its name */
    Str own_class;     /* the C++ class that gets it as a method, without qualifiers; else NULL */
    bool stays_local;  /* see CxxName */
} CallableSite;

/* Of a lambda, a function's name or address, or a cast or wrapper of one. */
Shape callable_shape(const CallableSite *site, Tokens callable);

/* Whether the expression is init<...>(), init(factory) or one of their kin. */
bool is_constructor(Tokens expression);

/* Of such an expression. It has no `this`. */
Shape constructor_shape(const CallableSite *site, Tokens expression);
