/* Lets `diff old.py new.py` compare two modules whose files or folders have different names. */
#include "signatures/diff/python/context.h"

#include <string.h>

static const Entity *lone_module(const Snapshot *release) {
    const Entity *found = NULL;
    FOR_EACH (module, release->spaces[SPACE_PYTHON]) {
        if (module->kind != ENTITY_MODULE || strchr(module->name, '.'))
            continue;
        if (found || !HAS(module, LONE))
            return NULL;
        found = module;
    }
    return found;
}

static void rebase_path(Str *path, Str from, Str to) {
    if (*path && starts_with(*path, from) && strchr(".", (*path)[str_length(from)]))
        *path = str_format("%s%s", to, *path + str_length(from));
}

bool rebase_lone_module(const Snapshot *old, const Snapshot *new, Snapshot *rebased) {
    const Entity *from = lone_module(old), *to = lone_module(new);
    if (!from || !to || from->name == to->name)
        return false;
    FOR_EACH (entity, old->spaces[SPACE_PYTHON]) {
        Entity *copy = snapshot_add(rebased, entity);
        rebase_path(&copy->name, from->name, to->name);
        rebase_path(&copy->owner, from->name, to->name);
        rebase_path(&copy->target, from->name, to->name);
        FOR_EACH (shared, copy->members) {
            Member *member = (Member *)shared;
            if (member->kind == MEMBER_BASE || member->kind == MEMBER_IMPORT ||
                HAS(member, HANDED_ON))
                rebase_path(member->kind == MEMBER_BASE ? &member->name : &member->target,
                            from->name, to->name);
        }
    }
    snapshot_finish(rebased);
    return true;
}
