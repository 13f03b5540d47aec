/* Compares C++ functions, methods and variables, whose symbols encode their declarations. */
#include "signatures/diff/conditions.h"
#include "signatures/diff/cxx/passes.h"
#include "signatures/model/conditions.h"
#include "signatures/model/library_form.h"
#include "signatures/model/source_name.h"

static bool is_exported(const Comparison *comparison, const Entity *old) {
    return snapshot_export(comparison->new, entity_symbol(old));
}

static bool keeps_symbol(Pair pair) {
    return has_symbol(pair.new) && entity_symbol(pair.old) == entity_symbol(pair.new);
}

bool loses_symbol(const Comparison *comparison, Pair pair) {
    return has_symbol(pair.old) && !is_device_only(pair.old) && !HAS(pair.old, UNEXPORTED) &&
           !keeps_symbol(pair) && !is_exported(comparison, pair.old);
}

bool is_uncalled(const Comparison *comparison, const Entity *old) {
    EntityList declared = snapshot_named(comparison->old, SPACE_SOURCE, old->name);
    FOR_EACH (entity, declared)
        if (entity->link_name == old->link_name)
            return HAS(entity, UNCALLED);
    return false;
}

bool is_weak_copy(const Comparison *comparison, const Entity *old) {
    const Entity *symbol = snapshot_export(comparison->old, entity_symbol(old));
    return old->space == SPACE_DEBUG && symbol && HAS(symbol, INLINE) && !HAS(old, VIRTUAL) &&
           !(old->file && source_file_is_implementation(old->file));
}

bool is_overridable(const Comparison *comparison, const Entity *old) {
    if (!HAS(old, VIRTUAL) || HAS(old, FINAL))
        return false;
    const Entity *record = class_of_member(comparison, SIDE_OLD, old);
    return !record || !HAS(record, FINAL);
}

/* The circumstances that keep existing binaries from binding to the new declaration. None applies
 * to a virtual function, which is reached through the vtable. */
static Circumstances cxx_linking(const Comparison *comparison, Pair pair) {
    if (HAS(pair.old, VIRTUAL))
        return 0;
    if (loses_symbol(comparison, pair))
        return is_weak_copy(comparison, pair.old) ? GIVEN(WEAK_COPY) : 0;
    if (!has_symbol(pair.old) || is_device_only(pair.old))
        return GIVEN(HEADER_ONLY);
    if (HAS(pair.old, UNEXPORTED))
        return GIVEN(NO_SYMBOL);
    return keeps_symbol(pair) ? 0 : GIVEN(OLD_SYMBOL_KEPT);
}

static Flags gained(Pair pair) {
    return flags_without(pair.new->flags, pair.old->flags);
}

static Flags lost(Pair pair) {
    return flags_without(pair.old->flags, pair.new->flags);
}

static void compare_object(Comparison *comparison, Pair pair) {
    Flags constancy = FLAGS(FLAG_CONST_THIS, FLAG_VOLATILE_THIS);
    Flags references = FLAGS(FLAG_LVALUE_THIS, FLAG_RVALUE_THIS);
    if (HAS(pair.old, CLASS_MEMBER) && HAS(pair.old, STATIC) != HAS(pair.new, STATIC)) {
        if (HAS(pair.new, STATIC))
            pair.given |= GIVEN(STILL_COMPILES);
        /* With no other parameters, the static function can ignore the `this` argument. */
        if (HAS(pair.new, STATIC) && keeps_symbol(pair) &&
            !members_of_kind(pair.new, MEMBER_PARAMETER).count)
            pair.given |= GIVEN(SAME_REPRESENTATION);
        comparison_record(comparison, CHANGE_STATIC_CHANGED, pair);
    } else if (flags_overlap(FLAGS_UNION(gained(pair), lost(pair)),
                             FLAGS_UNION(constancy, references))) {
        if (!flags_overlap(lost(pair), constancy) && !flags_overlap(gained(pair), references) &&
            !is_overridable(comparison, pair.old))
            pair.given |= GIVEN(STILL_COMPILES);
        comparison_record(comparison, CHANGE_QUALIFIER_CHANGED, pair);
    }
}

static void compare_specifiers(Comparison *comparison, Pair pair) {
    pair.given = 0;
    if (flags_has(lost(pair), FLAG_NOEXCEPT))
        comparison_record(comparison, CHANGE_NOEXCEPT_REMOVED, pair);
    if (flags_has(gained(pair), FLAG_NOEXCEPT))
        comparison_record(comparison, CHANGE_NOEXCEPT_ADDED, pair)->circumstances |=
            is_overridable(comparison, pair.old) && *cxx_leaf(pair.old->name) != '~'
                ? GIVEN(BINDS_SUBCLASSES)
                : 0;
    if (flags_has(gained(pair), FLAG_EXPLICIT))
        comparison_record(comparison, CHANGE_EXPLICIT_ADDED, pair);
    if (flags_has(gained(pair), FLAG_FINAL) && is_overridable(comparison, pair.old))
        comparison_record(comparison, CHANGE_FINAL_ADDED, pair);
    /* Only unqualified calls find a hidden friend. Operators are called that way already. */
    if (flags_has(gained(pair), FLAG_HIDDEN_FRIEND) &&
        !starts_with(cxx_leaf(pair.old->name), "operator"))
        comparison_record(comparison, CHANGE_ACCESS_NARROWED, pair);
    compare_access(comparison, pair, NULL, NULL);
    compare_deprecation(comparison, pair);
    compare_declaring_headers(comparison, pair);
}

/* A typedef in the type that was retargeted, which would explain a new mangling; or NULL. */
static Str retargeted_typedef(const Comparison *comparison, const Type *type) {
    enum { LONGEST_CHAIN = 24 };
    for (int step = 0; type && step < LONGEST_CHAIN; step++) {
        const Entity *old = snapshot_find_type(comparison->old, comparison->space, type);
        const Entity *new = snapshot_find_type(comparison->new, comparison->space, type);
        if (old && new && !types_equivalent(comparison, old->type, new->type))
            return old->name;
        type = old ? old->type : type->inner;
    }
    return NULL;
}

/* Without symbols, a header that parsed as C does not tell whether the library has C linkage. */
static bool linkage_is_guessed(const Comparison *comparison, Side side, const Entity *function) {
    const Entity *header =
        snapshot_find(comparison_side(comparison, side), SPACE_HEADER, function->file, NULL);
    return !(comparison->diff->evidence & EVIDENCE_SYMBOLS) && !function->overload && header &&
           HAS(header, READ_AS_C);
}

/* Reports a changed mangling that no change from index `first` on explains. */
static void compare_symbols_of(Comparison *comparison, Pair pair, size_t first) {
    if (!has_symbol(pair.old) || !has_symbol(pair.new) || keeps_symbol(pair) ||
        linkage_is_guessed(comparison, SIDE_OLD, pair.old) ||
        linkage_is_guessed(comparison, SIDE_NEW, pair.new) ||
        (comparison_impact_since(comparison, first) & IMPACT_BINARY) ||
        (comparison->diff->changes.count > first && !loses_symbol(comparison, pair)))
        return;
    Change *change = comparison_record(comparison, CHANGE_MANGLING_CHANGED, pair);
    comparison_add_detail(
        comparison, change,
        (Detail){DETAIL_TARGET, NULL, entity_symbol(pair.old), entity_symbol(pair.new)});
    FOR_EACH (member, pair.old->members)
        await_cause(comparison, retargeted_typedef(comparison, member->type));
    await_cause(comparison, retargeted_typedef(comparison, pair.old->type));
}

/* A lost symbol is a public break even for a private member, if inline code may link to it. */
static void finish(Comparison *comparison, Pair pair, size_t first, bool explained) {
    ChangeVec *changes = &comparison->diff->changes;
    for (size_t i = first; i < changes->count && loses_symbol(comparison, pair); i++)
        if (change_impact(&changes->items[i]) & IMPACT_BINARY)
            changes->items[i].is_public =
                !HAS(pair.old, PRIVATE) && !is_uncalled(comparison, pair.old);
    take_over_symbols(comparison, pair, first, explained);
}

void compare_cxx_functions(Comparison *comparison, Pair pair) {
    if (HAS(pair.old, UNREADABLE) || HAS(pair.new, UNREADABLE))
        return;
    if (HAS(pair.old, DELETED)) {
        if (!HAS(pair.new, DELETED))
            record_addition(comparison, pair.new);
        return;
    }
    size_t first = comparison->diff->changes.count;
    bool explained = symbol_is_explained(comparison, pair.old);
    pair.old = with_invented_parameters(comparison, pair.old);
    pair.new = with_invented_parameters(comparison, pair.new);
    enter_templates(comparison, pair);
    pair.given = cxx_linking(comparison, pair);
    if (HAS(pair.new, DELETED)) {
        comparison_record(comparison, CHANGE_FUNCTION_DELETED, pair);
        finish(comparison, pair, first, explained);
        return;
    }
    compare_template_parameters(comparison, pair);
    compare_prototypes(comparison, pair);
    compare_object(comparison, pair);
    if (!(comparison_impact_since(comparison, first) & IMPACT_BINARY) && !HAS(pair.new, ABSTRACT))
        compare_inlining(comparison, pair);
    compare_symbols_of(comparison, pair, first);
    finish(comparison, pair, first, explained);
    compare_specifiers(comparison, pair);
    if (comparison->space == SPACE_SOURCE && pair.old->overload != pair.new->overload)
        compare_conditions_of(comparison, pair);
}

void compare_cxx_variables(Comparison *comparison, Pair pair) {
    size_t first = comparison->diff->changes.count;
    bool explained = symbol_is_explained(comparison, pair.old);
    compare_template_parameters(comparison, pair);
    Pair linked = {pair.old, pair.new, cxx_linking(comparison, pair)};
    compare_variables(comparison, linked);
    if (pair.old->value && pair.new->value)
        compare_constants(comparison, pair);
    compare_symbols_of(comparison, linked, first);
    finish(comparison, pair, first, explained);
    if (has_symbol(pair.old) && !has_symbol(pair.new))
        note_rebuild_fixes(comparison, pair.old);
}
