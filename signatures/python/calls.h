/* What a call to a Python function or class accepts. */
#pragma once

#include "signatures/python/resolve.h"

/*
 * Appends the parameters of a function, or of a class's constructor, and returns the entity that
 * states them: the function, an __init__ or a dataclass. NULL if another package does. What bases
 * contribute, through dataclass fields or forwarded **kwargs, is flagged INHERITED.
 */
const Entity *python_parameters(PythonView *view, const Entity *callable, MemberVec *parameters);

static inline bool parameter_is_variadic(const Member *parameter) {
    return HAS(parameter, VAR_POSITIONAL) || HAS(parameter, VAR_KEYWORD);
}

static inline bool parameter_has_position(const Member *parameter) {
    return !parameter_is_variadic(parameter) && !HAS(parameter, KEYWORD_ONLY);
}

static inline bool parameter_has_keyword(const Member *parameter) {
    return !parameter_is_variadic(parameter) && !HAS(parameter, POSITIONAL_ONLY);
}

static inline bool parameter_is_required(const Member *parameter) {
    return !parameter_is_variadic(parameter) && !parameter->value;
}

/* The first parameter with one of these flags, or NULL. */
const Member *parameter_flagged(MemberList parameters, Flags flags);

/* The parameter that takes this keyword by name, or NULL. */
const Member *parameter_for_keyword(MemberList parameters, Str keyword);

/*
 * Whether some call binds to `old` and not to `new`. Returns the parameter of either list that is
 * to blame, or NULL if every call still binds.
 */
const Member *python_binding_lost(MemberList old, MemberList new);
