/*
 * One cause, one finding. Names are compared in alphabetical order, so a change may be recorded
 * before its cause: both name a subject, and are matched when the space has been compared.
 */
#include "signatures/cxx/demangle.h"
#include "signatures/cxx/substitution.h"
#include "signatures/diff/cxx/passes.h"

void offer_cause(Comparison *comparison, Str subject) {
    const ChangeVec *changes = &comparison->diff->changes;
    size_t *number = map_counter(&comparison->cxx.causes, subject);
    if (!*number || !(change_impact(&changes->items[*number - 1]) & IMPACT_BINARY))
        *number = changes->count;
}

void await_cause(Comparison *comparison, Str subject) {
    if (subject)
        VEC_PUSH(&comparison->cxx.effects, (Effect){comparison->diff->changes.count - 1, subject});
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

static Change *symbol_change_of(const Comparison *comparison, const Entity *entity) {
    return entity && has_symbol(entity)
               ? comparison_symbol_change(comparison, entity_symbol(entity))
               : NULL;
}

bool symbol_is_explained(const Comparison *comparison, const Entity *old) {
    const Change *symbol = symbol_change_of(comparison, old);
    return symbol && symbol->folded;
}

void take_over_symbols(Comparison *comparison, Pair pair, size_t first, bool explained) {
    ChangeVec *changes = &comparison->diff->changes;
    unsigned impact = comparison_impact_since(comparison, first);
    Change *removal = symbol_change_of(comparison, pair.old);
    Change *addition = symbol_change_of(comparison, pair.new);
    if (addition && addition->kind == CHANGE_SYMBOL_ADDED && first < changes->count)
        addition->folded = true;
    if (!(impact & IMPACT_BINARY))
        return;
    if (removal && (!removal->is_public || !HAS(pair.old, PRIVATE)))
        removal->folded = true;
    /* Only headers can tell more than the symbols' common cause does. */
    bool compiles = !(impact & IMPACT_SOURCE);
    for (Change *change = &changes->items[first]; first < changes->count; first++, change++) {
        change->folded |= explained && (compiles || comparison->space == SPACE_DEBUG);
        if (compiles && !change->hint.kind && (change_impact(change) & IMPACT_BINARY))
            change->hint = (Hint){HINT_REBUILD, NULL};
    }
}

static void fold_under(const Comparison *comparison, Change *effect, Str subject) {
    size_t number = map_number(&comparison->cxx.causes, subject);
    Change *cause = number ? &comparison->diff->changes.items[number - 1] : NULL;
    if (!cause || cause == effect || effect->folded || (effect->is_public && !cause->is_public))
        return;
    effect->folded = true;
    /* The cause must not look milder than what it covers. */
    if (effect->is_public && effect->kind != CHANGE_VTABLE_SIZE_CHANGED &&
        (change_impact(effect) & ~change_impact(cause) & IMPACT_BINARY))
        cause->circumstances |= GIVEN(SYMBOLS_GONE);
}

/* A vtable, typeinfo or thunk follows its class, and that class's bases. */
static void fold_under_class(const Comparison *comparison, Side side, Change *change, Str name) {
    const Entity *record = find_class(comparison, side, name);
    record = record ? record : find_class(comparison, side, cxx_parent(name));
    if (!record)
        return;
    fold_under(comparison, change, vtable_subject(record->name));
    AUTO_VEC EntityRefs ancestors = ancestors_of(comparison, side, record);
    FOR_EACH (ancestor, ancestors)
        fold_under(comparison, change, vtable_subject((*ancestor)->name));
}

static void fold_symbol(const Comparison *comparison, Side side, const Entity *symbol) {
    Change *change = comparison_symbol_change(comparison, symbol->name);
    if (!change || change->folded || (side == SIDE_NEW && change->kind != CHANGE_SYMBOL_ADDED))
        return;
    fold_under(comparison, change, lone_class(comparison, side, symbol->target));
    if (is_mangled(symbol->name) && mangled_role(symbol->name) != ROLE_PLAIN)
        fold_under_class(comparison, side, change, symbol->target);
    fold_under(comparison, change, symbol->target);
    bool is_instance = false;
    if (demangle_name(symbol->name, &is_instance) && is_instance)
        fold_under(comparison, change, instances_subject(side, symbol->target));
}

/* A field, result or alias that follows a replaced type needs only the same rebuild. */
static void fold_under_replacement(const Comparison *comparison, const Change *cause) {
    Substitution replacement = {cause->before, cause->after};
    FOR_EACH (change, comparison->diff->changes)
        if (change->space == comparison->space && (change->circumstances & GIVEN(CONVERTS)) &&
            !(change_impact(change) & IMPACT_SOURCE) && change->before && change->after &&
            substitution_applies(replacement, change->before) &&
            !substitution_applies(replacement, change->after))
            change->folded = true;
}

void fold_effects(Comparison *comparison) {
    FOR_EACH (change, comparison->diff->changes)
        if (change->kind == CHANGE_TYPE_REPLACED && change->is_public)
            fold_under_replacement(comparison, change);
    if (!comparison->cxx.causes.count)
        return;
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        FOR_EACH (symbol, comparison_side(comparison, side)->spaces[SPACE_SYMBOL])
            if (symbol->target)
                fold_symbol(comparison, side, symbol);
    FOR_EACH (effect, comparison->cxx.effects)
        fold_under(comparison, &comparison->diff->changes.items[effect->change], effect->subject);
}
