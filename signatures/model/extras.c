#include "signatures/model/extras.h"

Str extras_marker(void) {
    return str_intern("(extras)");
}

/* The header, library or module that the entity is, or is in. */
static Str container_of(const Entity *entity) {
    if (entity->space == SPACE_HEADER || entity->space == SPACE_LIBRARY)
        return entity->name;
    return entity_evidence(entity) & (EVIDENCE_SYMBOLS | EVIDENCE_DWARF) && entity->owner
               ? entity->owner
               : entity->file;
}

void extras_mark(Snapshot *snapshot, const Map *files) {
    FOR_EACH (entity, snapshot->entities)
        flags_set_if(&entity->flags, FLAG_EXTRA, map_has(files, container_of(entity)));
    snapshot_add(snapshot,
                 &(Entity){.space = SPACE_EXTRAS, .kind = ENTITY_PART, .name = extras_marker()});
    snapshot_finish(snapshot);
}

/* An extra may repeat or complete a declaration that the main package has as well. */
static bool is_left_out(const Entity *entity, const Snapshot *other) {
    return entity && HAS(entity, EXTRA) &&
           !snapshot_find(other, entity->space, entity->name, entity->scope);
}

const Snapshot *extras_leave_out(const Snapshot *snapshot, const Snapshot *other, Snapshot *copy) {
    if (!snapshot->spaces[SPACE_EXTRAS].count || other->spaces[SPACE_EXTRAS].count)
        return snapshot;
    AUTO_VEC MemberVec members = {0};
    FOR_EACH (original, snapshot->entities) {
        if (original->space == SPACE_EXTRAS || is_left_out(original, other))
            continue;
        members.count = 0;
        FOR_EACH (member, original->members)
            if (member->kind != MEMBER_INCLUDE ||
                !is_left_out(snapshot_find(snapshot, SPACE_HEADER, member->name, NULL), other))
                VEC_PUSH(&members, *member);
        Entity entity = *original;
        entity.members = (MemberList){members.items, members.count};
        snapshot_add(copy, &entity);
    }
    FOR_EACH (gap, snapshot->gaps)
        if (!gap->subject ||
            !is_left_out(snapshot_find(snapshot, SPACE_HEADER, gap->subject, NULL), other))
            VEC_PUSH(&copy->gaps, *gap);
    snapshot_add_gap(copy, 1U << __builtin_ctz(snapshot->release.evidence | EVIDENCE_PYTHON), NULL,
                     str_intern("only it was joined with its preset's extra packages, so they were "
                                "not compared; 'sigtrail track' joins them to the other"));
    copy->release = snapshot->release;
    snapshot_finish(copy);
    return copy;
}
