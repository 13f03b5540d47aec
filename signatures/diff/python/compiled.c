#include "signatures/diff/python/compiled.h"

#include "signatures/model/downgrade.h"
#include "signatures/model/python/path.h"
#include "support/path.h"

static bool is_compiled(const Entity *entity) {
    return entity && entity->space == SPACE_PYTHON &&
           (entity->origin == ORIGIN_BINARY ||
            (entity->file && word_in(path_extension(entity->file), ".pyx .pxd .pxi")));
}

static const Entity *first_named(const Snapshot *snapshot, Str name) {
    return name ? snapshot_named(snapshot, SPACE_PYTHON, name).items : NULL;
}

/* As an entity, or as a member of its class or module. */
static bool has_name(const Snapshot *snapshot, Str path) {
    const Entity *parent = first_named(snapshot, python_parent(path));
    Str leaf = str_intern(python_leaf(path));
    return first_named(snapshot, path) || (parent && (entity_member(parent, MEMBER_FIELD, leaf) ||
                                                      entity_member(parent, MEMBER_IMPORT, leaf)));
}

static void list_members(const Entity *scope, const Snapshot *other, Snapshot *copy,
                         MemberVec *members) {
    const Entity *twin = first_named(other, scope->name);
    MemberList bases = twin ? members_of_kind(twin, MEMBER_BASE) : (MemberList){0};
    FOR_EACH (base, bases)
        VEC_PUSH(members, *base);
    FOR_EACH (member, scope->members) {
        Str path = python_join(scope->name, member->name);
        if (member->kind == MEMBER_BASE || !has_name(other, path))
            continue;
        if (member->kind != MEMBER_STUB_ONLY)
            VEC_PUSH(members, *member);
        else if (scope->kind == ENTITY_CLASS)
            VEC_PUSH(members, (Member){.kind = MEMBER_FIELD, .name = member->name});
        else
            snapshot_add(copy, &(Entity){.space = SPACE_PYTHON,
                                         .kind = ENTITY_VARIABLE,
                                         .name = path,
                                         .file = scope->file});
    }
}

static void add_compiled(const Entity *original, const Snapshot *other, Snapshot *copy) {
    AUTO_VEC MemberVec members = {0};
    Entity entity = *original;
    if (entity.kind == ENTITY_CLASS || entity.kind == ENTITY_MODULE) {
        list_members(original, other, copy, &members);
        entity.members = (MemberList){members.items, members.count};
    }
    flags_set_if(&entity.flags, FLAG_OPAQUE,
                 entity.kind == ENTITY_FUNCTION && !HAS(original, LIKE_STUB));
    snapshot_add(copy, &entity);
}

static bool is_about_binary(Evidence evidence, Str file) {
    return evidence == EVIDENCE_PYTHON && file && ends_with(file, ".so");
}

/* A name that the other lacks may have been there all along, so it is left out. One that only the
 * stub has is put back. Parameters are compared only where the stub had them right. */
const Snapshot *compiled_as_described(const Snapshot *snapshot, const Snapshot *other,
                                      Snapshot *copy) {
    if (flag_was_collected(FLAG_LIKE_STUB, other->release.extractor) ||
        !flag_was_collected(FLAG_LIKE_STUB, snapshot->release.extractor))
        return snapshot;
    FOR_EACH (entity, snapshot->entities) {
        bool leads_there = entity->space == SPACE_PYTHON && entity->kind == ENTITY_ALIAS &&
                           is_compiled(first_named(snapshot, entity->target));
        if (((is_compiled(entity) || leads_there) && !has_name(other, entity->name)) ||
            (entity->space == SPACE_UNREAD &&
             is_about_binary(entity_evidence(entity), entity->name) &&
             !snapshot_named(other, SPACE_UNREAD, entity->name).count))
            continue;
        if (is_compiled(entity))
            add_compiled(entity, other, copy);
        else
            snapshot_add(copy, entity);
    }
    FOR_EACH (gap, snapshot->gaps)
        if (!is_about_binary(gap->evidence, gap->subject))
            VEC_PUSH(&copy->gaps, *gap);
    copy->release = snapshot->release;
    snapshot_finish(copy);
    return copy;
}

static Str binary_hash_of(const Snapshot *release, const Entity *entity) {
    for (Str path = entity->origin == ORIGIN_STUB ? python_parent(entity->name) : NULL; path;
         path = python_parent(path)) {
        const Entity *module = snapshot_find(release, SPACE_PYTHON, path, module_scope());
        if (module && module->origin != ORIGIN_STUB)
            return module->binary_hash;
    }
    return NULL;
}

bool describe_same_binary(const Snapshot *old_release, const Entity *old,
                          const Snapshot *new_release, const Entity *new) {
    Str hash = binary_hash_of(old_release, old);
    return hash && hash == binary_hash_of(new_release, new);
}
