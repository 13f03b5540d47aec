/* Compares the declarations of functions and variables. */
#include "signatures/diff/cxx/passes.h"
#include "signatures/model/conditions.h"
#include "signatures/model/library_form.h"
#include "signatures/model/spell.h"

/* Whether the library keeps the old version of the symbol beside a new default one. */
static bool keeps_old_version(const Comparison *comparison, Str symbol) {
    EntityList before = snapshot_named(comparison->old, SPACE_SYMBOL, symbol);
    FOR_EACH (old, before) {
        const Entity *new = kept_version_of(comparison, old);
        if (new && !HAS(old, OLD_VERSION) && HAS(new, OLD_VERSION))
            return true;
    }
    return false;
}

Circumstances linking_circumstances(const Comparison *comparison, Pair pair) {
    Str symbol = entity_symbol(pair.old);
    if (HAS(pair.old, INLINE) || is_device_only(pair.old))
        return GIVEN(HEADER_ONLY);
    if (symbol == entity_symbol(pair.new) && !HAS(pair.new, INLINE))
        return keeps_old_version(comparison, symbol) ? GIVEN(OLD_SYMBOL_KEPT) : 0;
    bool exported = snapshot_export(comparison->new, symbol);
    return exported ? GIVEN(OLD_SYMBOL_KEPT) : GIVEN(OTHER_SYMBOL);
}

/* Pairs each unpaired old parameter with an unpaired new one between the same paired neighbours.
 * The types must be equivalent unless `any_type` is set. */
static void pair_by_position(const Comparison *comparison, Pairing *pairing, bool any_type) {
    size_t next = 0;
    FOR_EACH (old, pairing->old) {
        const Member *found = successor_of(pairing, old);
        for (size_t i = next; !found && i < pairing->new.count && !pairing->predecessors[i]; i++) {
            const Member *new = &pairing->new.items[i];
            if (any_type || types_equivalent(comparison, old->type, new->type))
                pairing_link(pairing, old, found = new);
        }
        if (found)
            next = (size_t)(found - pairing->new.items) + 1;
    }
}

static bool keeps_positions(const Pairing *pairing) {
    FOR_EACH (old, pairing->old) {
        const Member *new = successor_of(pairing, old);
        if (new &&new - pairing->new.items != old - pairing->old.items)
            return false;
    }
    return true;
}

static Pairing pair_parameters(const Comparison *comparison, Pair pair) {
    Pairing pairing = pairing_by_name(members_of_kind(pair.old, MEMBER_PARAMETER),
                                      members_of_kind(pair.new, MEMBER_PARAMETER));
    if (pairing.old.count != pairing.new.count) {
        pair_by_position(comparison, &pairing, false);
        pair_by_position(comparison, &pairing, true);
    } else if (keeps_positions(&pairing)) {
        /* Callers pass by position, so with equal counts a different name is only a rename. */
        for (size_t i = 0; i < pairing.old.count; i++)
            pairing_link(&pairing, &pairing.old.items[i], &pairing.new.items[i]);
    } else {
        pair_by_position(comparison, &pairing, true);
    }
    return pairing;
}

static Change *record_parameter(Comparison *comparison, ChangeKind kind, Pair pair, MemberList list,
                                const Member *parameter) {
    Change *change = comparison_record(comparison, kind, pair);
    change->member = parameter->name && *parameter->name
                         ? parameter->name
                         : str_format("#%td", parameter - list.items + 1);
    return change;
}

static bool old_calls_compile(const Comparison *comparison, const Pairing *pairing) {
    bool compiles = pairing->old.count == pairing->new.count;
    for (size_t i = 0; compiles && i < pairing->old.count; i++) {
        const Type *old = pairing->old.items[i].type, *new = pairing->new.items[i].type;
        compiles = types_equivalent(comparison, old, new) ||
                   (type_change_circumstances(comparison, old, new, ROLE_PARAMETER) &
                    (GIVEN(CONVERTS) | GIVEN(CONST_ADDED)));
    }
    return compiles;
}

void compare_defaults(Comparison *comparison, Pair pair, MemberList list, const Member *old,
                      const Member *new) {
    if (old->value == new->value ||
        (old->value && new->value &&expand_in_new(comparison, SIDE_OLD, old->value) ==
                           expand_in_new(comparison, SIDE_NEW, new->value)))
        return;
    ChangeKind kind = !old->value   ? CHANGE_DEFAULT_ADDED
                      : !new->value ? CHANGE_DEFAULT_REMOVED
                                    : CHANGE_DEFAULT_CHANGED;
    record_parameter(comparison, kind, (Pair){pair.old, pair.new, 0}, list, old);
}

/* In a template, `T *` takes all that `const T *` took, since T is deduced with its const. */
static bool deduces_lost_const(Pair pair, const Type *old, const Type *new) {
    return old && new &&
           old->kind == TYPE_POINTER &&new->kind == TYPE_POINTER &&type_unqualified(old->inner) ==
               new->inner &&new->inner->name &&entity_member(pair.new, MEMBER_TEMPLATE_PARAMETER,
                                                             new->inner->name);
}

static void compare_parameters(Comparison *comparison, Pair pair) {
    AUTO(pairing_free) Pairing pairing = pair_parameters(comparison, pair);
    if (!keeps_positions(&pairing) && old_calls_compile(comparison, &pairing))
        pair.given |= GIVEN(SILENT);
    const Member *reordered = pairing_first_out_of_order(&pairing);
    if (reordered)
        record_parameter(comparison, CHANGE_PARAMETER_REORDERED, pair, pairing.old, reordered);
    FOR_EACH (old, pairing.old) {
        const Member *new = successor_of(&pairing, old);
        if (!new)
            record_parameter(comparison, CHANGE_PARAMETER_REMOVED, pair, pairing.old, old);
        else if (!parameters_equivalent(comparison, old->type, new->type))
            record_parameter(comparison, CHANGE_PARAMETER_RETYPED, pair, pairing.old, old)
                ->circumstances |=
                retyping_circumstances(comparison, pair, old->type, new->type, ROLE_PARAMETER) |
                (deduces_lost_const(pair, old->type, new->type) ? GIVEN(CONVERTS) : 0);
        else if (old->name && new->name && old->name != new->name)
            record_parameter(comparison, CHANGE_PARAMETER_RENAMED, (Pair){pair.old, pair.new, 0},
                             pairing.old, old);
        if (new)
            compare_defaults(comparison, pair, pairing.old, old, new);
    }
    bool appended = keeps_positions(&pairing) && !is_overridable(comparison, pair.old);
    FOR_EACH (new, pairing.new)
        if (!predecessor_of(&pairing, new))
            record_parameter(comparison, CHANGE_PARAMETER_ADDED, pair, pairing.new, new)
                ->circumstances |= appended && new->value ? GIVEN(STILL_COMPILES) : 0;
}

void compare_inlining(Comparison *comparison, Pair pair) {
    if (has_symbol(pair.old) == has_symbol(pair.new) || is_device_only(pair.old))
        return;
    bool inlined = has_symbol(pair.old);
    Str symbol = entity_symbol(inlined ? pair.old : pair.new);

    pair.given = 0;
    if (inlined && snapshot_export(comparison->new, symbol))
        pair.given = GIVEN(OLD_SYMBOL_KEPT);
    else if (inlined && HAS(pair.old, UNEXPORTED))
        pair.given = GIVEN(NO_SYMBOL);
    Change *change = comparison_record(
        comparison, inlined ? CHANGE_FUNCTION_INLINED : CHANGE_FUNCTION_OUTLINED, pair);
    if (inlined && !pair.given)
        change->hint = (Hint){HINT_REBUILD, NULL};
    const Change *symbol_change = symbol_change_of(comparison, symbol);
    if (symbol_change)
        fold_under(comparison, symbol_change, change);
}

/* Without a prototype a float is passed as a double. Where a header serves C++ too, `f()` has
 * always meant `f(void)`. */
static bool only_states_prototype(const Comparison *comparison, Pair pair) {
    if (!HAS(pair.old, UNPROTOTYPED) || HAS(pair.old, EXTERN_C) || !pair.new->members.count)
        return false;
    FOR_EACH (parameter, pair.new->members)
        if (type_arithmetic(comparison, SIDE_NEW, parameter->type) == ARITHMETIC_FLOAT &&
            type_size(comparison, SIDE_NEW, parameter->type) < sizeof(double))
            return false;
    return true;
}

void compare_prototypes(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    if (!types_equivalent(comparison, old->type, new->type))
        comparison_record(comparison, CHANGE_RETURN_TYPE_CHANGED, pair)->circumstances |=
            retyping_circumstances(comparison, pair, old->type, new->type, ROLE_RESULT);
    if (only_states_prototype(comparison, pair))
        comparison_record(comparison, CHANGE_PROTOTYPE_STATED, pair)->before =
            spell_type(old->type, str_format("%s()", old->name));
    else
        compare_parameters(comparison, pair);
    if (HAS(old, VARIADIC) != HAS(new, VARIADIC))
        comparison_record(comparison, CHANGE_VARIADIC_CHANGED, pair)->circumstances |=
            HAS(new, VARIADIC) ? GIVEN(STILL_COMPILES) : 0;
    if (old->convention != new->convention)
        comparison_record(comparison, CHANGE_CALLING_CONVENTION_CHANGED, pair);
}

void compare_functions(Comparison *comparison, Pair pair) {
    if (HAS(pair.old, OLD_VERSION)) /* see kept_versions.c */
        return;
    pair.given |= linking_circumstances(comparison, pair);
    compare_prototypes(comparison, pair);
    compare_inlining(comparison, pair);
}

/* `extern int table[]` agrees with any length. */
static bool only_length_is_stated(const Comparison *comparison, const Type *old, const Type *new) {
    return old && new && old->kind == TYPE_ARRAY &&new->kind == TYPE_ARRAY &&
           (!old->length || !new->length) && types_equivalent(comparison, old->inner, new->inner);
}

/* A const object stays writable if it is built at run time or has a mutable part. */
static bool becomes_read_only(const Comparison *comparison, Pair pair) {
    if (!type_gains_const(comparison, pair.old->type, pair.new->type) ||
        HAS(pair.new, THREAD_LOCAL))
        return false;
    const Entity *tag = type_embedded_tag(comparison, SIDE_NEW, pair.new->type);
    if (!tag)
        return true;
    FOR_EACH (field, tag->members)
        if (HAS(field, MUTABLE))
            return false;
    return !HAS(tag, NON_TRIVIAL);
}

void compare_variables(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    bool retyped = !types_equivalent(comparison, old->type, new->type) &&
                   !only_length_is_stated(comparison, old->type, new->type);
    /* With symbols at hand, a move to thread-local storage is reported from them. */
    bool relocated = HAS(old, THREAD_LOCAL) != HAS(new, THREAD_LOCAL) &&
                     !(comparison->diff->evidence & EVIDENCE_SYMBOLS);
    if (!retyped && !relocated)
        return;
    pair.given |= retyped
                      ? retyping_circumstances(comparison, pair, old->type, new->type, ROLE_STORAGE)
                      : GIVEN(STILL_COMPILES);
    if (retyped && has_symbol(old) && has_symbol(new) && becomes_read_only(comparison, pair))
        pair.given |= GIVEN(READ_ONLY);
    const Change *change = comparison_record(comparison, CHANGE_VARIABLE_RETYPED, pair);
    const Change *resized = symbol_change_of(comparison, entity_symbol(old));
    if (resized && resized->kind == CHANGE_SYMBOL_SIZE_CHANGED &&
        (change_impact(change) & IMPACT_BINARY))
        fold_under(comparison, resized, change);
}
