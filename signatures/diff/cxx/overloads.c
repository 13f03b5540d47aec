/* Pairs the old and new overloads of a name, and finds stand-ins for removed declarations. */
#include "signatures/diff/cxx/passes.h"

#include <string.h>

/* Bounds the quadratic search. Beyond this, unpaired overloads are reported as removed and
 * added. */
enum { MOST_LEFTOVERS = 48 };

struct FreeOperators {
    Map by_operand; /* operand_key -> the new operators with that class as first operand */
};

/* The overloads that are still unpaired, by side. */
typedef struct Overloads {
    Comparison *comparison;
    EntityRefs left[2];
} Overloads;

/* Returns a key that is equal for matching overloads; NULL if the function has none. */
typedef Str (*Key)(const Comparison *, Side, const Entity *);

static void link_overloads(Overloads *overloads, const Entity **old, const Entity **new) {
    if (!entity_equal(*old, *new))
        compare_cxx_functions(overloads->comparison, (Pair){.old = *old, .new = *new});
    *old = *new = NULL;
}

static void drop_paired(Overloads *overloads) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        EntityRefs *left = &overloads->left[side];
        size_t kept = 0;
        FOR_EACH (function, *left)
            if (*function)
                left->items[kept++] = *function;
        left->count = kept;
    }
}

static void pair_by(Overloads *overloads, Key key_of) {
    if (!overloads->left[SIDE_OLD].count || !overloads->left[SIDE_NEW].count)
        return;
    AUTO(map_free) Map slots = {0};
    FOR_EACH (new, overloads->left[SIDE_NEW]) {
        Str key = key_of(overloads->comparison, SIDE_NEW, *new);
        if (key)
            map_put(&slots, key, (const void *)new);
    }
    FOR_EACH (old, overloads->left[SIDE_OLD]) {
        const Entity **new =
            (const Entity **)map_get(&slots, key_of(overloads->comparison, SIDE_OLD, *old));
        if (new &&*new)
            link_overloads(overloads, old, new);
    }
    drop_paired(overloads);
}

static Str scope_key(const Comparison *comparison, Side side, const Entity *function) {
    (void)comparison, (void)side;
    return function->overload;
}

static Str symbol_key(const Comparison *comparison, Side side, const Entity *function) {
    (void)comparison, (void)side;
    return function->link_name;
}

static Str types_key(const Comparison *comparison, Side side, const Entity *function) {
    (void)side;
    return expand_in_new(comparison, SIDE_NEW, cxx_overload_scope(function));
}

/* A constructor, destructor or assignment that the compiler declares if the class does not. */
static bool is_special_member(const Entity *function) {
    if (function->kind != ENTITY_FUNCTION || !HAS(function, CLASS_MEMBER) ||
        HAS(function, TEMPLATE))
        return false;
    const char *leaf = cxx_leaf(function->name);
    MemberList parameters = members_of_kind(function, MEMBER_PARAMETER);
    if (*leaf == '~' || !(cxx_is_constructor(function) || str_equal(leaf, "operator=")))
        return *leaf == '~';
    const Type *type = parameters.count == 1 ? parameters.items->type : NULL;
    Str source = type && type_is_indirect(type) && type->kind != TYPE_POINTER
                     ? type_unqualified(type->inner)->name
                     : NULL;
    return source && str_equal(cxx_leaf(cxx_without_arguments(source)),
                               cxx_leaf(cxx_without_arguments(cxx_parent(function->name))));
}

/* DWARF omits some functions, so pair only those whose symbols were really removed and added. */
static bool may_be_related(const Comparison *comparison, const Entity *old, const Entity *new) {
    if (comparison->space == SPACE_DEBUG && (!symbol_change_of(comparison, entity_symbol(old)) ||
                                             !symbol_change_of(comparison, entity_symbol(new))))
        return false;
    return !HAS(old, DELETED) && !HAS(new, DELETED) &&
           is_special_member(old) == is_special_member(new);
}

/* 0 if the functions cannot be paired, 1 if they share only their name, and more if more alike. */
static unsigned similarity(const Comparison *comparison, const Entity *old, const Entity *new) {
    if (!may_be_related(comparison, old, new))
        return 0;
    MemberList before = members_of_kind(old, MEMBER_PARAMETER);
    MemberList after = members_of_kind(new, MEMBER_PARAMETER);
    unsigned shared = 0;
    for (size_t i = 0; i < before.count; i++) {
        const Member *parameter = &before.items[i];
        shared +=
            i < after.count && types_equivalent(comparison, parameter->type, after.items[i].type)
                ? 4
                : 0;
        shared += parameter->name && entity_member(new, MEMBER_PARAMETER, parameter->name) ? 2 : 0;
    }
    shared += before.count == after.count ? 2 : 0;
    int alike = (HAS(old, CONST_THIS) == HAS(new, CONST_THIS)) +
                (HAS(old, TEMPLATE) == HAS(new, TEMPLATE)) + (old->type == new->type);
    return shared ? 1 + 4 * shared + (unsigned)alike : 1;
}

typedef struct Match {
    unsigned similarity;
    const Entity **old, **new;
} Match;

static int best_first(const void *left_slot, const void *right_slot) {
    const Match *left = left_slot, *right = right_slot;
    int order = ORDER_OF(right->similarity, left->similarity);
    order = order ? order : ORDER_OF(left->old, right->old);
    return order ? order : ORDER_OF(left->new, right->new);
}

static void pair_similar(Overloads *overloads) {
    EntityRefs before = overloads->left[SIDE_OLD], after = overloads->left[SIDE_NEW];
    if (before.count * after.count > (size_t)MOST_LEFTOVERS * MOST_LEFTOVERS)
        return;
    unsigned least = before.count == 1 && after.count == 1 ? 1 : 2;
    AUTO_VEC VEC(Match) matches = {0};
    FOR_EACH (old, before)
        FOR_EACH (new, after) {
            enter_templates(overloads->comparison, (Pair){.old = *old, .new = *new});
            VEC_PUSH(&matches, (Match){similarity(overloads->comparison, *old, *new), old, new});
        }
    VEC_SORT(&matches, best_first);
    FOR_EACH (match, matches)
        if (match->similarity >= least && *match->old && *match->new)
            link_overloads(overloads, match->old, match->new);
    drop_paired(overloads);
}

static EntityRefs overloads_among(EntityList entities, const Entity *plain) {
    EntityRefs functions = {0};
    FOR_EACH (entity, entities)
        if (entity == plain || (entity->kind == ENTITY_FUNCTION && entity->overload))
            VEC_PUSH(&functions, entity);
    return functions;
}

/* A newly deleted special member removes the implicit one that users had. */
static void record_new_overload(Comparison *comparison, const Entity *new) {
    const Entity *record = class_of_member(comparison, SIDE_OLD, new);
    if (!HAS(new, DELETED))
        record_addition(comparison, new);
    else if (is_special_member(new) && record && !HAS(record, OPAQUE) &&
             !strstr(cxx_overload_scope(new), "&&)"))
        comparison_record(comparison, CHANGE_FUNCTION_DELETED,
                          (Pair){.new = new, .given = GIVEN(HEADER_ONLY)})
            ->is_public = !HAS(record, PRIVATE);
}

void compare_overloads(Comparison *comparison, EntityList old, EntityList new, Pair plain) {
    Overloads overloads = {comparison,
                           {overloads_among(old, plain.old), overloads_among(new, plain.new)}};
    pair_by(&overloads, scope_key);
    pair_by(&overloads, symbol_key);
    pair_by(&overloads, types_key);
    pair_similar(&overloads);
    enter_templates(comparison, (Pair){0});
    FOR_EACH (function, overloads.left[SIDE_OLD])
        if (!HAS(*function, DELETED))
            record_removal(comparison, *function);
    FOR_EACH (function, overloads.left[SIDE_NEW])
        record_new_overload(comparison, *function);
    find_ambiguous_call(comparison, old, new);
    VEC_FREE(&overloads.left[SIDE_OLD]);
    VEC_FREE(&overloads.left[SIDE_NEW]);
}

/* Whether uses of `old` compile against `candidates`. A call that several accept is ambiguous. */
static bool answers(const Comparison *comparison, const Entity *old, EntityList candidates) {
    size_t takers = 0, templates = 0;
    FOR_EACH (new, candidates) {
        if (old->kind != ENTITY_FUNCTION || new->kind == ENTITY_TYPEDEF)
            return new->name != old->name || old->kind == ENTITY_FUNCTION;
        /* A typedef has a NULL scope and sorts first, so stopping here misses none. */
        if (candidates.count > MOST_LEFTOVERS)
            break;
        if (takes_calls(comparison, old, new, 0))
            ++*(HAS(new, TEMPLATE) ? &templates : &takers);
    }
    return takers ? takers == 1 : templates > 0;
}

static Str operand_key(Str operator_name, Str class_name) {
    return str_format("%s\n%s", operator_name, class_name);
}

static void index_operands(Comparison *comparison, Str operator_name) {
    EntityList overloads = snapshot_named(comparison->new, comparison->space, operator_name);
    FOR_EACH (new, overloads) {
        MemberList parameters = members_of_kind(new, MEMBER_PARAMETER);
        if (!parameters.count || !parameters.items->type)
            continue;
        const char *rest = parameters.items->type->notation;
        for (Str name; (name = next_mention(&rest));) {
            Str key = operand_key(operator_name, name);
            EntityChain link = {new, map_get(&comparison->free_operators->by_operand, key)};
            map_put(&comparison->free_operators->by_operand, key,
                    arena_copy(&comparison->scratch, &link, sizeof link));
        }
    }
}

/* `a == b` finds an operator outside the class as well as one inside. */
static bool became_free_operator(Comparison *comparison, const Entity *old, Str owner) {
    if (!starts_with(cxx_leaf(old->name), "operator"))
        return false;
    Str name = cxx_join(cxx_parent(owner), cxx_leaf(old->name));
    if (map_add(&comparison->free_operators->by_operand, name))
        index_operands(comparison, name);
    const EntityChain *it =
        map_get(&comparison->free_operators->by_operand, operand_key(name, owner));
    for (; it; it = it->next)
        if (takes_calls(comparison, old, it->entity, 1))
            return true;
    return false;
}

/* Whether the member's class goes by another name behind its alias, and has the member there. */
static bool follows_its_class(const Comparison *comparison, const Entity *old) {
    Str parent = HAS(old, CLASS_MEMBER) ? cxx_parent(old->name) : NULL;
    Str renamed = parent ? tag_on_other_side(comparison, SIDE_OLD, parent) : NULL;
    if (!renamed || renamed == parent)
        return false;
    const char *leaf = cxx_is_constructor(old) ? cxx_leaf(renamed) : cxx_leaf(old->name);
    EntityList namesakes = snapshot_named(comparison->new, old->space, cxx_join(renamed, leaf));
    FOR_EACH (new, namesakes)
        if (new->overload == old->overload && !HAS(new, DELETED) && !HAS(new, ACCESS_PRIVATE))
            return true;
    return answers(comparison, old, namesakes);
}

bool has_fallback(Comparison *comparison, const Entity *old) {
    if (comparison->space != SPACE_SOURCE)
        return false;
    const Entity *record = class_of_member(comparison, SIDE_NEW, old);
    EntityList namesakes = snapshot_named(comparison->new, old->space, old->name);
    if (answers(comparison, old, namesakes) || follows_its_class(comparison, old))
        return true;
    if (!record || HAS(record, OPAQUE))
        return false;
    if (is_special_member(old) || cxx_is_constructor(old))
        return is_special_member(old) ||
               (!namesakes.count && !members_of_kind(old, MEMBER_PARAMETER).count);
    AUTO_VEC EntityRefs ancestors = ancestors_of(comparison, SIDE_NEW, record);
    /* The nearest class that has the name hides those beyond it. */
    for (size_t i = 0; i < ancestors.count && !namesakes.count; i++) {
        namesakes = snapshot_named(comparison->new, comparison->space,
                                   cxx_join(ancestors.items[i]->name, cxx_leaf(old->name)));
        if (answers(comparison, old, namesakes))
            return true;
    }
    return old->kind == ENTITY_FUNCTION && became_free_operator(comparison, old, record->name);
}

void overloads_open(Comparison *comparison) {
    comparison->free_operators = memory_zeroed(1, sizeof *comparison->free_operators);
}

void overloads_close(Comparison *comparison) {
    map_free(&comparison->free_operators->by_operand);
    memory_release(&comparison->free_operators);
}
