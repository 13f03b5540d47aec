/* Pairs the C and C++ declarations of each name, and dispatches each pair to its comparison. */
#include "signatures/diff/conditions.h"
#include "signatures/diff/cxx/passes.h"

#include <inttypes.h>

/* The entities that share one name in a release. */
typedef struct NameEntities {
    const Entity *tag, *macro, *declaration;
    bool has_overloads; /* C++ functions */
} NameEntities;

static NameEntities entities_by_kind(EntityList entities) {
    NameEntities named = {0};
    FOR_EACH (entity, entities) {
        if (entity_is_tag(entity))
            named.tag = entity;
        else if (entity->kind == ENTITY_MACRO)
            named.macro = entity;
        else if (entity->kind == ENTITY_FUNCTION && entity->overload)
            named.has_overloads = true;
        else if (entity->kind < ENTITY_MACRO)
            named.declaration = entity;
    }
    return named;
}

static bool is_comparable(Pair pair) {
    return !HAS(pair.old, UNREADABLE) && !HAS(pair.new, UNREADABLE);
}

void compare_deprecation(Comparison *comparison, Pair pair) {
    if (HAS(pair.old, DEPRECATED) == HAS(pair.new, DEPRECATED))
        return;
    ChangeKind kind =
        HAS(pair.new, DEPRECATED) ? CHANGE_DEPRECATION_ADDED : CHANGE_DEPRECATION_REMOVED;
    Change *change = comparison_record(comparison, kind, (Pair){pair.old, pair.new, 0});
    if (pair.new->note)
        change->hint = (Hint){HINT_NOTE, pair.new->note};
}

static void compare_enums(Comparison *comparison, Pair pair) {
    if (!HAS(pair.old, SCOPED) && HAS(pair.new, SCOPED)) {
        comparison_record(comparison, CHANGE_ENUM_SCOPED, pair);
        offer_cause(comparison, pair.old->name);
    }
    if (!pair.old->size || !pair.new->size || pair.old->size == pair.new->size)
        return;
    Change *change = comparison_record(comparison, CHANGE_SIZE_CHANGED, pair);
    change->before = str_format("sizeof(%s) == %" PRIu64, change->name, pair.old->size);
    change->after = str_format("sizeof(%s) == %" PRIu64, change->name, pair.new->size);
    comparison_add_detail(comparison, change,
                          detail_of_numbers(DETAIL_SIZE, pair.old->size, pair.new->size));
}

static void compare_tags(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    if (!is_comparable(pair) || HAS(old, FOREIGN) || HAS(new, FOREIGN))
        return;
    if (old->name != new->name && !HAS(old, ANONYMOUS) && !HAS(new, ANONYMOUS) &&
        !respelled_name(comparison, SIDE_OLD, old))
        comparison_record(comparison, CHANGE_TAG_RENAMED, pair);
    compare_declaring_headers(comparison, pair);
    compare_deprecation(comparison, pair);
    if (comparison->space == SPACE_SOURCE || (!HAS(old, OPAQUE) && !HAS(new, OPAQUE)))
        compare_access(comparison, pair, NULL, NULL);
    if (HAS(old, OPAQUE) != HAS(new, OPAQUE)) {
        Side lacking = HAS(old, OPAQUE) ? SIDE_OLD : SIDE_NEW;
        if (comparison->space == SPACE_SOURCE &&
            !absence_is_doubtful(comparison, lacking, HAS(old, OPAQUE) ? new : old)) {
            comparison_record(
                comparison, HAS(new, OPAQUE) ? CHANGE_DEFINITION_HIDDEN : CHANGE_DEFINITION_EXPOSED,
                pair);
            offer_cause(comparison, old->name);
        }
    } else if (old->kind != new->kind) {
        comparison_record(comparison, CHANGE_TYPE_KIND_CHANGED, pair);
    } else if (old->kind == ENTITY_ENUM) {
        compare_enums(comparison, pair);
    } else if (!HAS(old, OPAQUE) && !entity_equal(old, new)) {
        enter_templates(comparison, pair);
        compare_records(comparison, pair);
    }
}

static void compare_tag_name(Comparison *comparison, const Entity *old, const Entity *new) {
    if (old && !new)
        new = snapshot_find(comparison->new, comparison->space,
                            tag_on_other_side(comparison, SIDE_OLD, old->name), tag_scope());
    if (old && new)
        compare_tags(comparison, (Pair){.old = old, .new = new});
    else if (old)
        record_removal(comparison, old);
    else if (new && !tag_on_other_side(comparison, SIDE_NEW, new->name))
        record_addition(comparison, new);
}

/* Programs already built pass the older struct, which the library still has and tells by its
 * version field. */
static bool moves_to_next_version(Comparison *comparison, const Type *old, const Type *new) {
    Pair structs = {.old = type_embedded_tag(comparison, SIDE_OLD, old),
                    .new = type_embedded_tag(comparison, SIDE_NEW, new)};
    if (!structs.old || !structs.new || structs.old->name == structs.new->name ||
        !states_version(structs.old) || !states_version(structs.new))
        return false;
    const Entity *kept =
        snapshot_find(comparison->new, comparison->space, structs.old->name, tag_scope());
    return kept && kept->size == structs.old->size &&
           growth_guard(comparison, structs) == GIVEN(SIZE_GUARDED);
}

static void compare_typedefs(Comparison *comparison, Pair pair) {
    const Type *old = pair.old->type, *new = pair.new->type;
    compare_template_parameters(comparison, pair);
    if (!old || !new || types_equivalent(comparison, old, new))
        return;
    pair.given |= retyping_circumstances(comparison, pair, old, new, ROLE_TYPEDEF);
    pair.given |= moves_to_next_version(comparison, old, new) ? GIVEN(MAYBE_SIZE_GUARDED) : 0;
    bool callback =
        type_callback(comparison, SIDE_OLD, old) && type_callback(comparison, SIDE_NEW, new);
    comparison_record(comparison, callback ? CHANGE_CALLBACK_CHANGED : CHANGE_TYPEDEF_RETARGETED,
                      pair);
    offer_cause(comparison, pair.old->name);
}

static bool is_callable(const Entity *entity) {
    return entity->kind == ENTITY_FUNCTION || HAS(entity, FUNCTION_LIKE);
}

static bool names_something(const Entity *entity) {
    return entity->kind == ENTITY_MACRO && !is_callable(entity) && entity->value &&
           is_identifier(entity->value);
}

void note_rebuild_fixes(Comparison *comparison, const Entity *old) {
    Change *removal = symbol_change_of(comparison, entity_symbol(old));
    if (removal && removal->kind == CHANGE_SYMBOL_REMOVED) {
        removal->circumstances |= GIVEN(STILL_COMPILES);
        removal->hint = (Hint){HINT_REBUILD, NULL};
    }
}

static void compare_unlike(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    if (has_symbol(old) && has_symbol(new) && entity_symbol(old) == entity_symbol(new)) {
        /* If symbols were compared, symbols.c has already reported this. */
        if (!snapshot_named(comparison->new, SPACE_SYMBOL, entity_symbol(new)).count ||
            !(comparison->diff->evidence & EVIDENCE_SYMBOLS))
            comparison_record(comparison, CHANGE_SYMBOL_KIND_CHANGED, pair);
        return;
    }
    bool calls_fit =
        is_callable(old) && is_callable(new) && old->members.count == new->members.count;
    /* An object-like macro may expand to something that still suits the old uses. */
    bool may_fit = (old->kind == ENTITY_MACRO || new->kind == ENTITY_MACRO) && !is_callable(old) &&
                   !is_callable(new);
    /* An object-like macro may also be an alias of a function-like macro. */
    may_fit |=
        (names_something(old) && is_callable(new)) || (names_something(new) && is_callable(old));
    if (calls_fit || may_fit) {
        pair.given |= GIVEN(STILL_COMPILES);
        note_rebuild_fixes(comparison, old);
    }
    comparison_record(comparison, CHANGE_DECLARATION_KIND_CHANGED, pair);
}

static void compare_signatures(Comparison *comparison, Pair pair) {
    const Entity *old = pair.old, *new = pair.new;
    if (old->kind == ENTITY_VARIABLE && new->kind == ENTITY_VARIABLE &&
        (is_cxx_entity(old) || old->value))
        compare_cxx_variables(comparison, pair);
    else if (is_constant(old) && is_constant(new))
        compare_constants(comparison, pair);
    else if (old->kind != new->kind)
        compare_unlike(comparison, pair);
    else if (old->kind == ENTITY_FUNCTION)
        compare_functions(comparison, pair);
    else if (old->kind == ENTITY_VARIABLE)
        compare_variables(comparison,
                          (Pair){old, new, pair.given | linking_circumstances(comparison, pair)});
    else if (old->kind == ENTITY_TYPEDEF)
        compare_typedefs(comparison, pair);
    else if (old->kind == ENTITY_MACRO)
        compare_macros(comparison, pair);
    compare_access(comparison, pair, NULL, NULL);
    compare_deprecation(comparison, pair);
}

static const Entity *resolved(const Snapshot *release, const Entity *entity) {
    if (entity->kind != ENTITY_MACRO || !entity->target || is_constant(entity))
        return entity;
    const Entity *target = snapshot_find(release, entity->space, entity->target, NULL);
    return target ? target : entity;
}

/* Whether users know this declaration by a macro, in both releases. */
static bool goes_by_alias(const Comparison *comparison, Str name) {
    const Entity *old = macro_of_declaration(comparison, SIDE_OLD, name);
    const Entity *new = macro_of_declaration(comparison, SIDE_NEW, name);
    return old && new && old->name == new->name;
}

static Str link_name(const Entity *entity) {
    return entity->kind == ENTITY_MACRO ? entity->name : entity_symbol(entity);
}

/* Compares the declarations behind any alias macros, but reports under the name that users
 * write. */
static void compare_resolved(Comparison *comparison, Pair written) {
    Pair pair = {resolved(comparison->old, written.old), resolved(comparison->new, written.new), 0};
    if (!is_comparable(pair) || !is_comparable(written))
        return;
    ChangeVec *changes = &comparison->diff->changes;
    size_t first = changes->count;
    Str name = written.old->name;
    bool retargeted = link_name(pair.old) != link_name(pair.new) && !is_cxx_entity(written.old);
    enter_templates(comparison, pair);
    if (retargeted && pair.old->kind == ENTITY_TYPEDEF && pair.old != written.old)
        pair.given = GIVEN(OTHER_SYMBOL);
    compare_signatures(comparison, pair);
    if (retargeted && changes->count == first) {
        comparison_record(comparison, CHANGE_NAME_RETARGETED, pair);
        note_rebuild_fixes(comparison, pair.old);
    }
    /* If a macro and its target report the same change, list only the name that users write. */
    bool is_alias = pair.old != written.old;
    Str listed_as = NULL;
    if (!retargeted && is_alias != goes_by_alias(comparison, pair.old->name))
        listed_as =
            is_alias ? pair.old->name : macro_of_declaration(comparison, SIDE_OLD, name)->name;
    for (size_t i = first; i < changes->count; i++) {
        Change *change = &changes->items[i];
        change->name = name;
        if (listed_as)
            fold_under_name(comparison, change,
                            (CauseName){comparison->space, listed_as, .same_kind = true});
        if (!HAS(written.old, CLASS_MEMBER))
            change->is_public = !HAS(written.old, PRIVATE);
        if (retargeted)
            comparison_add_detail(
                comparison, change,
                (Detail){DETAIL_TARGET, NULL, link_name(pair.old), link_name(pair.new)});
    }
    compare_declaring_headers(comparison, written);
}

/* The entity that source gets by writing the name. A macro hides a declaration, except that a
 * function-like macro is taken for a fast path of the function of the same name. */
static const Entity *visible(NameEntities named) {
    bool macro_wins = named.macro && !(named.declaration && HAS(named.macro, FUNCTION_LIKE));
    return macro_wins ? named.macro : named.declaration;
}

static bool is_kind(const Entity *entity, EntityKind kind) {
    return entity && entity->kind == kind;
}

/* Handles a C++ class that became an alias, or the reverse. Returns false for any other case. */
static bool compare_class_with_alias(Comparison *comparison, NameEntities before,
                                     NameEntities after) {
    Pair pair = {before.tag ? before.tag : before.declaration,
                 after.tag ? after.tag : after.declaration, GIVEN(STILL_COMPILES)};
    if (comparison->space != SPACE_SOURCE || !before.tag == !after.tag ||
        !before.declaration == !after.declaration || !pair.old || !pair.new ||
        !is_kind(before.tag ? pair.new : pair.old, ENTITY_TYPEDEF) || !is_cxx_entity(pair.old) ||
        HAS(pair.old, FOREIGN))
        return false;
    comparison_record(comparison, CHANGE_DECLARATION_KIND_CHANGED, pair);
    offer_cause(comparison, pair.old->name);
    return true;
}

static bool stands_for_another_name(const Entity *entity) {
    return entity->kind == ENTITY_MACRO ? entity->target : entity->link_name;
}

void compare_named(Comparison *comparison, EntityList old_entities, EntityList new_entities) {
    NameEntities before = entities_by_kind(old_entities), after = entities_by_kind(new_entities);
    if (compare_class_with_alias(comparison, before, after))
        return;
    compare_tag_name(comparison, before.tag, after.tag);
    const Entity *old = visible(before), *new = visible(after);
    if (before.has_overloads || after.has_overloads) {
        /* An unpaired function with C linkage is treated as another overload. */
        Pair plain = {.old = !new &&is_kind(old, ENTITY_FUNCTION) ? old : NULL,
                      .new = !old &&is_kind(new, ENTITY_FUNCTION) ? new : NULL};
        compare_overloads(comparison, old_entities, new_entities, plain);
        if (plain.old || plain.new)
            return;
    }
    if (old && new) {
        if (!entity_equal(old, new) || (stands_for_another_name(old) && !is_cxx_entity(old)))
            compare_resolved(comparison, (Pair){.old = old, .new = new});
    } else if (old) {
        record_removal(comparison, old);
    } else if (new) {
        record_addition(comparison, new);
    }
}

static void compare_however_spelled(Comparison *comparison, EntityList old, EntityList new) {
    Str respelled = !new.count ? respelled_name(comparison, SIDE_OLD, old.items) : NULL;
    if (respelled)
        new = snapshot_named(comparison->new, comparison->space, respelled);
    if (old.count || !respelled_name(comparison, SIDE_NEW, new.items))
        compare_named(comparison, old, new);
}

void compare_declarations(Comparison *comparison) {
    comparison_walk(comparison, comparison->space, compare_however_spelled);
}
