/* Records added and removed declarations, and folds their symbols' changes under them. */
#include "signatures/diff/completeness.h"
#include "signatures/diff/cxx/passes.h"
#include "signatures/diff/name_words.h"
#include "signatures/model/conditions.h"
#include "signatures/model/library_form.h"
#include "signatures/model/spell.h"

static ChangeKind presence_kind(const Entity *entity, Side side) {
    static const ChangeKind kinds[ENTITY_KIND_COUNT][2] = {
        [ENTITY_FUNCTION] = {CHANGE_FUNCTION_REMOVED, CHANGE_FUNCTION_ADDED},
        [ENTITY_VARIABLE] = {CHANGE_VARIABLE_REMOVED, CHANGE_VARIABLE_ADDED},
        [ENTITY_TYPEDEF] = {CHANGE_TYPEDEF_REMOVED, CHANGE_TYPEDEF_ADDED},
        [ENTITY_STRUCT] = {CHANGE_TYPE_REMOVED, CHANGE_TYPE_ADDED},
        [ENTITY_UNION] = {CHANGE_TYPE_REMOVED, CHANGE_TYPE_ADDED},
        [ENTITY_ENUM] = {CHANGE_TYPE_REMOVED, CHANGE_TYPE_ADDED},
        [ENTITY_ENUMERATOR] = {CHANGE_ENUMERATOR_REMOVED, CHANGE_ENUMERATOR_ADDED},
        [ENTITY_MACRO] = {CHANGE_MACRO_REMOVED, CHANGE_MACRO_ADDED},
    };
    if (HAS(entity, CONCEPT))
        return side == SIDE_OLD ? CHANGE_CONCEPT_REMOVED : CHANGE_CONCEPT_ADDED;
    return kinds[entity->kind][side];
}

bool has_symbol(const Entity *entity) {
    return entity_is_function_or_variable(entity) &&
           !flags_overlap(entity->flags, FLAGS(FLAG_INLINE, FLAG_TEMPLATE, FLAG_DELETED)) &&
           (entity->link_name || !is_cxx_entity(entity));
}

static bool enum_is_on_both_sides(const Comparison *comparison, Side side,
                                  const Entity *enumerator) {

    return exists_opposite(comparison, side, enumerator->owner, tag_scope()) ||
           tag_on_other_side(comparison, side, enumerator->owner);
}

/* The change that removed or added the entity's symbol, or NULL. */
static Change *symbol_presence(const Comparison *comparison, Side side, const Entity *entity) {
    Change *change =
        has_symbol(entity) ? symbol_change_of(comparison, entity_symbol(entity)) : NULL;
    ChangeKind wanted = side == SIDE_OLD ? CHANGE_SYMBOL_REMOVED : CHANGE_SYMBOL_ADDED;
    bool replaced = change && change->kind == CHANGE_SIGNATURE_CHANGED && side == SIDE_OLD;
    return replaced || (change && change->kind == wanted) ? change : NULL;
}

/* DWARF describes only what exports reach, so most absences from DWARF prove nothing. */
static bool absence_is_proven(const Comparison *comparison, Side side, const Entity *entity) {
    if (HAS(entity, FOREIGN) || absence_is_doubtful(comparison, !side, entity))
        return false;
    if (entity->space == SPACE_SOURCE)
        return !may_be_unread(comparison, !side, entity);
    if (entity->kind == ENTITY_ENUMERATOR)
        return enum_is_on_both_sides(comparison, side, entity);
    const Change *symbol = symbol_presence(comparison, side, entity);
    return symbol && !is_explained(comparison, symbol) &&
           !snapshot_named(comparison_side(comparison, side), SPACE_SOURCE, entity->name).count;
}

/* Folds the change under that of the entity's enum, typedef or alias macro, where that change
 * covers it. Returns whether the change is now unlisted. */
static bool fold_if_covered(Comparison *comparison, const Change *change, Side side,
                            const Entity *entity) {
    Str whole = NULL;
    if (entity->kind == ENTITY_ENUMERATOR) {
        if (entity->owner && !enum_is_on_both_sides(comparison, side, entity))
            whole = name_of_tag(comparison, side, entity->owner);
    } else if (entity_is_tag(entity)) {
        Str alias = typedef_of_tag(comparison, side, entity->name);
        Str primary = cxx_without_arguments(entity->name);
        if (alias && !exists_opposite(comparison, side, alias, NULL))
            whole = alias;
        else if (primary != entity->name &&
                 !exists_opposite(comparison, side, primary, tag_scope()))
            whole = primary;
        else if (HAS(entity, ANONYMOUS) || (HAS(entity, OPAQUE) && !alias))
            keep_for_history(comparison, change);
    } else if (entity_is_function_or_variable(entity)) {
        const Entity *macro = macro_of_declaration(comparison, side, entity->name);
        if (macro && !symbol_presence(comparison, side, entity) &&
            snapshot_named(comparison_side(comparison, !side), entity->space, macro->name).count)
            whole = macro->name;
    }
    if (whole)
        fold_under_name(comparison, change, (CauseName){.space = entity->space, .name = whole});
    return is_explained(comparison, change);
}

static Circumstances removal_circumstances(const Comparison *comparison, const Entity *old) {
    if (HAS(old, CONCEPT))
        return 0;
    if (!has_symbol(old) || is_device_only(old))
        return entity_is_function_or_variable(old) ? GIVEN(HEADER_ONLY) : 0;
    if (snapshot_export(comparison->new, entity_symbol(old)))
        return GIVEN(OLD_SYMBOL_KEPT);
    if (is_weak_copy(comparison, old))
        return GIVEN(WEAK_COPY);
    return HAS(old, UNEXPORTED) ? GIVEN(NO_SYMBOL) : 0;
}

static Change *record_presence(Comparison *comparison, Side side, const Entity *entity) {
    if (!absence_is_proven(comparison, side, entity))
        return NULL;
    Pair pair = side == SIDE_OLD ? (Pair){.old = entity} : (Pair){.new = entity};
    Change *change = comparison_record(comparison, presence_kind(entity, side), pair);
    const Change *symbol = symbol_presence(comparison, side, entity);
    if (symbol && (symbol->is_public == !HAS(entity, PRIVATE) ||
                   (side == SIDE_OLD && HAS(entity, COMPILED_IN))))
        fold_under(comparison, symbol, change);
    if (fold_if_covered(comparison, change, side, entity) && entity_is_tag(entity)) {
        change->name = entity->name;
        change->owner = NULL;
    }
    if (is_cxx_entity(entity) || entity_is_record(entity))
        relate_presence(comparison, side, entity);
    return change;
}

/* The other side's enumerator with the same value, if its name is missing from `side`; or NULL. */
static const Entity *renamed_enumerator(Comparison *comparison, Side side, const Entity *entity) {
    const Entity *twin =
        entity->kind == ENTITY_ENUMERATOR ? enumerator_twin(comparison, !side, entity) : NULL;
    if (!twin || snapshot_named(comparison_side(comparison, side), twin->space, twin->name).count ||
        name_has_word(twin->name, "reserved unused") ||
        name_has_word(entity->name, "reserved unused"))
        return NULL;
    return enumerator_twin(comparison, side, twin) == entity ? twin : NULL;
}

static void refine_cxx_removal(Comparison *comparison, Change *change, const Entity *old,
                               bool explained) {
    if (change->kind == CHANGE_ENUMERATOR_RENAMED) {
        await_cause(comparison, old->owner);
        /* `Color::red` still compiles after the enum stops being scoped, and nobody writes the
         * name of a `detail` namespace. */
        if ((cxx_parent(old->name) == old->owner || cxx_is_detail(old->name)) &&
            str_equal(cxx_leaf(old->name), cxx_leaf(change->hint.subject)))
            change->circumstances |= GIVEN(STILL_COMPILES);
    } else if (has_fallback(comparison, old)) {
        change->circumstances |= GIVEN(STILL_COMPILES);
        change->hint = (Hint){0};
    }
    /* The class's inline code may link to a private member. */
    if (change_impact(change) & IMPACT_BINARY)
        change->is_public = !HAS(old, PRIVATE) && !is_uncalled(comparison, old);
    take_over_symbols(comparison, (Pair){.old = old}, comparison->diff->changes.count - 1,
                      explained);
}

/* Detects a reserved entry point such as __create_12_4, which is renumbered in each release and
 * called only by a wrapper in the header. */
static bool is_renumbered_entry(const Change *change) {
    return starts_with(change->name, "__") && change->hint.kind == HINT_SIMILAR &&
           name_without_numbers(change->hint.subject) == name_without_numbers(change->name);
}

void record_removal(Comparison *comparison, const Entity *old) {
    const Entity *renamed = renamed_enumerator(comparison, SIDE_OLD, old);
    const Entity *twin =
        old->kind == ENTITY_ENUMERATOR ? enumerator_twin(comparison, SIDE_NEW, old) : NULL;
    bool explained = symbol_is_explained(comparison, old);
    Change *change = record_presence(comparison, SIDE_OLD, old);
    if (!change)
        return;
    change->circumstances |= removal_circumstances(comparison, old);
    change->hint = hint_for_removal(comparison, old);
    if (is_renumbered_entry(change) && (change->circumstances & GIVEN(OLD_SYMBOL_KEPT)))
        change->is_public = false;
    else if (is_renumbered_entry(change) && !(comparison->diff->evidence & EVIDENCE_SYMBOLS))
        change->circumstances |= GIVEN(VERSION_NUMBER); /* only a library can show it gone */
    soften_removal(comparison, change, old);
    const Entity *was = twin ? snapshot_find(comparison->old, old->space, twin->name, NULL) : NULL;
    if (twin && (renamed || (was && was->value == twin->value)))
        change->hint = (Hint){HINT_USE, twin->name};
    if (renamed) {
        change->kind = CHANGE_ENUMERATOR_RENAMED;
        change->after = spell_entity(renamed);
    }
    if (is_cxx_entity(old))
        refine_cxx_removal(comparison, change, old, explained);
}

void record_addition(Comparison *comparison, const Entity *new) {
    const Entity *renamed = renamed_enumerator(comparison, SIDE_NEW, new);
    Change *change = record_presence(comparison, SIDE_NEW, new);
    if (change && renamed)
        fold_under_name(comparison, change,
                        (CauseName){.space = new->space, .name = renamed->name});
}
