#include "signatures/resolve/c_lookup.h"

#include "signatures/model/cxx/names.h"
#include "signatures/model/spell.h"
#include "signatures/resolve/presence.h"

#include <string.h>

enum { MOST_STEPS = 64 }; /* through aliases and bases, which may loop in a damaged release */

typedef struct NameSearch {
    const ReleaseView *release;
    Space space;
    int steps;
    const Entity *entity; /* the first that was found */
    EntityRefs *callees;
    bool sees_hidden;    /* search bases even for a name that the class declares */
    bool takes_any_call; /* it may be a type, an object or something unreadable */
    bool is_uncertain;   /* a part of the member's type is not known */
} NameSearch;

Arity c_arity(const Entity *callee) {
    Arity arity = {0};
    bool is_open = HAS(callee, VARIADIC);
    FOR_EACH (member, callee->members) {
        if (member->kind != MEMBER_PARAMETER)
            continue;
        bool is_pack =
            HAS(callee, TEMPLATE) && member->type && strstr(member->type->notation, "...");
        is_open |= is_pack;
        arity.least += !member->value && !is_pack;
        arity.most++;
    }
    if (callee->kind == ENTITY_MACRO && arity.least == 1)
        arity.least = 0; /* F() passes one empty argument */
    arity.most = is_open ? SIZE_MAX : arity.most;
    return arity;
}

static void search_name(NameSearch *search, Str name) {
    AUTO_VEC EntityRefs found = {0};
    if (search->steps++ < MOST_STEPS)
        view_named(search->release, search->space, name, &found);
    FOR_EACH (each, found) {
        const Entity *entity = *each;
        search->entity = search->entity ? search->entity : entity;
        bool is_callable = entity->kind == ENTITY_FUNCTION || HAS(entity, FUNCTION_LIKE);
        if (entity->kind == ENTITY_MACRO && !is_callable && entity->target)
            search_name(search, entity->target);
        else if (!is_callable || HAS(entity, UNREADABLE))
            search->takes_any_call = true;
        else
            VEC_PUSH(search->callees, entity);
    }
}

static Str leaf_type_name(const Type *type) {
    while (type && (type_is_indirect(type) || type->kind == TYPE_QUALIFIED))
        type = type->inner;
    return type ? type->name : NULL;
}

static void search_member(NameSearch *search, Str type, Str member) {
    AUTO_VEC EntityRefs found = {0};
    if (type && search->steps++ < MOST_STEPS) {
        type = cxx_without_arguments(type);
        search_name(search, str_format("%s::%s", type, member));
        view_named(search->release, search->space, type, &found);
    }
    search->is_uncertain |= !found.count;
    FOR_EACH (each, found) {
        const Entity *entity = *each;
        Str target = entity->kind == ENTITY_MACRO     ? entity->target
                     : entity->kind == ENTITY_TYPEDEF ? leaf_type_name(entity->type)
                                                      : type;
        search->is_uncertain |=
            HAS(entity, UNKNOWN_LAYOUT) ||
            presence_of_missing_member(search->release, entity, member) == PRESENCE_UNKNOWN;
        if (!search->entity && entity_member(entity, MEMBER_FIELD, member))
            search->entity = entity;
        if ((!search->entity || search->sees_hidden) && target != type)
            search_member(search, target, member);
        FOR_EACH (base, entity->members)
            if (base->kind == MEMBER_BASE && (!search->entity || search->sees_hidden))
                search_member(search, base->name, member);
    }
}

static NameSearch search_for(const ReleaseView *release, CReference reference, bool sees_hidden,
                             EntityRefs *callees) {
    NameSearch search = {.release = release,
                         .sees_hidden = sees_hidden,
                         .space = reference.in_debug ? SPACE_DEBUG : SPACE_SOURCE,
                         .callees = callees};
    Str parent = cxx_parent(reference.name);
    if (reference.member)
        search_member(&search, reference.name, reference.member);
    else if (parent && view_first(release, search.space, parent))
        search_member(&search, parent, str_intern(cxx_leaf(reference.name)));
    else
        search_name(&search, reference.name);
    return search;
}

void c_callees(const ReleaseView *release, CReference reference, EntityRefs *callees) {
    search_for(release, reference, false, callees);
}

static bool takes(const Entity *callee, Arity arguments) {
    Arity arity = c_arity(callee);
    return arguments.most >= arity.least && arguments.least <= arity.most;
}

/* A class's using-declarations are not stored, and one may bring in a base's overload. */
static bool hidden_overload_takes(const ReleaseView *release, CReference reference) {
    AUTO_VEC EntityRefs callees = {0};
    search_for(release, reference, true, &callees);
    FOR_EACH (callee, callees)
        if (takes(*callee, reference.arguments))
            return true;
    return false;
}

CLookup c_look_up(const ReleaseView *release, CReference reference, const Entity *elsewhere) {
    AUTO_VEC EntityRefs callees = {0};
    NameSearch search = search_for(release, reference, false, &callees);
    CLookup found = {.entity = search.entity};
    FOR_EACH (callee, callees) {
        found.callee = *callee;
        if (takes(*callee, reference.arguments))
            return found;
    }
    if (found.entity && (search.takes_any_call || !found.callee))
        return (CLookup){.entity = found.entity};
    if (search.is_uncertain || !view_has(release, space_evidence[search.space]) ||
        (found.callee && hidden_overload_takes(release, reference)) ||
        (elsewhere && elsewhere->space == SPACE_SOURCE &&
         presence_of_missing(release, elsewhere) == PRESENCE_UNKNOWN))
        found.verdict.cause = CAUSE_NO_EVIDENCE;
    else if (found.callee)
        found.verdict = (Verdict){CAUSE_ARGUMENT_COUNT, spell_entity(found.callee)};
    else
        found.verdict = (Verdict){reference.member ? CAUSE_MEMBER_MISSING : CAUSE_NAME_MISSING,
                                  reference.member};
    return found;
}
