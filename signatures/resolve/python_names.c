#include "signatures/resolve/python_names.h"

#include "signatures/model/downgrade.h"
#include "signatures/resolve/python_known.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Deeper than any real hierarchy. */
enum { MOST_ANCESTORS = 256 };

/* Packages may re-export each other's names in a circle, and stars branch at each hop. */
enum { MOST_HOPS = 4 };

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

/* Most paths that are tried lead nowhere, and interning them would keep them all. */
const Entity *python_find_child(PythonView *view, Str parent, const char *leaf, Str scope) {
    Str path = view->is_loaded ? python_join_known(parent, leaf) : python_join(parent, leaf);
    return path ? view->find(view->source, path, scope) : NULL;
}

const Entity *python_class(PythonView *view, Str path) {
    const Entity *entity = view->find(view->source, path, NULL);
    return entity && entity->kind == ENTITY_CLASS ? entity : NULL;
}

const Entity *python_next_overload(PythonView *view, const Entity *function) {
    if (!HAS(function, OVERLOADED))
        return NULL;
    unsigned long ordinal = function->overload ? strtoul(function->overload, NULL, 10) : 1;
    return view->find(view->source, function->name, str_format("%lu", ordinal + 1));
}

/* Whether `to` lies in another release of the view than `from`. */
static bool crosses(const PythonView *view, Str from, Str to) {
    const Release *there = view->release_of && to ? view->release_of(view->source, to) : NULL;
    return there && there != view->release_of(view->source, from);
}

/*
 * Follows an import from the definition `from` into another package. If that lacks the name, the
 * importer may still have a fallback, unless its import is known to be unconditional.
 */
static Resolution follow_across(PythonView *view, Str from, Str to, bool is_conditional) {
    if (view->hops == MOST_HOPS)
        return (Resolution){.reach = REACH_UNCERTAIN, .external = to};
    view->hops++;
    Resolution there = python_resolve(view, to);
    view->hops--;
    there.incidental = false;
    there.external = there.external || there.reach == REACH_FOUND ? there.external : to;
    unsigned extractor = view->release_of(view->source, from)->extractor;
    if (there.reach == REACH_ABSENT &&
        (is_conditional || !flag_was_collected(FLAG_CONDITIONAL, extractor)))
        there.reach = REACH_UNCERTAIN;
    return there;
}

/* Another package's class is stored by the path that was imported, which may be a re-export. */
static const Entity *base_class(PythonView *view, const Entity *class, Str base) {
    if (!crosses(view, class->name, base))
        return python_class(view, base);
    Resolution there = follow_across(view, class->name, base, true);
    return there.reach == REACH_FOUND && !there.field && there.entity->kind == ENTITY_CLASS
               ? there.entity
               : NULL;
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

/* The C3 merge for a single base, which needs no search. */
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
        const Entity *base = depth < MOST_ANCESTORS ? base_class(view, class, member->name) : NULL;
        VEC_PUSH(&lists,
                 base ? lineage_within(view, base, depth + 1) : (StrList){&member->name, 1});
        VEC_PUSH(&bases, base ? base->name : member->name);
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
    StrList lineage = lineage_within(view, class, 0);
    for (size_t i = 0; view->is_watched && i < lineage.count; i++)
        python_class(view, lineage.items[i]);
    return lineage;
}

static Resolution found(const Entity *entity) {
    return (Resolution){.reach = REACH_FOUND,
                        .entity = entity,
                        .deprecated = HAS(entity, DEPRECATED),
                        .note = entity->note};
}

static Resolution follow_target(PythonView *view, Str from, Str target, Flags flags) {
    if (crosses(view, from, target))
        return follow_across(view, from, target, flags_has(flags, FLAG_CONDITIONAL));
    const Entity *entity = target ? view->find(view->source, target, NULL) : NULL;
    if (target && (!entity || entity->kind == ENTITY_ALIAS))
        entity = view->find(view->source, target, module_scope());
    return entity ? found(entity) : (Resolution){.reach = REACH_EXTERNAL, .external = target};
}

Resolution python_follow(PythonView *view, const Entity *entity) {
    if (entity->kind != ENTITY_ALIAS)
        return found(entity);
    Resolution there = follow_target(view, entity->name, entity->target, entity->flags);
    there.switched |= HAS(entity, SWITCHED);
    there.deprecated |= HAS(entity, DEPRECATED);
    there.note = entity->note ? entity->note : there.note;
    return there;
}

static bool fits_a_pattern(const Entity *module, MemberKind kind, Str name) {
    MemberList patterns = members_of_kind(module, kind);
    FOR_EACH (pattern, patterns)
        if (fnmatch(pattern->name, name, 0) == 0)
            return true;
    return false;
}

bool python_may_register(PythonView *view, Str module) {
    for (Str path = python_parent(module); path; path = python_parent(path)) {
        const Entity *package = view->find(view->source, path, module_scope());
        if (package && fits_a_pattern(package, MEMBER_SUBMODULES, module))
            return true;
    }
    return false;
}

Result python_result(PythonView *view, Resolution found) {
    enum { MOST_FORWARDERS = 8 };
    if (found.reach != REACH_FOUND)
        return (Result){0};
    if (found.field) {
        const Member *holds =
            member_index_find(&view->members, found.entity, MEMBER_RESULT, found.field->name);
        return result_parse(holds ? holds->value : NULL);
    }
    const Entity *entity = found.entity;
    for (int i = 0; entity && entity_has_result(entity) && i < MOST_FORWARDERS; i++) {
        Result result = result_parse(entity->result);
        for (const Entity *other = entity; other; other = python_next_overload(view, other))
            if (other->result != entity->result)
                return (Result){0};
        if (result.form != RESULT_SAME)
            return result;
        entity = view->find(view->source, result.path, NULL);
    }
    return (Result){0};
}

bool python_star_may_omit(PythonView *view, Str module, Str name) {
    const Entity *holder = view->find(view->source, module, module_scope());
    const Entity *entity = holder ? python_find_child(view, module, name, NULL) : NULL;
    return entity && HAS(entity, PRIVATE) && !HAS(holder, PRIVATE);
}

/* What an open module's stars bring from other packages. The last star that has the name wins. */
static Resolution starred_attribute(PythonView *view, const Entity *module, Str name) {
    bool is_certain = HAS(module, OPEN_BY_STARS) && view->release_of && *name != '_';
    Resolution missing = {.reach = is_certain ? REACH_ABSENT : REACH_UNCERTAIN};
    MemberList stars = view->release_of ? members_of_kind(module, MEMBER_STAR) : (MemberList){0};
    for (size_t i = stars.count; i-- > 0;) {
        const Member *star = &stars.items[i];
        Resolution there = {.reach = REACH_UNCERTAIN};
        if (crosses(view, module->name, star->name))
            there = follow_across(view, module->name, python_join(star->name, name),
                                  HAS(star, CONDITIONAL));
        if (there.reach == REACH_FOUND && python_star_may_omit(view, star->name, name))
            there =
                (Resolution){.reach = REACH_UNCERTAIN, .external = python_join(star->name, name)};
        if (there.reach == REACH_FOUND || there.reach == REACH_EXTERNAL)
            return there;
        missing.reach = there.reach == REACH_UNCERTAIN ? REACH_UNCERTAIN : missing.reach;
        missing.external = there.external;
    }
    return missing;
}

/* For a name that the module does not show. */
static Resolution unseen_attribute(PythonView *view, const Entity *module, Str name) {
    const Member *absent = member_index_find(&view->members, module, MEMBER_ABSENT, name);
    if (absent && absent->value)
        return (Resolution){.reach = REACH_ABSENT, .note = *absent->value ? absent->value : NULL};
    if (fits_a_pattern(module, MEMBER_PATTERN, name))
        return (Resolution){.reach = REACH_UNCERTAIN};
    if (HAS(module, LISTED) && *name != '_')
        return (Resolution){.reach = REACH_ABSENT, .unlisted = true};
    return HAS(module, OPEN) ? starred_attribute(view, module, name)
                             : (Resolution){.reach = REACH_ABSENT};
}

static Resolution module_attribute(PythonView *view, const Entity *module, Str name) {
    const Entity *entity = python_find_child(view, module->name, name, NULL);
    if (entity && !(HAS(entity, TYPING_ONLY) &&
                    member_index_find(&view->members, module, MEMBER_ABSENT, name)))
        return python_follow(view, entity);
    entity = python_find_child(view, module->name, name, module_scope());
    if (entity)
        return found(entity);
    const Member *import = member_index_find(&view->members, module, MEMBER_IMPORT, name);
    if (!import)
        return unseen_attribute(view, module, name);
    Resolution resolution = follow_target(view, module->name, import->target, import->flags);
    resolution.incidental = true;
    resolution.deprecated |= HAS(import, DEPRECATED);
    return resolution;
}

bool python_is_typing_only(PythonView *view, Resolution found) {
    if (found.reach != REACH_FOUND || !HAS(found.entity, TYPING_ONLY) ||
        entity_origin(found.entity) != ORIGIN_SOURCE)
        return false;
    Str parent = python_parent(found.entity->name);
    const Entity *module = parent ? view->find(view->source, parent, module_scope()) : NULL;
    return module && !HAS(module, OPEN);
}

Resolution python_own_attribute(PythonView *view, const Entity *class, Str name) {
    const Entity *entity = python_find_child(view, class->name, name, NULL);
    if (entity)
        return python_follow(view, entity);
    const Member *field = member_index_find(&view->members, class, MEMBER_FIELD, name);
    return field ? (Resolution){.reach = REACH_FOUND, .entity = class, .field = field}
                 : (Resolution){.reach = REACH_ABSENT};
}

/* The table of known bases wins over a stored class, so that storing more loses no answer. */
static bool may_make_attributes(const PythonView *view, const Entity *class,
                                const Entity *ancestor) {
    return HAS(ancestor, OPEN) &&
           !(crosses(view, class->name, ancestor->name) && known_base_attributes(ancestor->name));
}

static Resolution class_attribute(PythonView *view, const Entity *class, Str name) {
    Resolution missing = {.reach = REACH_ABSENT};
    /* Most attributes are the class's own, and then its ancestors need not be read. */
    const Entity *itself = python_class(view, class->name);
    Resolution first = itself ? python_own_attribute(view, itself, name) : missing;
    if (first.reach != REACH_ABSENT)
        return first;
    StrList lineage = python_lineage(view, class);
    FOR_EACH (path, lineage) {
        const Entity *ancestor = python_class(view, *path);
        const Map *known = ancestor ? NULL : known_base_attributes(*path);
        if (known && map_has(known, name))
            return (Resolution){.reach = REACH_EXTERNAL, .external = python_join(*path, name)};
        if (ancestor ? may_make_attributes(view, class, ancestor) : !known)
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

/* A class statement surely fails if its module imports the base by name, under no condition. */
static Reach reach_of_lost_base(PythonView *view, const Entity *class, Str base) {
    Resolution imported =
        python_resolve(view, python_join(python_parent(class->name), python_leaf(base)));
    return imported.reach == REACH_ABSENT && imported.external == base ? REACH_ABSENT
                                                                       : REACH_UNCERTAIN;
}

Resolution python_check_bases(PythonView *view, const Entity *class) {
    StrList lineage = python_lineage(view, class);
    FOR_EACH (path, lineage) {
        const Entity *ancestor = python_class(view, *path);
        MemberList bases = ancestor ? members_of_kind(ancestor, MEMBER_BASE) : (MemberList){0};
        FOR_EACH (base, bases)
            if (python_parent(*path) && crosses(view, *path, base->name) &&
                python_resolve(view, base->name).reach == REACH_ABSENT)
                return (Resolution){.reach = reach_of_lost_base(view, ancestor, base->name),
                                    .external = base->name};
    }
    return found(class);
}

Resolution python_attribute(PythonView *view, const Entity *owner, Str name) {
    if (owner->kind == ENTITY_MODULE)
        return module_attribute(view, owner, name);
    if (owner->kind == ENTITY_CLASS)
        return class_attribute(view, owner, name);
    if (owner->kind == ENTITY_FUNCTION)
        return (Resolution){.reach = REACH_ABSENT};
    /* Code may give an object more attributes than its class has. */
    Result result = python_result(view, found(owner));
    const Entity *class = result.path && !result.form ? python_class(view, result.path) : NULL;
    Resolution member = class ? class_attribute(view, class, name) : (Resolution){0};
    return member.reach ? member : (Resolution){.reach = REACH_UNCERTAIN};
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
        return python_may_register(view, parent) ? (Resolution){.reach = REACH_UNCERTAIN} : outer;
    if (outer.reach != REACH_FOUND || outer.field)
        return (Resolution){.reach = REACH_UNCERTAIN};
    return python_attribute(view, outer.entity, leaf);
}
