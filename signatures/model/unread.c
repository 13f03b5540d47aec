#include "signatures/model/unread.h"

#include <inttypes.h>

void snapshot_add_unread(Snapshot *snapshot, Unread part, uint64_t hash) {
    snapshot_add(snapshot,
                 &(Entity){.space = SPACE_UNREAD,
                           .kind = ENTITY_PART,
                           .name = part.file,
                           .scope = str_format("%016" PRIx64, hash),
                           .value = str_intern(evidence_names[__builtin_ctz(part.evidence)]),
                           .note = part.reason,
                           .file = part.line ? part.file : NULL,
                           .line = part.line});
}

Unread unread_of(const Entity *entity) {
    return (Unread){entity_evidence(entity), entity->name, entity->line, entity->note};
}
