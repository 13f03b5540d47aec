#include "analyzer/cxx_public_api.h"

#include "signatures/model/cxx/names.h"

static Str leaf_of(Str name) {
    return str_intern(cxx_leaf(name));
}

static void learn_inline_namespaces(CxxExposures *exposures, Str declared, Str spelled) {
    for (; spelled && spelled != declared; spelled = cxx_parent(spelled)) {
        if (declared && leaf_of(declared) == leaf_of(spelled))
            declared = cxx_parent(declared);
        else
            map_add(&exposures->inline_namespaces, spelled);
    }
}

CxxExposures cxx_exposures_of(const Snapshot *snapshot, const Map *mentioned) {
    CxxExposures exposures = {.snapshot = snapshot, .mentioned = mentioned};
    FOR_EACH (header, snapshot->spaces[SPACE_HEADER])
        FOR_EACH (member, header->members)
            if (member->kind == MEMBER_UNPARSED_NAME)
                map_add(&exposures.unparsed_names, member->name);
    FOR_EACH (entity, snapshot->spaces[SPACE_SOURCE]) {
        EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entity->link_name);
        Str spelled = symbols.count ? symbols.items->qualified_name : NULL;
        if (spelled && spelled != entity->name && leaf_of(spelled) == leaf_of(entity->name))
            learn_inline_namespaces(&exposures, cxx_without_arguments(entity->name), spelled);
    }
    return exposures;
}

void cxx_exposures_free(CxxExposures *exposures) {
    map_free(&exposures->unparsed_names);
    map_free(&exposures->inline_namespaces);
}

bool offers_its_symbol(const Entity *declaration) {
    return !HAS(declaration, UNCALLED) &&
           (!HAS(declaration, PRIVATE) || cxx_is_detail(declaration->name));
}

static Str as_declared(const CxxExposures *exposures, Str name) {
    Str parent = exposures->inline_namespaces.count ? cxx_parent(name) : NULL;
    Str scope = parent ? as_declared(exposures, parent) : NULL;
    if (map_has(&exposures->inline_namespaces, name))
        return scope;
    return scope == parent ? name : cxx_join(scope, cxx_leaf(name));
}

static const Entity *class_named(const CxxExposures *exposures, Str name) {
    return snapshot_find(exposures->snapshot, SPACE_SOURCE, name, tag_scope());
}

/* Whether `member` can exist without a declaration in `holder`: compilers generate special members,
 * and template specialisations add others. */
static bool is_implied_by(const Entity *holder, Str member) {
    const char *leaf = cxx_leaf(member);
    return *leaf == '~' || str_equal(leaf, "operator=") ||
           str_equal(leaf, cxx_leaf(holder->name)) || HAS(holder, TEMPLATE) ||
           HAS(holder, UNREADABLE);
}

static Exposure exposure_of(const Entity *declaration, const Entity *symbol) {
    if (HAS(declaration, FOREIGN) || HAS(declaration, OPAQUE) || declaration->kind == ENTITY_MACRO)
        return EXPOSURE_NONE;
    bool is_class = entity_is_tag(declaration);
    if (is_class ? HAS(declaration, PRIVATE) : !offers_its_symbol(declaration))
        return EXPOSURE_PRIVATE;
    if (!HAS(symbol, INLINE))
        return is_class ? EXPOSURE_NAME : EXPOSURE_SYMBOL;
    return (is_class && !HAS(declaration, TEMPLATE)) ? EXPOSURE_NAME : EXPOSURE_COPY;
}

/* A common word such as `Load` beside an error says nothing of a class that no header defines. */
static bool may_be_unparsed(const CxxExposures *exposures, Str name) {
    const Map *unparsed = &exposures->unparsed_names;
    if (map_has(unparsed, name) || !map_has(unparsed, leaf_of(name)))
        return map_has(unparsed, name);
    Str parent = cxx_parent(name);
    for (Str scope = name; scope; scope = cxx_parent(scope)) {
        const Entity *holder = class_named(exposures, scope);
        if (holder && HAS(holder, OPAQUE) && !map_has(exposures->mentioned, scope))
            return false;
    }
    return !parent || map_has(unparsed, leaf_of(parent)) || class_named(exposures, parent) ||
           snapshot_named(exposures->snapshot, SPACE_USING, parent).count;
}

Exposure cxx_symbol_exposure(const CxxExposures *exposures, const Entity *symbol) {
    Str name = as_declared(exposures, symbol->qualified_name);
    if (!name)
        return EXPOSURE_NONE;
    Exposure best = EXPOSURE_NONE;
    EntityList declarations = snapshot_named(exposures->snapshot, SPACE_SOURCE, name);
    FOR_EACH (declaration, declarations) {
        Exposure exposure = exposure_of(declaration, symbol);
        best = exposure > best ? exposure : best;
    }
    const Entity *holder = best ? NULL : class_named(exposures, cxx_parent(name));
    if (holder && is_implied_by(holder, name))
        best = exposure_of(holder, symbol);
    if (!best && exposures->unparsed_names.count && may_be_unparsed(exposures, name))
        return EXPOSURE_NAME;
    return best;
}
