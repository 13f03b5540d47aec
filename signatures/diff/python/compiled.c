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
static bool has_name(const Snapshot *snapshot, Str path, bool counts_stub) {
    EntityList parents = python_parent(path)
                             ? snapshot_named(snapshot, SPACE_PYTHON, python_parent(path))
                             : (EntityList){0};
    Str leaf = str_intern(python_leaf(path));
    FOR_EACH (parent, parents)
        if (entity_member(parent, MEMBER_FIELD, leaf) ||
            entity_member(parent, MEMBER_IMPORT, leaf) ||
            (counts_stub && entity_member(parent, MEMBER_STUB_ONLY, leaf)))
            return true;
    return first_named(snapshot, path) != NULL;
}

static bool is_in_compiled_module(const Snapshot *snapshot, Str path) {
    const Entity *module = NULL;
    for (; path && !module; path = python_parent(path))
        module = snapshot_find(snapshot, SPACE_PYTHON, path, module_scope());
    return is_compiled(module);
}

/* Where a compiled module defines what a path names, through at most one alias; NULL if none does.
 */
static Str compiled_path(const Snapshot *snapshot, Str path) {
    if (is_in_compiled_module(snapshot, path) || is_compiled(first_named(snapshot, path)))
        return path;
    for (Str head = path; head; head = python_parent(head)) {
        const Entity *alias = first_named(snapshot, head);
        if (alias)
            return alias->kind == ENTITY_ALIAS && is_in_compiled_module(snapshot, alias->target)
                       ? str_format("%s%s", alias->target, path + str_length(head))
                       : NULL;
    }
    return NULL;
}

/* Whether the binary or its stub still has the name, or what holds it cannot tell. */
static bool survives(const Snapshot *snapshot, Str path) {
    if (has_name(snapshot, path, true))
        return true;
    const Entity *parent = first_named(snapshot, python_parent(path));
    if (parent)
        return parent->kind != ENTITY_CLASS && parent->kind != ENTITY_MODULE;
    return python_parent(path) && survives(snapshot, python_parent(path));
}

static bool is_like_stub(const Entity *entity) {
    return entity && HAS(entity, LIKE_STUB);
}

static void add_described(const Snapshot *snapshot, const Entity *described, Snapshot *copy) {
    bool is_alias = described->kind == ENTITY_ALIAS && described->target;
    Str path = compiled_path(snapshot, described->name);
    bool is_of_stub = path == described->name ? !is_like_stub(first_named(snapshot, path))
                                              : path && described->origin == ORIGIN_STUB;
    bool imports_what_only_stub_has =
        is_alias && is_in_compiled_module(snapshot, described->target) &&
        !has_name(snapshot, described->target, false) && survives(snapshot, described->target);
    if (!imports_what_only_stub_has && !(is_of_stub && survives(snapshot, path)))
        return;
    AUTO_VEC MemberVec members = {0};
    FOR_EACH (member, described->members)
        if (member->kind != MEMBER_FIELD ||
            survives(snapshot, python_join(path ? path : described->name, member->name)))
            VEC_PUSH(&members, *member);
    Entity entity = *described;
    entity.members = (MemberList){members.items, members.count};
    snapshot_add(copy, &entity);
}

static bool is_about_binary(Evidence evidence, Str file) {
    return evidence == EVIDENCE_PYTHON && file && ends_with(file, ".so");
}

static bool is_comparable(const Snapshot *snapshot, const Entity *entity, const Snapshot *other) {
    if (entity->space == SPACE_UNREAD)
        return !is_about_binary(entity_evidence(entity), entity->name) ||
               snapshot_named(other, SPACE_UNREAD, entity->name).count;
    if (entity->space != SPACE_PYTHON)
        return true;
    if (is_compiled(entity) || is_in_compiled_module(snapshot, entity->name))
        return is_like_stub(entity) && has_name(other, entity->name, false);
    bool leads_there =
        entity->kind == ENTITY_ALIAS && is_in_compiled_module(snapshot, entity->target);
    const Entity *twin = first_named(other, entity->name);
    return !leads_there || (twin ? twin->origin != ORIGIN_STUB || twin->kind == ENTITY_ALIAS
                                 : has_name(other, entity->name, false));
}

/* Stubs are often wrong, so of a compiled module the copy has the other's own entities, less those
 * that are gone. Only a function that agrees with its stub is compared in full. */
const Snapshot *compiled_as_described(const Snapshot *snapshot, const Snapshot *other,
                                      Snapshot *copy) {
    if (flag_was_collected(FLAG_LIKE_STUB, other->release.extractor) ||
        !flag_was_collected(FLAG_LIKE_STUB, snapshot->release.extractor))
        return snapshot;
    FOR_EACH (entity, snapshot->entities)
        if (is_comparable(snapshot, entity, other))
            snapshot_add(copy, entity);
    FOR_EACH (entity, other->spaces[SPACE_PYTHON])
        add_described(snapshot, entity, copy);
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
