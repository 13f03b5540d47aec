#include "analyzer/public_api.h"

#include "analyzer/cxx_public_api.h"
#include "analyzer/libraries/companions.h"
#include "analyzer/libraries/modules.h"
#include "analyzer/libraries/privacy.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/library_form.h"
#include "signatures/model/private_libraries.h"

typedef struct PublicApi {
    Snapshot *snapshot;
    Map described;      /* libraries that export something that the headers declare */
    Map reached;        /* DWARF entities reachable from exports, other than through a handle */
    Map handled;        /* structs reached through an opaque handle */
    Map handle_targets; /* structs that a pointer typedef turns into a handle */
} PublicApi;

static void match_declarations(PublicApi *api, Map *declared) {
    Snapshot *snapshot = api->snapshot;
    FOR_EACH (entity, snapshot->entities) {
        if (entity->space != SPACE_SOURCE || !entity_is_function_or_variable(entity))
            continue;
        EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entity_symbol(entity));
        FOR_EACH (symbol, symbols)
            map_add(&api->described, symbol->owner);
        if (symbols.count)
            *map_counter(declared, entity_symbol(entity)) |= offers_its_symbol(entity);
        if (!HAS(entity, INLINE) && (snapshot->release.evidence & EVIDENCE_SYMBOLS) &&
            !snapshot_export(snapshot, entity_symbol(entity)))
            flags_set(&entity->flags, FLAG_UNEXPORTED);
    }
}

static Exposure offer_for(const Entity *symbol, const CxxExposures *exposures, const Map *declared,
                          const Map *mentioned) {
    if (map_has(declared, symbol->name))
        return map_number(declared, symbol->name) ? EXPOSURE_SYMBOL : EXPOSURE_NONE;
    if (map_has(mentioned, symbol->name))
        return EXPOSURE_SYMBOL;
    return symbol->qualified_name ? cxx_symbol_exposure(exposures, symbol) : EXPOSURE_NONE;
}

/* Undeclared exports become private only in libraries that the headers describe. The package's
 * other shared libraries keep theirs public. An archive cannot hide its internals, so any headers
 * count as describing it. */
static void decide_symbols(PublicApi *api, const Map *mentioned) {
    AUTO(map_free) Map declared = {0};
    match_declarations(api, &declared);
    AUTO(cxx_exposures_free) CxxExposures exposures = cxx_exposures_of(api->snapshot, mentioned);
    FOR_EACH (symbol, api->snapshot->entities) {
        bool is_described =
            map_has(&api->described, symbol->owner) ||
            (HAS(symbol, ARCHIVE) && api->snapshot->release.evidence & EVIDENCE_HEADERS);
        if (symbol->space != SPACE_SYMBOL || !(is_described || HAS(symbol, INLINE)))
            continue;
        Exposure exposure = offer_for(symbol, &exposures, &declared, mentioned);
        if (exposure == EXPOSURE_SYMBOL)
            symbol->flags = flags_without(symbol->flags, FLAGS(FLAG_INLINE, FLAG_PRIVATE));
        else if (exposure == EXPOSURE_COPY || (exposure == EXPOSURE_PRIVATE && is_described))
            flags_set(&symbol->flags, FLAG_PRIVATE);
        else if (exposure == EXPOSURE_NONE && is_described)
            flags_add(&symbol->flags, FLAGS(FLAG_UNDECLARED, FLAG_PRIVATE));
    }
}

/* A typedef in one file for a struct that another defines: the shape of an opaque handle. */
static bool looks_like_handle(const Entity *alias, const Entity *record) {
    return alias && !HAS(alias, CLASS_MEMBER) && record && entity_is_record(record) &&
           !HAS(record, OPAQUE) && !HAS(record, FOREIGN) && alias->file != record->file;
}

/* Marks the types reachable from `type`. `alias` is the typedef that led here, and `indirect` says
 * whether the path went through a pointer. */
static void reach(PublicApi *api, const Type *type, const Entity *alias, bool indirect) {
    if (!type)
        return;
    FOR_EACH (parameter, type->parameters)
        reach(api, *parameter, NULL, false);
    if (type->inner) {
        bool called = type->kind == TYPE_FUNCTION;
        reach(api, type->inner, called ? NULL : alias,
              !called && (indirect || type_is_indirect(type)));
        return;
    }
    const Entity *entity = snapshot_find_type(api->snapshot, SPACE_DEBUG, type);
    if (!entity ||
        (indirect && entity_is_tag(entity) && cxx_is_detail(entity->name) && !HAS(entity, FOREIGN)))
        return;
    if (entity->kind == ENTITY_TYPEDEF) {
        /* Visit a typedef once by value and once by pointer. This also ends cycles in bad DWARF. */
        size_t *ways = map_counter(&api->reached, entity), way = 1U << indirect;
        bool is_new = !(*ways & way);
        *ways |= way;
        if (is_new)
            reach(api, entity->type, entity, indirect);
    } else if (indirect &&
               (looks_like_handle(alias, entity) || map_has(&api->handle_targets, entity))) {
        map_add(&api->handled, entity);
    } else if (map_add(&api->reached, entity)) {
        FOR_EACH (member, entity->members)
            reach(api, member->type, NULL, false);
    }
}

static void reach_class(PublicApi *api, const Entity *member) {
    Str name = cxx_parent(member->name);
    if (name) /* a union is found by the same key */
        reach(api, type_named(TYPE_STRUCT, name), NULL, false);
}

static bool is_declared_in_full(const Snapshot *snapshot, const Entity *entity) {
    const Entity *declared = snapshot_find(snapshot, SPACE_SOURCE, entity->name, entity->scope);
    if (!declared) /* a template instance is as public as its template */
        declared = snapshot_find(snapshot, SPACE_SOURCE, cxx_without_arguments(entity->name),
                                 entity->scope);
    return declared && !HAS(declared, OPAQUE) && !HAS(declared, PRIVATE);
}

static bool has_public_symbol(const Snapshot *snapshot, const Entity *entity) {
    const Entity *symbol = snapshot_export(snapshot, entity_symbol(entity));
    return !symbol || !HAS(symbol, PRIVATE);
}

/* Weak copies of inline code are flagged private but are not internal: programs compile the same
 * code, and so use its types. */
static bool is_internal(const Snapshot *snapshot, const Entity *entity) {
    EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entity_symbol(entity));
    FOR_EACH (symbol, symbols)
        if (!HAS(symbol, ARCHIVE) && !HAS(symbol, UNDECLARED) &&
            (!HAS(symbol, PRIVATE) || HAS(symbol, INLINE)))
            return false;
    return snapshot_export(snapshot, entity_symbol(entity)) != NULL;
}

static const Entity *class_of(const Snapshot *snapshot, const Entity *member) {
    return HAS(member, CLASS_MEMBER)
               ? snapshot_find(snapshot, SPACE_DEBUG, cxx_parent(member->name), tag_scope())
               : NULL;
}

static bool is_exposed(const PublicApi *api, const Entity *entity) {
    return !cxx_is_detail(entity->name) || map_has(&api->reached, class_of(api->snapshot, entity));
}

/* Iterates to a fixed point: a method reaches its class, and a reached `detail` class exposes its
 * methods. */
static void reach_from_exports(PublicApi *api) {
    Snapshot *snapshot = api->snapshot;
    for (size_t known = SIZE_MAX; known != api->reached.count;) {
        known = api->reached.count;
        FOR_EACH (entity, snapshot->spaces[SPACE_DEBUG]) {
            if (!entity_is_function_or_variable(entity) || map_has(&api->reached, entity) ||
                !is_exposed(api, entity) || is_internal(snapshot, entity))
                continue;
            map_add(&api->reached, entity);
            if (HAS(entity, CLASS_MEMBER))
                reach_class(api, entity);
            reach(api, entity->type, NULL, false);
            FOR_EACH (member, entity->members)
                reach(api, member->type, NULL, false);
        }
    }
}

/* Marks DWARF entities as private or behind a handle, by how the exports reach them. */
static void find_handles(PublicApi *api) {
    Snapshot *snapshot = api->snapshot;
    FOR_EACH (alias, snapshot->spaces[SPACE_DEBUG]) {
        bool points = alias->kind == ENTITY_TYPEDEF && alias->type && type_is_indirect(alias->type);
        const Entity *target =
            points ? snapshot_find_type(snapshot, SPACE_DEBUG, alias->type->inner) : NULL;
        if (looks_like_handle(alias, target))
            map_add(&api->handle_targets, target);
    }
    reach_from_exports(api);
    FOR_EACH (entity, snapshot->entities) {
        if (entity->space != SPACE_DEBUG || HAS(entity, FOREIGN))
            continue;
        if (entity_is_function_or_variable(entity) && !has_public_symbol(snapshot, entity))
            flags_set(&entity->flags, FLAG_PRIVATE);
        const Entity *type = snapshot_enum_or_self(snapshot, entity);
        if (type && !map_has(&api->reached, type))
            flags_set(&entity->flags,
                      map_has(&api->handled, type) ? FLAG_BEHIND_HANDLE : FLAG_PRIVATE);
    }
}

static bool headers_describe_all_debug_info(const PublicApi *api) {
    FOR_EACH (entity, api->snapshot->spaces[SPACE_DEBUG])
        if (entity_is_function_or_variable(entity) && !map_has(&api->described, entity->owner))
            return false;
    return true;
}

static void apply_headers_to_debug_info(PublicApi *api) {
    Snapshot *snapshot = api->snapshot;
    bool headers_say_all = headers_describe_all_debug_info(api);
    FOR_EACH (entity, snapshot->entities) {
        if (entity->space != SPACE_DEBUG || HAS(entity, FOREIGN) ||
            (HAS(entity, PRIVATE) && !entity_is_function_or_variable(entity)))
            continue;
        bool hidden = entity_is_function_or_variable(entity)
                          ? !has_public_symbol(snapshot, entity)
                          : !is_declared_in_full(snapshot, entity) &&
                                (headers_say_all || snapshot_find(snapshot, SPACE_SOURCE,
                                                                  entity->name, entity->scope));
        if (hidden)
            flags_add(&entity->flags, FLAGS(FLAG_UNDECLARED, FLAG_PRIVATE));
    }
}

void public_api_mark(Snapshot *snapshot, const Inventory *inventory, const Map *mentioned) {
    PublicApi api = {.snapshot = snapshot};
    decide_symbols(&api, mentioned);
    modules_mark_private(snapshot, inventory, &api.described);
    version_nodes_mark_private(snapshot, &api.described);
    archives_mark_private(snapshot);
    find_handles(&api);
    if (snapshot->release.evidence & EVIDENCE_HEADERS)
        apply_headers_to_debug_info(&api);
    AUTO(map_free) Map private_libraries = {0};
    libraries_find_bundled(snapshot, &api.described, &private_libraries);
    companions_find(snapshot, inventory, mentioned, &private_libraries);
    if (private_libraries.count)
        snapshot_set_private_libraries(snapshot, &private_libraries);
    map_free(&api.described);
    map_free(&api.reached);
    map_free(&api.handled);
    map_free(&api.handle_targets);
}
