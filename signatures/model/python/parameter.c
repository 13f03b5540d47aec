#include "signatures/model/python/parameter.h"

#include "support/similarity.h"

#include <string.h>

const Member *parameter_flagged(MemberList parameters, Flag flag) {
    FOR_EACH (parameter, parameters)
        if (flags_has(parameter->flags, flag))
            return parameter;
    return NULL;
}

const Member *parameter_for_keyword(MemberList parameters, Str keyword) {
    FOR_EACH (parameter, parameters)
        if (parameter->name == keyword && parameter_has_keyword(parameter))
            return parameter;
    return NULL;
}

bool parameter_looks_renamed(const Member *old, const Member *new) {
    if (parameter_is_variadic(old) || (parameter_has_position(old) && !old->value && !new->value))
        return true;
    size_t limit = str_length(old->name) / 3;
    return (old->value == new->value && old->type == new->type) || strstr(old->name, new->name) ||
           strstr(new->name, old->name) || HAS(old, POSITIONAL_ONLY) ||
           edit_distance(old->name, new->name, limit) <= limit;
}

/* Moves past one item of a bracketed list in canonical form. */
static const char *item_end(const char *at) {
    for (char quote = 0; *at && (quote || !strchr(",]", *at)); at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote ? *at == quote : strchr("'\"", *at) != NULL)
            quote = (char)(quote ? 0 : *at);
    }
    return at;
}

bool parameter_choices(const Member *parameter, StrVec *choices) {
    const char *at = parameter->type ? parameter->type->name : NULL;
    if (!at || !starts_with(at, "Literal["))
        return false;
    while (starts_with(at, "Literal[")) {
        for (at += strlen("Literal"); *at && *at != ']';) {
            const char *item = at + 1;
            at = item_end(item);
            VEC_PUSH(choices, str_trimmed(item, at));
        }
        at += starts_with(at, "] | ") ? strlen("] | ") : *at != 0;
    }
    if (str_equal(at, "None"))
        VEC_PUSH(choices, str_intern(at));
    return !*at || str_equal(at, "None");
}

bool parameters_only_forward(MemberList parameters) {
    FOR_EACH (parameter, parameters)
        if (!parameter_is_variadic(parameter))
            return false;
    return parameter_flagged(parameters, FLAG_VAR_KEYWORD) != NULL;
}
