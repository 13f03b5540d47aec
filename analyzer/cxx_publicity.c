#include "analyzer/cxx_publicity.h"

#include "signatures/cxx/names.h"

static Str leaf_of(Str name) {
    return str_intern(cxx_leaf(name));
}

static void learn_inline_namespaces(CxxOffers *offers, Str declared, Str spelled) {
    for (; spelled && spelled != declared; spelled = cxx_parent(spelled)) {
        if (declared && leaf_of(declared) == leaf_of(spelled))
            declared = cxx_parent(declared);
        else
            map_add(&offers->inline_namespaces, spelled);
    }
}

CxxOffers cxx_offers_of(const Snapshot *snapshot) {
    CxxOffers offers = {.snapshot = snapshot};
    FOR_EACH (header, snapshot->spaces[SPACE_HEADER])
        FOR_EACH (member, header->members)
            if (member->kind == MEMBER_DOUBT)
                map_add(&offers.doubts, member->name);
    FOR_EACH (entity, snapshot->spaces[SPACE_SOURCE]) {
        EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entity->target);
        Str spelled = symbols.count ? symbols.items->target : NULL;
        if (spelled && spelled != entity->name && leaf_of(spelled) == leaf_of(entity->name))
            learn_inline_namespaces(&offers, cxx_without_arguments(entity->name), spelled);
    }
    return offers;
}

void cxx_offers_free(CxxOffers *offers) {
    map_free(&offers->doubts);
    map_free(&offers->inline_namespaces);
}

bool offers_its_symbol(const Entity *declaration) {
    return !HAS(declaration, PRIVATE) || cxx_is_detail(declaration->name);
}

static Str as_declared(const CxxOffers *offers, Str name) {
    Str parent = offers->inline_namespaces.count ? cxx_parent(name) : NULL;
    Str scope = parent ? as_declared(offers, parent) : NULL;
    if (map_has(&offers->inline_namespaces, name))
        return scope;
    return scope == parent ? name : cxx_join(scope, cxx_leaf(name));
}

static const Entity *class_named(const CxxOffers *offers, Str name) {
    return snapshot_find(offers->snapshot, SPACE_SOURCE, name, tag_scope());
}

/* Whether the member may lack a declaration: compilers add some, and so do specialisations. */
static bool is_implied_by(const Entity *holder, Str member) {
    const char *leaf = cxx_leaf(member);
    return *leaf == '~' || str_equal(leaf, "operator=") ||
           str_equal(leaf, cxx_leaf(holder->name)) || HAS(holder, TEMPLATE) ||
           HAS(holder, UNREADABLE);
}

static Offer offer_of(const Entity *declaration, const Entity *symbol) {
    if (HAS(declaration, FOREIGN) || HAS(declaration, OPAQUE) || declaration->kind == ENTITY_MACRO)
        return OFFER_NONE;
    bool is_class = entity_is_tag(declaration);
    if (is_class ? HAS(declaration, PRIVATE) : !offers_its_symbol(declaration))
        return OFFER_PRIVATE;
    if (!HAS(symbol, INLINE))
        return is_class ? OFFER_NAME : OFFER_SYMBOL;
    return (is_class && !HAS(declaration, TEMPLATE)) ? OFFER_NAME : OFFER_COPY;
}

Offer cxx_symbol_offer(const CxxOffers *offers, const Entity *symbol) {
    Str name = as_declared(offers, symbol->target);
    if (!name)
        return OFFER_NONE;
    Offer best = OFFER_NONE;
    EntityList declarations = snapshot_named(offers->snapshot, SPACE_SOURCE, name);
    FOR_EACH (declaration, declarations) {
        Offer offer = offer_of(declaration, symbol);
        best = offer > best ? offer : best;
    }
    const Entity *holder = best ? NULL : class_named(offers, cxx_parent(name));
    if (holder && is_implied_by(holder, name))
        best = offer_of(holder, symbol);
    if (!best && offers->doubts.count &&
        (map_has(&offers->doubts, name) || map_has(&offers->doubts, leaf_of(name))))
        return OFFER_NAME;
    return best;
}
