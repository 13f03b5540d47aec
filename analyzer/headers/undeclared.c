#include "analyzer/headers/undeclared.h"

#include "analyzer/headers/branch_states.h"

/* A stand-in has only a part of what the real header declares. */
static bool lacks_include(const Unit *unit, const Header *header) {
    FOR_EACH (include, header->includes)
        if (!include->target && has_stand_in(include->spelling))
            return true;
    FOR_EACH (error, unit->errors)
        if (error->header == header && is_missing_include(error->message))
            return true;
    return header->uses_cuda;
}

/* Adds all that the queue's headers include, directly or not. */
static void add_included(HeaderVec *queue, Map *seen) {
    for (size_t i = 0; i < queue->count; i++)
        FOR_EACH (include, queue->items[i]->includes)
            if (include->target && map_add(seen, include->target))
                VEC_PUSH(queue, include->target);
}

/* A header may count on what its includers bring. */
static bool may_get_names_elsewhere(const Unit *unit, const Header *header) {
    AUTO_VEC HeaderVec queue = {0};
    AUTO(map_free) Map seen = {0};
    VEC_PUSH(&queue, (Header *)header);
    FOR_EACH (includer, unit->included)
        FOR_EACH (include, (*includer)->includes)
            if (include->target == header && map_add(&seen, *includer))
                VEC_PUSH(&queue, *includer);
    add_included(&queue, &seen);
    FOR_EACH (reached, queue)
        if (lacks_include(unit, *reached))
            return true;
    return false;
}

void undeclared_names_list(const Unit *unit, const Header *header, MemberVec *members) {
    AUTO_VEC StrVec names = {0};
    FOR_EACH (use, unit->undeclared)
        /* C++ has these built in, and the header may be meant for it. */
        if (use->header == header && !word_in(use->name, "bool wchar_t char16_t char32_t"))
            VEC_PUSH(&names, use->name);
    if (!names.count || header->is_private || may_get_names_elsewhere(unit, header))
        return;
    str_sort_unique(&names);
    FOR_EACH (name, names)
        VEC_PUSH(members, (Member){.kind = MEMBER_UNDECLARED, .name = *name});
}
