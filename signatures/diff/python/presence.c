/* Import paths that one release lacks: one finding for each module or definition. */
#include "signatures/diff/python/context.h"
#include "signatures/python/spell.h"

#include <string.h>

/* Whether the other release cannot import what `side` has as the module `name`. */
static bool module_is_unmatched(const PythonComparison *context, Side side, Str name) {
    return name && module_in(context, side, name) && !module_in(context, !side, name);
}

static Subject one_sided(Side side, const Entity *entity, Path path) {
    return (Subject){side == SIDE_OLD ? entity : NULL, side == SIDE_NEW ? entity : NULL, path.text,
                     path.is_public};
}

static void record_module(PythonComparison *context, Side side, const Entity *module,
                          Map *findings) {
    const Entity *moved = map_get(&context->moved_modules, module);
    ChangeKind kind = side == SIDE_NEW ? CHANGE_MODULE_ADDED
                      : moved          ? CHANGE_MODULE_MOVED
                                       : CHANGE_MODULE_REMOVED;
    Change *change =
        subject_record(context->comparison, kind,
                       one_sided(side, module, (Path){module->name, !HAS(module, PRIVATE), NULL}));
    *(side == SIDE_OLD ? &change->before : &change->after) = spell_python_entity(module, false);
    Str parent = python_parent(module->name);
    if (module_is_unmatched(context, side, parent)) {
        const Entity *parent_moved =
            map_get(&context->moved_modules, module_in(context, side, parent));
        change->folded =
            parent_moved
                ? moved && moved->name == python_join(parent_moved->name, python_leaf(module->name))
                : !moved;
    }
    if (moved) {
        change->after = spell_python_entity(moved, false);
        change->hint = (Hint){HINT_IMPORT_MODULE, moved->name};
    }
    /* What is folded into this module is listed under the finding that stands for it. */
    size_t finding = change->folded ? map_number(findings, parent) : 0;
    *map_counter(findings, module->name) =
        finding ? finding : context->comparison->diff->changes.count;
}

static ChangeKind kind_of_presence(Side side, const Fate *fate) {
    const Entity *definition = fate->definition, *counterpart = fate->counterpart;
    bool survives = fate->kept.text || counterpart;
    if (side == SIDE_OLD && fate->is_obscured)
        return CHANGE_NAME_OBSCURED;
    if (side == SIDE_OLD && counterpart && counterpart->name != definition->name &&
        definition->kind != ENTITY_MODULE)
        return fate->is_renamed ? CHANGE_DEFINITION_RENAMED : CHANGE_DEFINITION_MOVED;
    if (survives || definition->kind == ENTITY_ALIAS || definition->kind == ENTITY_MODULE)
        return side == SIDE_OLD ? CHANGE_EXPORT_REMOVED : CHANGE_EXPORT_ADDED;
    if (definition->kind == ENTITY_CLASS)
        return side == SIDE_OLD ? CHANGE_CLASS_REMOVED : CHANGE_CLASS_ADDED;
    if (definition->kind == ENTITY_FUNCTION)
        return side == SIDE_OLD ? CHANGE_FUNCTION_REMOVED : CHANGE_FUNCTION_ADDED;
    return side == SIDE_OLD ? CHANGE_VARIABLE_REMOVED : CHANGE_VARIABLE_ADDED;
}

static Hint where_to_import(PythonComparison *context, const Fate *fate) {
    const Entity *definition = fate->definition;
    Str path = best_new_path(context, fate->counterpart);
    path = path ? path : fate->kept.text;
    if (definition->kind == ENTITY_MODULE)
        return module_in(context, SIDE_NEW, definition->name)
                   ? (Hint){HINT_IMPORT_MODULE, definition->name}
                   : (Hint){0};
    if (!path && definition->kind == ENTITY_ALIAS && definition->target &&
        !starts_with(definition->target, "typing.Any") &&
        !module_in(context, SIDE_OLD,
                   str_find(definition->target, strcspn(definition->target, "."))))
        path = python_parent(definition->target) ? definition->target : NULL;
    if (path)
        return (Hint){HINT_IMPORT, path};
    return (Hint){definition->note ? HINT_NOTE : HINT_NONE, definition->note};
}

/* Whether the finding about the path's module says all there is to say about the path. */
static bool module_covers(PythonComparison *context, Side side, const Fate *fate, Str path) {
    Str parent = python_parent(path);
    if (!module_is_unmatched(context, side, parent))
        return false;
    const Entity *moved = map_get(&context->moved_modules, module_in(context, side, parent));
    if (moved)
        return python_attribute(&context->sides[SIDE_NEW].view, moved,
                                str_intern(python_leaf(path)))
                   .reach != REACH_ABSENT;
    /* Of a module that is simply gone, users want to know which parts live on. */
    return side == SIDE_NEW || !fate->counterpart || path != fate->definition->name;
}

typedef struct Covered {
    size_t finding;
    Str path;
} Covered;

typedef VEC(Covered) CoveredVec;

static const Path *leading_path(PythonComparison *context, Side side, const Fate *fate) {
    const Path *lead = NULL;
    bool has_public = false;
    for (const Path *path = fate->unmatched; path; path = path->next) {
        has_public |= path->is_public;
        if (!module_covers(context, side, fate, path->text) &&
            (!lead || path_is_better(*path, *lead)))
            lead = path;
    }
    /* What moved or was renamed is reported where it left, not where it arrived. */
    bool arrived = side == SIDE_NEW && fate->counterpart && !fate->kept.text;
    return arrived || (lead && has_public && !lead->is_public) ? NULL : lead;
}

static void record_paths(PythonComparison *context, Side side, const Fate *fate,
                         const Map *findings, CoveredVec *covered) {
    /* What a __getattr__ might have supplied was no promise, and a syntax error is a gap. */
    const Entity *home = module_in(context, !side, python_parent(fate->unmatched->text));
    if (fate->is_obscured && home && HAS(home, UNREADABLE))
        return;
    const Path *lead = leading_path(context, side, fate);
    Str spelled = spell_python_entity(fate->definition, false);
    AUTO_VEC StrVec others = {0};
    for (const Path *path = fate->unmatched; path; path = path->next)
        if (path != lead && path->is_public)
            VEC_PUSH(&others, path->text);
    for (const Path *path = fate->unmatched; path; path = path->next) {
        Change *change = subject_record(context->comparison, kind_of_presence(side, fate),
                                        one_sided(side, fate->definition, *path));
        *(side == SIDE_OLD ? &change->before : &change->after) = spelled;
        change->folded = path != lead;
        if (side == SIDE_NEW)
            continue;
        change->hint = where_to_import(context, fate);
        if (fate->is_renamed)
            change->after = spell_python_entity(fate->counterpart, false);
        if (path == lead)
            change->affects = comparison_keep_names(context->comparison, &others);
        else if (path->is_public && module_covers(context, side, fate, path->text))
            VEC_PUSH(covered,
                     (Covered){map_number(findings, python_parent(path->text)), path->text});
    }
}

static int compare_covered(const void *left, const void *right) {
    return ORDER_OF(((const Covered *)left)->finding, ((const Covered *)right)->finding);
}

static void list_covered(PythonComparison *context, CoveredVec *covered) {
    VEC_SORT(covered, compare_covered);
    AUTO_VEC StrVec paths = {0};
    FOR_EACH (entry, *covered) {
        VEC_PUSH(&paths, entry->path);
        if (entry != &VEC_LAST(*covered) && entry[1].finding == entry->finding)
            continue;
        context->comparison->diff->changes.items[entry->finding - 1].affects =
            comparison_keep_names(context->comparison, &paths);
        paths.count = 0;
    }
}

static void record_lost_import(PythonComparison *context, const LostImport *lost) {
    const Fate *fate = map_get(&context->sides[SIDE_OLD].fates, lost->definition);
    if (!fate)
        return;
    const Entity *now = fate->counterpart;
    const Entity *package = module_in(context, SIDE_NEW, lost->module->name);
    bool forgotten = now && !HAS(lost->module, PRIVATE) && !HAS(lost->definition, PRIVATE) &&
                     starts_with(now->name, python_join(lost->module->name, "")) &&
                     lost->module->file != package->file;
    Change *change = subject_record(
        context->comparison, CHANGE_EXPORT_REMOVED,
        (Subject){lost->definition, NULL, python_join(lost->module->name, lost->name), forgotten});
    change->before = spell_python_entity(lost->definition, false);
    change->hint = where_to_import(context, fate);
    change->folded = !now;
    change->owner = NULL; /* it is no event in the history of the definition */
    change->file = lost->module->file;
    change->line = 0;
}

void record_lost_and_gained(PythonComparison *context) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        AUTO(map_free) Map findings = {0};
        AUTO_VEC CoveredVec covered = {0};
        FOR_EACH (entity, context->sides[side].snapshot->spaces[SPACE_PYTHON])
            if (entity->kind == ENTITY_MODULE && module_is_unmatched(context, side, entity->name))
                record_module(context, side, entity, &findings);
        FOR_EACH (fate, context->sides[side].fates_in_order)
            if ((*fate)->unmatched && !starts_with(python_leaf((*fate)->definition->name), "__"))
                record_paths(context, side, *fate, &findings, &covered);
        list_covered(context, &covered);
    }
    FOR_EACH (lost, context->lost_imports)
        record_lost_import(context, lost);
}
