#include "signatures/shelf.h"

const Entity *shelved_first(const ShelvedRelease *shelved, Space space, Str name) {
    AUTO_VEC EntityRefs found = {0};
    shelved_named(shelved, space, name, &found);
    return found.count ? found.items[0] : NULL;
}

static void named_in_snapshot(const ShelvedRelease *shelved, Space space, Str name,
                              EntityRefs *found) {
    EntityList named = snapshot_named(shelved->handle, space, name);
    FOR_EACH (entity, named)
        if (!HAS(entity, FOREIGN))
            VEC_PUSH(found, entity);
}

static void symbols_in_snapshot(const ShelvedRelease *shelved, Str name, StrVec *symbols) {
    const Snapshot *snapshot = shelved->handle;
    FOR_EACH (symbol, snapshot->spaces[SPACE_SYMBOL])
        if (symbol->target == name)
            VEC_PUSH(symbols, symbol->name);
}

ShelvedRelease shelve_snapshot(const Snapshot *snapshot, PythonView *python) {
    return (ShelvedRelease){&snapshot->release, python, named_in_snapshot, NULL, snapshot,
                            symbols_in_snapshot};
}
