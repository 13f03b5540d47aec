/* How a parameter of a Python function or an operator takes its argument. */
#pragma once

#include "signatures/model/entity.h"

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

/* The scope of a function's alternative, counted from 1. See FLAG_ALTERNATIVE. */
static inline Str alternative_scope(unsigned ordinal) {
    return str_format("else-%u", ordinal);
}

/* The first parameter with the flag, or NULL. */
const Member *parameter_flagged(MemberList parameters, Flag flag);

/* The parameter that takes this keyword by name, or NULL. */
const Member *parameter_for_keyword(MemberList parameters, Str keyword);

/* For two parameters in one place, whose names the other list lacks: whether they are alike enough
 * to be one. */
bool parameter_looks_renamed(const Member *old, const Member *new);

/* If the annotation admits nothing but listed literals, appends those as they are spelled. */
bool parameter_choices(const Member *parameter, StrVec *choices);

/* Whether there are only **kwargs and perhaps *args, as in a constructor that passes them on. */
bool parameters_only_forward(MemberList parameters);
