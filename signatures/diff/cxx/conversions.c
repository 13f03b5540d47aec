/* Models C++ implicit conversions. Both types are resolved in the new release. */
#include "signatures/diff/cxx/passes.h"
#include "signatures/model/builtin.h"
#include "signatures/model/spell.h"

/* A type as an argument or a parameter: how it binds, and to what. */
typedef struct Value {
    TypeKind binding; /* a reference kind; any other kind means by value */
    bool is_const;
    const Type *type;
} Value;

static const Type *resolved(const Comparison *comparison, const Type *type) {
    return snapshot_resolve_type(comparison->new, comparison->space, type);
}

static unsigned qualifiers_of(const Comparison *comparison, const Type *type) {
    return type_element(comparison, SIDE_NEW, type)->qualifiers;
}

static Value value_of(const Comparison *comparison, const Type *type) {
    type = resolved(comparison, type);
    if (type->kind != TYPE_REFERENCE && type->kind != TYPE_RVALUE_REFERENCE)
        return (Value){type->kind, false, type};
    return (Value){type->kind, qualifiers_of(comparison, type->inner) & QUALIFIER_CONST,
                   resolved(comparison, type->inner)};
}

static bool is_same(const Comparison *comparison, const Type *from, const Type *to) {
    return from == to || expands_alike(comparison, from, to);
}

static bool is_builtin(const Type *type, const char *name) {
    return type->kind == TYPE_BUILTIN && str_equal(type->name, name);
}

static bool is_number(const Type *type) {
    const Builtin *builtin = type->kind == TYPE_BUILTIN ? builtin_find(type->name) : NULL;
    return builtin && builtin->arithmetic;
}

static bool is_same_or_derived(const Comparison *comparison, const Type *from, const Type *to) {
    return is_same(comparison, from, to) ||
           derives_from(comparison, type_embedded_tag(comparison, SIDE_NEW, from), to->name);
}

static bool converts_by_language(const Comparison *comparison, const Type *from, const Type *to) {
    if (is_same_or_derived(comparison, from, to))
        return true;
    if (is_number(to)) {
        const Entity *tag = type_embedded_tag(comparison, SIDE_NEW, from);
        return is_number(from) || (tag && tag->kind == ENTITY_ENUM && !HAS(tag, SCOPED));
    }
    if (from->kind != TYPE_POINTER || to->kind != TYPE_POINTER ||
        (qualifiers_of(comparison, from->inner) & ~qualifiers_of(comparison, to->inner)))
        return false;
    from = resolved(comparison, from->inner);
    to = resolved(comparison, to->inner);
    return is_builtin(to, "void") ? from->kind != TYPE_FUNCTION
                                  : is_same_or_derived(comparison, from, to);
}

/* Hard-coded, because snapshots do not contain the standard library's constructors. */
static bool converts_to_standard_class(const Comparison *comparison, const Type *from,
                                       const Type *to) {
    Str source = expand_in_new(comparison, SIDE_OLD, spell_type(from, NULL));
    Str target = expand_in_new(comparison, SIDE_NEW, spell_type(to, NULL));
    if (target == str_format("std::optional<%s>", source))
        return true;
    bool is_text = str_equal(source, "char*") || str_equal(source, "const char*");
    if (starts_with(target, "std::basic_string_view<char") || str_equal(target, "std::string_view"))
        return is_text || starts_with(source, "std::basic_string<char") ||
               str_equal(source, "std::string");
    return is_text &&
           (starts_with(target, "std::basic_string<char") || str_equal(target, "std::string"));
}

static bool is_usable(const Entity *function) {
    return function->kind == ENTITY_FUNCTION &&
           !flags_overlap(function->flags, FLAGS(FLAG_DELETED, FLAG_ACCESS_PRIVATE));
}

static bool converts_by_constructor(const Comparison *comparison, const Type *from,
                                    const Type *to) {
    if (to->kind != TYPE_STRUCT)
        return false;
    Str name = str_format("%s::%s", to->name, cxx_leaf(to->name));
    EntityList constructors = snapshot_named(comparison->new, comparison->space, name);
    FOR_EACH (constructor, constructors) {
        MemberList parameters = members_of_kind(constructor, MEMBER_PARAMETER);
        if (is_usable(constructor) && !HAS(constructor, EXPLICIT) && parameters.count &&
            parameters.items->type && (parameters.count == 1 || parameters.items[1].value) &&
            converts_by_language(comparison, from,
                                 value_of(comparison, parameters.items->type).type))
            return true;
    }
    return false;
}

bool argument_converts(const Comparison *comparison, const Type *from_type, const Type *to_type) {
    Value from = value_of(comparison, from_type), to = value_of(comparison, to_type);
    if (to.binding == TYPE_REFERENCE && !to.is_const)
        return from.binding == TYPE_REFERENCE && !from.is_const &&
               is_same_or_derived(comparison, from.type, to.type);
    if (to.binding == TYPE_RVALUE_REFERENCE && from.binding != TYPE_RVALUE_REFERENCE)
        return false;
    return converts_by_language(comparison, from.type, to.type) ||
           converts_by_constructor(comparison, from.type, to.type) ||
           converts_to_standard_class(comparison, from.type, to.type);
}

/* Whether the type is one of the function's template parameters, or a reference to one. */
static bool takes_anything(const Comparison *comparison, const Entity *function, const Type *type) {
    Str name = value_of(comparison, type).type->name;
    return name && entity_member(function, MEMBER_TEMPLATE_PARAMETER, name);
}

static bool accepts(const Comparison *comparison, const Entity *function, const Type *argument,
                    const Type *parameter) {
    return argument && parameter &&
           (argument_converts(comparison, argument, parameter) ||
            takes_anything(comparison, function, parameter));
}

static bool still_compiles(const Comparison *comparison, Pair pair, const Type *old,
                           const Type *new, TypeRole role) {
    if (role >= ROLE_STORAGE && type_gains_const(comparison, old, new))
        return false;
    if (expands_alike(comparison, old, new))
        return true;
    if (is_overridable(comparison, pair.old))
        return false;
    if (role == ROLE_PARAMETER)
        return accepts(comparison, pair.new, old, new);
    if (role == ROLE_RESULT)
        return is_builtin(resolved(comparison, old), "void") ||
               argument_converts(comparison, new, old);
    /* Stored values are both read and written, so they must convert both ways. */
    return argument_converts(comparison, old, new) && argument_converts(comparison, new, old);
}

static bool is_non_trivial(const Comparison *comparison, Side side, const Type *type) {
    const Entity *tag = type_embedded_tag(comparison, side, type);
    return tag && HAS(tag, NON_TRIVIAL);
}

/* A typedef or variable `int (*)()` that comes to state its parameters is called as before. */
static bool states_prototype(const Comparison *comparison, Pair pair, const Type *old,
                             const Type *new) {
    if (!old || !new || pair.old->kind == ENTITY_FUNCTION || !HAS(pair.old, UNPROTOTYPED))
        return false;
    const Type *before = type_callback(comparison, SIDE_OLD, old);
    const Type *after = type_callback(comparison, SIDE_NEW, new);
    return before && after && before->inner && after->inner &&
           types_equivalent(comparison, before->inner, after->inner);
}

Circumstances retyping_circumstances(const Comparison *comparison, Pair pair, const Type *old,
                                     const Type *new, TypeRole role) {
    Circumstances in_c = type_change_circumstances(comparison, old, new, role);
    in_c |= states_prototype(comparison, pair, old, new) ? GIVEN(SAME_REPRESENTATION) : 0;
    if (!old || !new || (!is_cxx_entity(pair.old) && !is_cxx_entity(pair.new)))
        return in_c;
    Circumstances given = still_compiles(comparison, pair, old, new, role) ? GIVEN(CONVERTS) : 0;
    if (given)
        given |= in_c & GIVEN(SIGN_CHANGED);
    /* Parameter types are mangled into the symbol, so an equal representation does not help. */
    if (loses_symbol(comparison, pair) ||
        is_non_trivial(comparison, SIDE_OLD, old) != is_non_trivial(comparison, SIDE_NEW, new))
        return given;
    if (given && (in_c & GIVEN(RESULT_ADDED)))
        return GIVEN(RESULT_ADDED);
    return given | (in_c & GIVEN(SAME_REPRESENTATION)) |
           (role == ROLE_TYPEDEF ? in_c & GIVEN(OPAQUE_HANDLE) : 0);
}

bool takes_calls(const Comparison *comparison, const Entity *old, const Entity *new,
                 size_t skipped) {
    MemberList arguments = members_of_kind(old, MEMBER_PARAMETER);
    MemberList parameters = members_of_kind(new, MEMBER_PARAMETER);
    if (!is_usable(new) || parameters.count < arguments.count + skipped ||
        flags_overlap(
            flags_without(new->flags, old->flags),
            FLAGS(FLAG_EXPLICIT, FLAG_ACCESS_PROTECTED, FLAG_LVALUE_THIS, FLAG_RVALUE_THIS)))
        return false;
    if (HAS(new, CLASS_MEMBER) && !HAS(new, STATIC) &&
        (HAS(old, STATIC) || (HAS(old, CONST_THIS) && !HAS(new, CONST_THIS))))
        return false;
    for (size_t i = skipped; i < parameters.count; i++) {
        const Member *parameter = &parameters.items[i];
        const Member *argument =
            i - skipped < arguments.count ? &arguments.items[i - skipped] : NULL;
        if ((!argument || argument->value) && !parameter->value)
            return false;
        if (argument && !accepts(comparison, new, argument->type, parameter->type))
            return false;
    }
    return !old->type || !new->type || is_builtin(old->type, "void") ||
           takes_anything(comparison, new, new->type) ||
           argument_converts(comparison, new->type, old->type);
}
