#include "workflows/compat/c_lookup.h"

#include "signatures/cxx/names.h"

#include <string.h>

enum { MOST_STEPS = 64 }; /* through aliases and bases, which may loop in a damaged release */

typedef struct Search {
    const ShelvedRelease *release;
    int arguments, steps;
    bool is_accepted;
    CFinding finding;
} Search;

static bool takes(const Entity *callee, int arguments) {
    int least = 0, most = 0;
    bool is_open = HAS(callee, VARIADIC);
    FOR_EACH (member, callee->members) {
        if (member->kind != MEMBER_PARAMETER)
            continue;
        bool is_pack =
            HAS(callee, TEMPLATE) && member->type && strstr(member->type->notation, "...");
        is_open |= is_pack;
        least += !member->value && !is_pack;
        most++;
    }
    if (callee->kind == ENTITY_MACRO && !arguments) /* that is one empty argument */
        return least <= 1;
    return arguments >= least && (is_open || arguments <= most);
}

static void search_name(Search *search, Str name) {
    AUTO_VEC EntityRefs found = {0};
    if (search->steps++ < MOST_STEPS)
        shelved_named(search->release, SPACE_SOURCE, name, &found);
    FOR_EACH (each, found) {
        const Entity *entity = *each;
        if (!search->finding.entity)
            search->finding.entity = entity;
        bool is_callable = entity->kind == ENTITY_FUNCTION || HAS(entity, FUNCTION_LIKE);
        if (entity->kind == ENTITY_MACRO && !is_callable && entity->target)
            search_name(search, entity->target);
        else if (!is_callable || search->arguments < 0 || HAS(entity, UNREADABLE) ||
                 takes(entity, search->arguments))
            search->is_accepted = true;
        else
            search->finding.refuser = entity;
    }
}

static Str leaf_type_name(const Type *type) {
    while (type && (type_is_indirect(type) || type->kind == TYPE_QUALIFIED))
        type = type->inner;
    return type ? type->name : NULL;
}

static void search_member(Search *search, Str type, Str member) {
    AUTO_VEC EntityRefs found = {0};
    if (type && search->steps++ < MOST_STEPS) {
        type = cxx_without_arguments(type);
        search_name(search, str_format("%s::%s", type, member));
        shelved_named(search->release, SPACE_SOURCE, type, &found);
    }
    search->finding.is_uncertain |= !found.count;
    FOR_EACH (each, found) {
        const Entity *entity = *each;
        Str target = entity->kind == ENTITY_MACRO     ? entity->target
                     : entity->kind == ENTITY_TYPEDEF ? leaf_type_name(entity->type)
                                                      : type;
        search->finding.is_uncertain |= HAS(entity, UNREADABLE) || HAS(entity, UNKNOWN_LAYOUT);
        if (!search->finding.entity && entity_member(entity, MEMBER_FIELD, member))
            search->finding.entity = entity;
        if (!search->finding.entity && target != type)
            search_member(search, target, member);
        FOR_EACH (base, entity->members)
            if (base->kind == MEMBER_BASE && !search->finding.entity)
                search_member(search, base->name, member);
    }
}

CFinding c_look_up(const ShelvedRelease *release, Str name, Str member, int arguments) {
    Search search = {.release = release, .arguments = arguments};
    Str parent = cxx_parent(name);
    if (member)
        search_member(&search, name, member);
    else if (parent && shelved_first(release, SPACE_SOURCE, parent))
        search_member(&search, parent, str_intern(cxx_leaf(name)));
    else
        search_name(&search, name);
    if (search.is_accepted)
        search.finding.refuser = NULL;
    return search.finding;
}
