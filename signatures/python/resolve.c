#include "signatures/python/resolve.h"

#include "signatures/python/known_bases.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* Deeper than any real hierarchy. */
enum { MOST_ANCESTORS = 256 };

static const Entity *find_in_snapshot(const void *snapshot, Str name, Str scope) {
    return snapshot_find(snapshot, SPACE_PYTHON, name, scope);
}

PythonView python_view_of(const Snapshot *snapshot) {
    return (PythonView){.find = find_in_snapshot, .source = snapshot, .is_loaded = true};
}

void python_view_free(PythonView *view) {
    map_free(&view->lineages);
    member_index_free(&view->members);
    arena_free(&view->arena);
}

const char *python_leaf(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

Str python_parent(Str path) {
    const char *dot = strrchr(path, '.');
    return dot ? str_intern_n(path, (size_t)(dot - path)) : NULL;
}

/* Valid until the next call. */
static const Text *joined(Str parent, const char *leaf) {
    static Text path;
    text_truncate(&path, 0);
    text_add_n(&path, parent, str_length(parent));
    text_add_char(&path, '.');
    text_add(&path, leaf);
    return &path;
}

Str python_join(Str parent, const char *leaf) {
    return text_intern(joined(parent, leaf));
}

/* Most paths that are tried lead nowhere, and interning them would keep them all. */
static const Entity *find_child(PythonView *view, Str parent, Str leaf, Str scope) {
    const Text *text = joined(parent, leaf);
    Str path = view->is_loaded ? str_find(text->bytes, text->length) : text_intern(text);
    return path ? view->find(view->source, path, scope) : NULL;
}

const Entity *python_class(PythonView *view, Str path) {
    const Entity *entity = view->find(view->source, path, NULL);
    return entity && entity->kind == ENTITY_CLASS ? entity : NULL;
}

const Entity *python_next_overload(PythonView *view, const Entity *function) {
    if (!HAS(function, OVERLOADED))
        return NULL;
    unsigned long ordinal = function->scope ? strtoul(function->scope, NULL, 10) : 1;
    return view->find(view->source, function->name, str_format("%lu", ordinal + 1));
}

typedef VEC(StrList) Lineages;

static bool is_in_a_tail(const Lineages *lists, Str path) {
    FOR_EACH (list, *lists)
        for (size_t i = 1; i < list->count; i++)
            if (list->items[i] == path)
                return true;
    return false;
}

/* The C3 merge. Where CPython would refuse the class, the first head goes next. */
static void merge(Lineages *lists, StrVec *order) {
    while (order->count < MOST_ANCESTORS) {
        Str next = NULL, first = NULL;
        FOR_EACH (list, *lists) {
            first = first || !list->count ? first : list->items[0];
            if (!next && list->count && !is_in_a_tail(lists, list->items[0]))
                next = list->items[0];
        }
        next = next ? next : first;
        if (!next)
            return;
        if (!str_vec_contains(order, next))
            VEC_PUSH(order, next);
        FOR_EACH (list, *lists)
            if (list->count && list->items[0] == next)
                *list = (StrList){list->items + 1, list->count - 1};
    }
}

/* What the merge comes to for one base, without its searches. */
static void append_lineage(StrList inherited, StrVec *order) {
    FOR_EACH (path, inherited)
        if (order->count < MOST_ANCESTORS && *path != order->items[0])
            VEC_PUSH(order, *path);
}

static StrList lineage_within(PythonView *view, const Entity *class, unsigned depth) {
    StrList *lineage = map_get(&view->lineages, class);
    if (lineage)
        return *lineage;
    Arena *arena = view->shared_arena ? view->shared_arena : &view->arena;
    /* Stored before the bases are visited, so that a cycle ends here. */
    lineage = arena_alloc(arena, sizeof *lineage);
    *lineage = (StrList){&class->name, 1};
    map_put(&view->lineages, class, lineage);
    AUTO_VEC Lineages lists = {0};
    AUTO_VEC StrVec bases = {0};
    FOR_EACH (member, class->members) {
        if (member->kind != MEMBER_BASE)
            break;
        const Entity *base = depth < MOST_ANCESTORS ? python_class(view, member->name) : NULL;
        VEC_PUSH(&lists,
                 base ? lineage_within(view, base, depth + 1) : (StrList){&member->name, 1});
        VEC_PUSH(&bases, member->name);
    }
    VEC_PUSH(&lists, (StrList){bases.items, bases.count});
    AUTO_VEC StrVec order = {0};
    VEC_PUSH(&order, class->name);
    if (bases.count == 1)
        append_lineage(lists.items[0], &order);
    else
        merge(&lists, &order);
    *lineage = str_vec_keep(&order, arena);
    return *lineage;
}

StrList python_lineage(PythonView *view, const Entity *class) {
    return lineage_within(view, class, 0);
}

static Resolution found(const Entity *entity) {
    return (Resolution){.reach = REACH_FOUND, .entity = entity};
}

static Resolution follow_target(PythonView *view, Str target) {
    const Entity *entity = target ? view->find(view->source, target, NULL) : NULL;
    if (target && (!entity || entity->kind == ENTITY_ALIAS))
        entity = view->find(view->source, target, module_scope());
    return entity ? found(entity) : (Resolution){.reach = REACH_EXTERNAL, .external = target};
}

Resolution python_follow(PythonView *view, const Entity *entity) {
    return entity->kind == ENTITY_ALIAS ? follow_target(view, entity->target) : found(entity);
}

static Resolution module_attribute(PythonView *view, const Entity *module, Str name) {
    const Entity *entity = find_child(view, module->name, name, NULL);
    if (entity)
        return python_follow(view, entity);
    entity = find_child(view, module->name, name, module_scope());
    if (entity)
        return found(entity);
    const Member *import = member_index_find(&view->members, module, MEMBER_IMPORT, name);
    if (!import)
        return (Resolution){.reach = HAS(module, OPEN) ? REACH_UNCERTAIN : REACH_ABSENT};
    Resolution resolution = follow_target(view, import->value);
    resolution.incidental = true;
    return resolution;
}

Resolution python_own_attribute(PythonView *view, const Entity *class, Str name) {
    const Entity *entity = find_child(view, class->name, name, NULL);
    if (entity)
        return python_follow(view, entity);
    const Member *field = member_index_find(&view->members, class, MEMBER_FIELD, name);
    return field ? (Resolution){.reach = REACH_FOUND, .entity = class, .field = field}
                 : (Resolution){.reach = REACH_ABSENT};
}

static Resolution class_attribute(PythonView *view, const Entity *class, Str name) {
    Resolution missing = {.reach = REACH_ABSENT};
    StrList lineage = python_lineage(view, class);
    FOR_EACH (path, lineage) {
        const Entity *ancestor = python_class(view, *path);
        const Map *known = ancestor ? NULL : known_base_attributes(*path);
        if (known && map_has(known, name))
            return (Resolution){.reach = REACH_EXTERNAL, .external = python_join(*path, name)};
        if (ancestor ? HAS(ancestor, OPEN) : !known)
            missing.reach = REACH_UNCERTAIN;
        Resolution own = ancestor ? python_own_attribute(view, ancestor, name) : (Resolution){0};
        if (own.reach != REACH_ABSENT)
            return own;
    }
    Str object = str_intern("object");
    if (map_has(known_base_attributes(object), name))
        return (Resolution){.reach = REACH_EXTERNAL, .external = python_join(object, name)};
    return missing;
}

Resolution python_attribute(PythonView *view, const Entity *owner, Str name) {
    if (owner->kind == ENTITY_MODULE)
        return module_attribute(view, owner, name);
    if (owner->kind == ENTITY_CLASS)
        return class_attribute(view, owner, name);
    return (Resolution){.reach = owner->kind == ENTITY_FUNCTION ? REACH_ABSENT : REACH_UNCERTAIN};
}

Resolution python_resolve(PythonView *view, Str path) {
    Str parent = python_parent(path);
    if (!parent) {
        const Entity *module = view->find(view->source, path, module_scope());
        return module ? found(module) : (Resolution){.reach = REACH_ABSENT};
    }
    Str leaf = str_intern(python_leaf(path));
    /* `from a.b import c` finds the module a.b even if the package rebinds its attribute b. */
    const Entity *module = view->find(view->source, parent, module_scope());
    Resolution direct = module ? module_attribute(view, module, leaf) : (Resolution){0};
    if (direct.reach != REACH_ABSENT || (module && !view->find(view->source, parent, NULL)))
        return direct;
    Resolution outer = python_resolve(view, parent);
    if (outer.reach == REACH_ABSENT)
        return outer;
    if (outer.reach != REACH_FOUND || outer.field)
        return (Resolution){.reach = REACH_UNCERTAIN};
    return python_attribute(view, outer.entity, leaf);
}

Str python_top(const char *path) {
    return str_before(path, ".");
}

bool python_name_is_private(const char *name) {
    return *name == '_' && !(starts_with(name, "__") && ends_with(name, "__"));
}
