#include "signatures/diff/public_modules.h"

#include "signatures/resolve/python_names.h"

#include <fnmatch.h>

static bool covers(Str pattern, Str path) {
    for (; path; path = python_parent(path))
        if (fnmatch(pattern + (*pattern == '!'), path, 0) == 0)
            return true;
    return false;
}

static bool is_listed(StrList patterns, Str path) {
    for (size_t i = patterns.count; i--;)
        if (covers(patterns.items[i], path))
            return *patterns.items[i] != '!';
    return *patterns.items[0] == '!';
}

static bool fits_a_module(Str pattern, const Snapshot *release) {
    FOR_EACH (entity, release->spaces[SPACE_PYTHON])
        if (covers(pattern, entity->name))
            return true;
    return false;
}

/* Collects the definitions that the selected modules re-export or inherit from. */
static void find_offered(const Snapshot *release, StrList patterns, Map *offered) {
    AUTO(python_view_free) PythonView view = python_view_of(release);
    FOR_EACH (entity, release->spaces[SPACE_PYTHON]) {
        if ((entity->kind != ENTITY_ALIAS && entity->kind != ENTITY_CLASS) ||
            HAS(entity, PRIVATE) || !is_listed(patterns, entity->name))
            continue;
        const Entity *definition = python_resolve(&view, entity->name).entity;
        if (!definition || definition->kind == ENTITY_MODULE)
            continue;
        map_add(offered, definition->name);
        if (definition->kind == ENTITY_CLASS)
            FOR_EACH (ancestor, python_lineage(&view, definition))
                map_add(offered, *ancestor);
    }
}

static bool is_offered(const Map *offered, Str path) {
    for (; path; path = python_parent(path))
        if (map_has(offered, path))
            return true;
    return false;
}

static bool stays_public(const Change *change, StrList patterns, const Map *offered) {
    bool is_about_path = change->kind == CHANGE_EXPORT_REMOVED ||
                         change->kind == CHANGE_EXPORT_ADDED ||
                         change->kind == CHANGE_DEFINITION_MOVED;
    if (is_listed(patterns, change->name))
        return true;
    return !is_about_path &&
           (is_offered(offered, change->name) || is_offered(offered, change->owner) ||
            (change->owner && is_listed(patterns, change->owner)));
}

Error *diff_keep_modules(Diff *diff, const Snapshot *old, const Snapshot *new, StrList patterns) {
    if (!patterns.count || !(diff->evidence & EVIDENCE_PYTHON))
        return NULL;
    FOR_EACH (pattern, patterns)
        if (**pattern != '!' && !fits_a_module(*pattern, old) && !fits_a_module(*pattern, new))
            return error_new("--module %s: neither side has such a module", *pattern);
    AUTO(map_free) Map offered = {0};
    find_offered(old, patterns, &offered);
    FOR_EACH (change, diff->changes)
        if (change->space == SPACE_PYTHON && change->is_public)
            change->is_public = stays_public(change, patterns, &offered);
    return NULL;
}
