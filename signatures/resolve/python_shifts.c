#include "signatures/resolve/python_shifts.h"

#include <string.h>

/* The parameter that takes the positional argument, which may be *args; or NULL. */
static const Member *at_position(MemberList parameters, size_t position) {
    return position < parameters.count && parameter_has_position(&parameters.items[position])
               ? &parameters.items[position]
               : parameter_flagged(parameters, FLAG_VAR_POSITIONAL);
}

static const Member *named(MemberList parameters, Str name) {
    FOR_EACH (parameter, parameters)
        if (parameter->name == name && !parameter_is_variadic(parameter) && !HAS(parameter, LEGACY))
            return parameter;
    return NULL;
}

/* Whether two parameters in one place are different ones, and not one that was renamed. */
static bool is_another(MemberList old, MemberList new, const Member *before, const Member *after) {
    if (before->name == after->name || parameter_is_variadic(before))
        return false;
    if (named(new, before->name) || named(old, after->name))
        return !HAS(before, POSITIONAL_ONLY) || !HAS(after, POSITIONAL_ONLY);
    const Member *legacy = parameter_for_keyword(new, before->name);
    return !parameter_is_variadic(after) && !(legacy && legacy->value == after->name) &&
           !parameter_looks_renamed(before, after);
}

static Shift position_shift(MemberList old, MemberList new, const PythonCall *call) {
    size_t count = call->more_positional ? old.count : call->positional;
    for (size_t i = 0; i < count; i++) {
        const Member *before = at_position(old, i), *after = at_position(new, i);
        if (before && after && is_another(old, new, before, after))
            return (Shift){SHIFT_POSITION, before->name, NULL, after->name};
    }
    return (Shift){0};
}

static bool loses_choice(const Member *before, const Member *after, Str literal) {
    AUTO_VEC StrVec old = {0}, new = {0};
    return literal && before && after && before->type != after->type &&
           parameter_choices(before, &old) && parameter_choices(after, &new) &&
           str_vec_contains(&old, literal) && !str_vec_contains(&new, literal);
}

static Shift argument_shift(MemberList old, MemberList new, const PythonCall *call,
                            StrList literals) {
    Shift deprecation = {0};
    for (size_t i = 0; i < call->positional + call->keywords.count; i++) {
        Str keyword = i < call->positional ? NULL : call->keywords.items[i - call->positional];
        const Member *before = keyword ? parameter_for_keyword(old, keyword) : at_position(old, i);
        const Member *after = keyword ? parameter_for_keyword(new, keyword) : at_position(new, i);
        if (keyword && before && !after && !HAS(before, CONSUMED) && !HAS(before, INHERITED))
            return (Shift){SHIFT_SWALLOWED, keyword, NULL, NULL};
        if (i < literals.count && loses_choice(before, after, literals.items[i]))
            return (Shift){SHIFT_CHOICE, after->name, literals.items[i], NULL};
        if (before && after && HAS(after, DEPRECATED) && !HAS(before, DEPRECATED))
            deprecation = (Shift){SHIFT_DEPRECATED, after->name, NULL, NULL};
    }
    return deprecation;
}

/* A name as a default is mostly a sentinel, which is renamed or brought in with no effect. */
static bool is_plain_value(Str spelled) {
    return spelled && !str_equal(spelled, "...") &&
           (!is_identifier_start(*spelled) || word_in(spelled, "None True False"));
}

static bool is_other_value(Str before, Str after) {
    if (!before || !after || before == after)
        return false;
    if (is_plain_value(before) && is_plain_value(after))
        return !ends_with(before, ".0") || str_format("%s.0", after) != before;
    /* Two members of one enum. */
    return strchr(before, '.') && !strpbrk(before, "([") &&
           python_parent(before) == python_parent(after);
}

static Shift default_shift(MemberList old, MemberList new, const PythonCall *call) {
    FOR_EACH (before, old) {
        const Member *after =
            parameter_is_variadic(before) || HAS(before, LEGACY) ? NULL : named(new, before->name);
        bool may_be_given =
            (parameter_has_keyword(before) && call->more_keywords) ||
            (parameter_has_position(before) &&
             (call->more_positional || (size_t)(before - old.items) < call->positional));
        FOR_EACH (keyword, call->keywords)
            may_be_given |= *keyword == before->name;
        if (after && !may_be_given && is_other_value(before->value, after->value) &&
            is_other_value(after->value, before->value))
            return (Shift){SHIFT_DEFAULT, before->name, before->value, after->value};
    }
    return (Shift){0};
}

Shift python_call_shift(MemberList old, MemberList new, const PythonCall *call, StrList literals) {
    if (members_equal(old, new))
        return (Shift){0};
    Shift shift = position_shift(old, new, call);
    shift = shift.kind ? shift : argument_shift(old, new, call, literals);
    Shift relied_on =
        !shift.kind || shift.kind == SHIFT_DEPRECATED ? default_shift(old, new, call) : (Shift){0};
    return relied_on.kind ? relied_on : shift;
}
