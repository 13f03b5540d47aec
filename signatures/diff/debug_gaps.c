/* Tells where missing debug info matters, and finds the libraries in which only some units have
 * lost it. */
#include "signatures/diff/binaries.h"
#include "signatures/diff/passes.h"

/* A wheel's bundled libraries have no public export, and a Python module has just its entry point,
 * whose type is fixed. */
bool debug_info_matters(Comparison *comparison, Side side, Str library) {
    if (!(comparison_side(comparison, side)->release.evidence & EVIDENCE_SYMBOLS))
        return true;
    const EntityChain *it = library_contents(comparison, side, SPACE_SYMBOL, library);
    for (; it; it = it->next)
        if (!HAS(it->entity, PRIVATE) && !starts_with(it->entity->name, "PyInit_"))
            return true;
    return false;
}

/* The export of `side` that continues one which the other side describes; NULL if it is gone or
 * private. Whether debug info describes a weak or indirect one depends on the compiler. */
static const Entity *export_in(const Comparison *comparison, Side side, const Entity *described) {
    if (!has_symbol(described) || !described->owner ||
        flags_overlap(described->flags, FLAGS(FLAG_PRIVATE, FLAG_WEAK, FLAG_OLD_VERSION)))
        return NULL;
    const Entity *library = side == SIDE_NEW ? library_successor(comparison, described->owner)
                                             : library_predecessor(comparison, described->owner);
    EntityList symbols =
        snapshot_named(comparison_side(comparison, side), SPACE_SYMBOL, entity_symbol(described));
    FOR_EACH (symbol, symbols)
        if (library && symbol->owner == library->name &&
            !flags_overlap(symbol->flags, FLAGS(FLAG_PRIVATE, FLAG_WEAK, FLAG_UNIQUE, FLAG_INDIRECT,
                                                FLAG_OLD_VERSION)))
            return symbol;
    return NULL;
}

void note_partial_debug_info(const Comparison *comparison, Side side) {
    const unsigned needed = EVIDENCE_SYMBOLS | EVIDENCE_DWARF;
    if ((comparison->diff->evidence & needed) != needed)
        return;
    const Snapshot *here = comparison_side(comparison, side);
    AUTO(map_free) Map described = {0};
    AUTO(map_free) Map libraries = {0};
    FOR_EACH (entity, here->spaces[SPACE_DEBUG]) {
        if (has_symbol(entity) && entity->owner) {
            map_add(&described, entity_symbol(entity));
            map_add(&libraries, entity->owner);
        }
    }
    AUTO(map_free) Map counts = {0};
    AUTO_VEC EntityRefs examples = {0}; /* one for each library */
    FOR_EACH (entity, comparison_side(comparison, !side)->spaces[SPACE_DEBUG]) {
        const Entity *symbol = export_in(comparison, side, entity);
        if (!symbol || map_has(&described, symbol->name))
            continue;
        /* A library of the same name with no debug info at all has a gap already. */
        bool has_gap = symbol->owner == entity->owner && !map_has(&libraries, symbol->owner);
        if (!has_gap && !(*map_counter(&counts, symbol->owner))++)
            VEC_PUSH(&examples, symbol);
    }
    FOR_EACH (example, examples) {
        size_t others = map_number(&counts, (*example)->owner) - 1;
        Str reason = str_format("its debug info leaves out %s%s, whose types were not compared; "
                                "build every unit with -g",
                                symbol_source_name(*example),
                                others ? str_format(" and %zu more", others) : "");
        VEC_PUSH(&comparison->diff->gaps,
                 (DiffGap){side,
                           {EVIDENCE_DWARF, (*example)->owner, reason},
                           .is_unread = side == SIDE_NEW ||
                                        !(comparison->diff->evidence & EVIDENCE_HEADERS)});
    }
}
