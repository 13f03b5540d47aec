#include "analyzer/publicity.h"

#include "analyzer/cxx_publicity.h"
#include "analyzer/libraries/privacy.h"
#include "signatures/cxx/names.h"

typedef struct Publicity {
    Snapshot *snapshot;
    Map described;      /* libraries that export something that the headers declare */
    Map reached;        /* types in DWARF that callers can look into */
    Map handled;        /* structs that callers reach by a handle */
    Map handle_targets; /* structs that some pointer typedef makes a handle of */
} Publicity;

static bool is_linked(const Entity *entity) {
    return entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_VARIABLE;
}

static void match_declarations(Publicity *publicity, Map *declared) {
    Snapshot *snapshot = publicity->snapshot;
    FOR_EACH (entity, snapshot->entities) {
        if (entity->space != SPACE_SOURCE || !is_linked(entity))
            continue;
        EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entity_symbol(entity));
        FOR_EACH (symbol, symbols)
            map_add(&publicity->described, symbol->owner);
        if (symbols.count)
            *map_counter(declared, entity_symbol(entity)) |= offers_its_symbol(entity);
        else if (!HAS(entity, INLINE) && (snapshot->release.evidence & EVIDENCE_SYMBOLS))
            entity->flags |= FLAG(UNEXPORTED);
    }
}

static Offer offer_for(const Entity *symbol, const CxxOffers *offers, const Map *declared,
                       const Map *mentioned) {
    if (map_has(declared, symbol->name))
        return map_number(declared, symbol->name) ? OFFER_SYMBOL : OFFER_NONE;
    if (map_has(mentioned, symbol->name))
        return OFFER_SYMBOL;
    return symbol->target ? cxx_symbol_offer(offers, symbol) : OFFER_NONE;
}

/* Headers decide only for a library that they describe: others in the package keep all exports. */
static void decide_symbols(Publicity *publicity, const Map *mentioned) {
    AUTO(map_free) Map declared = {0};
    match_declarations(publicity, &declared);
    AUTO(cxx_offers_free) CxxOffers offers = cxx_offers_of(publicity->snapshot);
    FOR_EACH (symbol, publicity->snapshot->entities) {
        bool is_described = map_has(&publicity->described, symbol->owner);
        if (symbol->space != SPACE_SYMBOL || !(is_described || HAS(symbol, INLINE)))
            continue;
        Offer offer = offer_for(symbol, &offers, &declared, mentioned);
        if (offer == OFFER_SYMBOL)
            symbol->flags &= ~(FLAG(INLINE) | FLAG(PRIVATE));
        else if (offer == OFFER_COPY || (offer == OFFER_PRIVATE && is_described))
            symbol->flags |= FLAG(PRIVATE);
        else if (offer == OFFER_NONE && is_described)
            symbol->flags |= FLAG(UNDECLARED) | FLAG(PRIVATE);
    }
}

/* A typedef in one file for a struct that another defines: the shape of an opaque handle. */
static bool looks_like_handle(const Entity *alias, const Entity *record) {
    return alias && !HAS(alias, CLASS_MEMBER) && record && entity_is_record(record) &&
           !HAS(record, OPAQUE) && !HAS(record, FOREIGN) && alias->file != record->file;
}

/* `alias` is the typedef that led here, and `indirect` whether a pointer did. */
static void reach(Publicity *publicity, const Type *type, const Entity *alias, bool indirect) {
    if (!type)
        return;
    FOR_EACH (parameter, type->parameters)
        reach(publicity, *parameter, NULL, false);
    if (type->inner) {
        bool called = type->kind == TYPE_FUNCTION;
        reach(publicity, type->inner, called ? NULL : alias,
              !called && (indirect || type_is_indirect(type)));
        return;
    }
    const Entity *entity = snapshot_find_type(publicity->snapshot, SPACE_DEBUG, type);
    if (!entity ||
        (indirect && entity_is_tag(entity) && cxx_is_detail(entity->name) && !HAS(entity, FOREIGN)))
        return;
    if (entity->kind == ENTITY_TYPEDEF) {
        /* Once by value and once by pointer, which also ends a loop of damaged typedefs. */
        size_t *ways = map_counter(&publicity->reached, entity), way = 1U << indirect;
        bool is_new = !(*ways & way);
        *ways |= way;
        if (is_new)
            reach(publicity, entity->type, entity, indirect);
    } else if (indirect &&
               (looks_like_handle(alias, entity) || map_has(&publicity->handle_targets, entity))) {
        map_add(&publicity->handled, entity);
    } else if (map_add(&publicity->reached, entity)) {
        FOR_EACH (member, entity->members)
            reach(publicity, member->type, NULL, false);
    }
}

static void reach_class(Publicity *publicity, const Entity *member) {
    Str name = cxx_parent(member->name);
    if (name) /* a union is found by the same key */
        reach(publicity, type_named(TYPE_STRUCT, name), NULL, false);
}

static bool is_declared_in_full(const Snapshot *snapshot, const Entity *entity) {
    const Entity *declared = snapshot_find(snapshot, SPACE_SOURCE, entity->name, entity->scope);
    if (!declared) /* an instance follows its template */
        declared = snapshot_find(snapshot, SPACE_SOURCE, cxx_without_arguments(entity->name),
                                 entity->scope);
    return declared && !HAS(declared, OPAQUE) && !HAS(declared, PRIVATE);
}

static bool has_public_symbol(const Snapshot *snapshot, const Entity *entity) {
    EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entity_symbol(entity));
    return !symbols.count || !HAS(symbols.items, PRIVATE);
}

/* A weak copy is private too, but programs compile the same code and so use its types. */
static bool is_internal(const Snapshot *snapshot, const Entity *entity) {
    EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entity_symbol(entity));
    FOR_EACH (symbol, symbols)
        if (!HAS(symbol, UNDECLARED) && (!HAS(symbol, PRIVATE) || HAS(symbol, INLINE)))
            return false;
    return symbols.count > 0;
}

static const Entity *class_of(const Snapshot *snapshot, const Entity *member) {
    return HAS(member, CLASS_MEMBER)
               ? snapshot_find(snapshot, SPACE_DEBUG, cxx_parent(member->name), tag_scope())
               : NULL;
}

static bool is_exposed(const Publicity *publicity, const Entity *entity) {
    return !cxx_is_detail(entity->name) ||
           map_has(&publicity->reached, class_of(publicity->snapshot, entity));
}

/* A method reaches its class, and a `detail` class that is reached exposes its methods. */
static void reach_from_exports(Publicity *publicity) {
    Snapshot *snapshot = publicity->snapshot;
    for (size_t known = SIZE_MAX; known != publicity->reached.count;) {
        known = publicity->reached.count;
        FOR_EACH (entity, snapshot->spaces[SPACE_DEBUG]) {
            if (!is_linked(entity) || map_has(&publicity->reached, entity) ||
                !is_exposed(publicity, entity) || is_internal(snapshot, entity))
                continue;
            map_add(&publicity->reached, entity);
            if (HAS(entity, CLASS_MEMBER))
                reach_class(publicity, entity);
            reach(publicity, entity->type, NULL, false);
            FOR_EACH (member, entity->members)
                reach(publicity, member->type, NULL, false);
        }
    }
}

/* What DWARF alone suggests. */
static void find_handles(Publicity *publicity) {
    Snapshot *snapshot = publicity->snapshot;
    FOR_EACH (alias, snapshot->spaces[SPACE_DEBUG]) {
        bool points = alias->kind == ENTITY_TYPEDEF && alias->type && type_is_indirect(alias->type);
        const Entity *target =
            points ? snapshot_find_type(snapshot, SPACE_DEBUG, alias->type->inner) : NULL;
        if (looks_like_handle(alias, target))
            map_add(&publicity->handle_targets, target);
    }
    reach_from_exports(publicity);
    FOR_EACH (entity, snapshot->entities) {
        if (entity->space != SPACE_DEBUG || HAS(entity, FOREIGN))
            continue;
        if (is_linked(entity) && !has_public_symbol(snapshot, entity))
            entity->flags |= FLAG(PRIVATE);
        const Entity *type = entity->kind != ENTITY_ENUMERATOR
                                 ? entity
                                 : snapshot_find(snapshot, SPACE_DEBUG, entity->owner, tag_scope());
        if (type && !map_has(&publicity->reached, type))
            entity->flags |=
                map_has(&publicity->handled, type) ? FLAG(BEHIND_HANDLE) : FLAG(PRIVATE);
    }
}

static bool headers_describe_all_debug_info(const Publicity *publicity) {
    FOR_EACH (entity, publicity->snapshot->spaces[SPACE_DEBUG])
        if (is_linked(entity) && !map_has(&publicity->described, entity->owner))
            return false;
    return true;
}

static void apply_headers_to_debug_info(Publicity *publicity) {
    Snapshot *snapshot = publicity->snapshot;
    bool headers_say_all = headers_describe_all_debug_info(publicity);
    FOR_EACH (entity, snapshot->entities) {
        if (entity->space != SPACE_DEBUG || HAS(entity, FOREIGN) ||
            (HAS(entity, PRIVATE) && !is_linked(entity)))
            continue;
        bool hidden = is_linked(entity)
                          ? !has_public_symbol(snapshot, entity)
                          : !is_declared_in_full(snapshot, entity) &&
                                (headers_say_all || snapshot_find(snapshot, SPACE_SOURCE,
                                                                  entity->name, entity->scope));
        if (hidden)
            entity->flags |= FLAG(UNDECLARED) | FLAG(PRIVATE);
    }
}

void publicity_decide(Snapshot *snapshot, const Map *mentioned) {
    Publicity publicity = {.snapshot = snapshot};
    decide_symbols(&publicity, mentioned);
    libraries_mark_private(snapshot, &publicity.described);
    find_handles(&publicity);
    if (snapshot->release.evidence & EVIDENCE_HEADERS)
        apply_headers_to_debug_info(&publicity);
    map_free(&publicity.described);
    map_free(&publicity.reached);
    map_free(&publicity.handled);
    map_free(&publicity.handle_targets);
}
