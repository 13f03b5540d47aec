/*
 * Finds the causes of C++ changes, such as the removed class behind a removed method. Names are
 * compared in alphabetical order, so a change may be recorded before its cause: both name a
 * subject, and are matched when the space has been compared.
 */
#include "signatures/diff/cxx/passes.h"
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/cxx/substitution.h"

/* A change that is folded if another one explains its subject. */
typedef struct PendingEffect {
    size_t change;
    Str subject;
} PendingEffect;

struct CxxCauses {
    Map by_subject; /* a subject -> 1 + the index of the change that explains it */
    VEC(PendingEffect) effects;
};

void offer_cause(Comparison *comparison, Str subject) {
    const ChangeVec *changes = &comparison->diff->changes;
    size_t *number = map_counter(&comparison->cxx_causes->by_subject, subject);
    if (!*number || !(change_impact(&changes->items[*number - 1]) & IMPACT_BINARY))
        *number = changes->count;
}

void await_cause(Comparison *comparison, Str subject) {
    if (subject)
        VEC_PUSH(&comparison->cxx_causes->effects,
                 (PendingEffect){comparison->diff->changes.count - 1, subject});
}

Str vtable_subject(Str class_name) {
    return str_format("vtable of %s", class_name);
}

static Str instances_subject(Side side, Str template_name) {
    return str_format("%s instances of %s", side == SIDE_OLD ? "old" : "new", template_name);
}

static bool is_defined(const Entity *record) {
    return record && !HAS(record, OPAQUE);
}

/* The outermost class, from `name` outwards, that only `side` defines. */
static Str lone_class(const Comparison *comparison, Side side, Str name) {
    Str found = NULL;
    for (; name; name = cxx_parent(name)) {
        const Entity *record = find_class(comparison, side, name);
        if (is_defined(record) && !is_defined(find_class(comparison, !side, name)))
            found = record->name;
    }
    return found;
}

void relate_presence(Comparison *comparison, Side side, const Entity *entity) {
    if (entity_is_tag(entity))
        offer_cause(comparison, entity->name);
    else if (!has_symbol(entity))
        offer_cause(comparison, instances_subject(side, entity->name));
    await_cause(comparison, lone_class(comparison, side, cxx_parent(entity->name)));
    if (HAS(entity, VIRTUAL))
        await_cause(comparison, entity->name);
    if (!HAS(entity, HIDDEN_FRIEND) && !starts_with(cxx_leaf(entity->name), "operator"))
        return;
    FOR_EACH (parameter, entity->members) {
        const Type *type = parameter->type;
        while (type && type->inner)
            type = type->inner;
        if (type && !HAS(entity, CLASS_MEMBER))
            await_cause(comparison, lone_class(comparison, side, type->name));
    }
}

static Change *change_of_its_symbol(const Comparison *comparison, const Entity *entity) {
    return entity && has_symbol(entity) ? symbol_change_of(comparison, entity_symbol(entity))
                                        : NULL;
}

bool symbol_is_explained(const Comparison *comparison, const Entity *old) {
    const Change *symbol = change_of_its_symbol(comparison, old);
    return symbol && is_explained(comparison, symbol);
}

void take_over_symbols(Comparison *comparison, Pair pair, size_t first, bool explained) {
    ChangeVec *changes = &comparison->diff->changes;
    unsigned impact = comparison_impact_since(comparison, first);
    Change *removal = change_of_its_symbol(comparison, pair.old);
    Change *addition = change_of_its_symbol(comparison, pair.new);
    if (addition && addition->kind == CHANGE_SYMBOL_ADDED && first < changes->count)
        fold_under(comparison, addition, &changes->items[first]);
    if (!(impact & IMPACT_BINARY))
        return;
    size_t breaking = first;
    while (!(change_impact(&changes->items[breaking]) & IMPACT_BINARY))
        breaking++;
    if (removal && (!removal->is_public || !HAS(pair.old, PRIVATE) || HAS(pair.old, COMPILED_IN)))
        fold_under(comparison, removal, &changes->items[breaking]);
    /* Prefer the symbols' common cause, unless the headers show a source break. */
    bool compiles = !(impact & IMPACT_SOURCE);
    for (Change *change = &changes->items[first]; first < changes->count; first++, change++) {
        if (explained && removal && (compiles || comparison->space == SPACE_DEBUG))
            fold_under(comparison, change, removal);
        if (compiles && !change->hint.kind && (change_impact(change) & IMPACT_BINARY))
            change->hint = (Hint){HINT_REBUILD, NULL};
    }
}

static void explain_by(Comparison *comparison, Change *effect, Str subject) {
    size_t number = map_number(&comparison->cxx_causes->by_subject, subject);
    Change *cause = number ? &comparison->diff->changes.items[number - 1] : NULL;
    if (!cause || cause == effect || is_explained(comparison, effect) ||
        (effect->is_public && !cause->is_public))
        return;
    fold_under(comparison, effect, cause);
    /* The cause must not look milder than what it covers. */
    if (effect->is_public && effect->kind != CHANGE_VTABLE_SIZE_CHANGED &&
        (change_impact(effect) & ~change_impact(cause) & IMPACT_BINARY))
        cause->circumstances |= GIVEN(SYMBOLS_GONE);
}

/* Folds a vtable, typeinfo or thunk under a vtable change of its class or of an ancestor. */
static void fold_under_class(Comparison *comparison, Side side, Change *change, Str name) {
    const Entity *record = find_class(comparison, side, name);
    record = record ? record : find_class(comparison, side, cxx_parent(name));
    if (!record)
        return;
    explain_by(comparison, change, vtable_subject(record->name));
    AUTO_VEC EntityRefs ancestors = ancestors_of(comparison, side, record);
    FOR_EACH (ancestor, ancestors)
        explain_by(comparison, change, vtable_subject((*ancestor)->name));
}

static void fold_symbol(Comparison *comparison, Side side, const Entity *symbol) {
    Change *change = symbol_change_of(comparison, symbol->name);
    if (!change || is_explained(comparison, change) ||
        (side == SIDE_NEW && change->kind != CHANGE_SYMBOL_ADDED))
        return;
    explain_by(comparison, change, lone_class(comparison, side, symbol->qualified_name));
    if (is_mangled(symbol->name) && mangled_role(symbol->name) != ROLE_PLAIN)
        fold_under_class(comparison, side, change, symbol->qualified_name);
    explain_by(comparison, change, symbol->qualified_name);
    bool is_instance = false;
    if (demangle_name(symbol->name, &is_instance) && is_instance)
        explain_by(comparison, change, instances_subject(side, symbol->qualified_name));
}

/* Folds the fields, results and aliases that merely use a replaced type under that replacement. */
static void fold_under_replacement(Comparison *comparison, const Change *cause) {
    Substitution replacement = {cause->before, cause->after};
    FOR_EACH (change, comparison->diff->changes)
        if (change->space == comparison->space && (change->circumstances & GIVEN(CONVERTS)) &&
            !(change_impact(change) & IMPACT_SOURCE) && change->before && change->after &&
            substitution_applies(replacement, change->before) &&
            !substitution_applies(replacement, change->after))
            fold_under(comparison, change, cause);
}

void match_cxx_causes(Comparison *comparison) {
    FOR_EACH (change, comparison->diff->changes)
        if (change->kind == CHANGE_TYPE_REPLACED && change->is_public)
            fold_under_replacement(comparison, change);
    if (!comparison->cxx_causes->by_subject.count)
        return;
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        FOR_EACH (symbol, comparison_side(comparison, side)->spaces[SPACE_SYMBOL])
            if (symbol->qualified_name)
                fold_symbol(comparison, side, symbol);
    FOR_EACH (effect, comparison->cxx_causes->effects)
        explain_by(comparison, &comparison->diff->changes.items[effect->change], effect->subject);
}

void cxx_causes_open(Comparison *comparison) {
    comparison->cxx_causes = memory_zeroed(1, sizeof *comparison->cxx_causes);
}

void cxx_causes_close(Comparison *comparison) {
    map_free(&comparison->cxx_causes->by_subject);
    VEC_FREE(&comparison->cxx_causes->effects);
    memory_release(&comparison->cxx_causes);
}
