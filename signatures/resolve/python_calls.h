/* What a call to a Python function or class accepts. */
#pragma once

#include "signatures/model/python/parameter.h"
#include "signatures/resolve/python_names.h"

/*
 * Appends the parameters of a function, or of a class's constructor, and returns the entity that
 * states them: the function, an __init__ or a dataclass. NULL if another package does. What bases
 * contribute, through dataclass fields or forwarded **kwargs, is flagged INHERITED.
 */
const Entity *python_parameters(PythonView *view, const Entity *callable, MemberVec *parameters);

/* An ancestor of a class, or of a method's class, that the view lacks and that may so have the
 * constructor; or NULL. */
Str python_unknown_base(PythonView *view, const Entity *callable);

/* What is known of a call's arguments, without the object of a bound method. */
typedef struct PythonCall {
    size_t positional;
    StrList keywords;
    bool more_positional, more_keywords; /* it may give others, as with *args and **kwargs */
    StrList omitted;                     /* parameters that it surely does not give, even so */
} PythonCall;

/* Binds the arguments as CPython does, and says what it would refuse. */
Verdict python_bind(MemberList parameters, const PythonCall *call);

/* One parameter list of a callable. */
typedef struct Overload {
    const Entity *declarer; /* as python_parameters returns */
    MemberList parameters;
} Overload;

typedef VEC(Overload) OverloadVec;

/* Appends them in order and then the alternatives, with their parameters in `arena`; none if the
 * parameters are unknown. */
void python_overloads(PythonView *view, const Entity *callable, Arena *arena, OverloadVec *found);

/* A call works if any overload takes it. Otherwise the verdict is the first one's. It is unknown if
 * an alternative fares otherwise. */
Verdict python_bind_overloads(const OverloadVec *overloads, const PythonCall *call);

/* What the function is where another branch of its module's `if` runs, counted from 1; or NULL. */
static inline const Entity *python_alternative(PythonView *view, const Entity *function,
                                               unsigned ordinal) {
    return view->find(view->source, function->name, alternative_scope(ordinal));
}

/* A parameter, and the function or dataclass that declares the last list that was searched. */
typedef struct ParameterLookup {
    Presence presence;
    const Entity *declarer;  /* may be NULL */
    const Member *parameter; /* if present; in the arena */
} ParameterLookup;

/* Whether a function, or a class's constructor, has a parameter of this name. */
ParameterLookup python_find_parameter(PythonView *view, const Entity *callable, Str name,
                                      Arena *arena);

/*
 * Whether some call binds to `old` and not to `new`. Returns the parameter of either list that is
 * to blame, or NULL if every call still binds.
 */
const Member *python_binding_lost(MemberList old, MemberList new);
