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

ShelvedRelease shelve_snapshot(const Snapshot *snapshot, PythonView *python) {
    return (ShelvedRelease){&snapshot->release, python, named_in_snapshot, NULL, snapshot};
}
