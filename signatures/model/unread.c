#include "signatures/model/unread.h"

#include <inttypes.h>
#include <string.h>

void snapshot_add_unread(Snapshot *snapshot, Unread part, uint64_t hash) {
    AUTO_VEC MemberVec names = {0};
    FOR_EACH (name, part.names)
        VEC_PUSH(&names, (Member){.kind = MEMBER_UNPARSED_NAME, .name = *name});
    FOR_EACH (name, part.macros)
        VEC_PUSH(&names, (Member){.kind = MEMBER_MACRO, .name = *name});
    snapshot_add(snapshot,
                 &(Entity){.space = SPACE_UNREAD,
                           .kind = ENTITY_PART,
                           .name = part.file,
                           .scope = str_format("%016" PRIx64, hash),
                           .value = str_intern(evidence_names[__builtin_ctz(part.evidence)]),
                           .note = part.reason,
                           .file = part.line ? part.file : NULL,
                           .line = part.line,
                           .members = {names.items, names.count}});
}

Unread unread_of(const Entity *entity) {
    return (Unread){entity_evidence(entity), entity->name, entity->line, .reason = entity->note};
}

bool unread_is_dependency(const Entity *entity) {
    return entity->scope && !entity->scope[strspn(entity->scope, "0")];
}
