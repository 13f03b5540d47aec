/* Decides whether a virtual function that became pure aborts programs that are already built. It
 * does if they make an object whose vtable comes from the library. */
#include "signatures/diff/cxx/passes.h"

const Member *final_overrider(const Comparison *comparison, Side side, const Entity *record,
                              Str function) {
    const Member *found = comparison_member(comparison, record, MEMBER_VIRTUAL, function);
    AUTO_VEC EntityRefs ancestors = ancestors_of(comparison, side, record);
    for (size_t i = 0; !found && i < ancestors.count; i++)
        found = comparison_member(comparison, ancestors.items[i], MEMBER_VIRTUAL, function);
    return found;
}

/* `classes` are the old `record` and its ancestors. A destructor is overridden implicitly. */
static bool was_abstract(const Comparison *comparison, const Entity *record, EntityRefs classes) {
    FOR_EACH (each, classes)
        FOR_EACH (function, (*each)->members)
            if (function->kind == MEMBER_VIRTUAL && function->name && HAS(function, ABSTRACT) &&
                (*each == record || *function->name != '~') &&
                final_overrider(comparison, SIDE_OLD, record, function->name) == function)
                return true;
    return false;
}

static EntityList members_named(const Comparison *comparison, const Entity *record,
                                const char *leaf) {
    return snapshot_named(comparison->old, comparison->space, cxx_join(record->name, leaf));
}

static Str bare_leaf(const Entity *record) {
    return cxx_without_arguments(str_intern(cxx_leaf(record->name)));
}

static bool any_is_in_library(EntityList functions) {
    FOR_EACH (function, functions)
        if (has_symbol(function) && !HAS(function, UNEXPORTED) && !HAS(function, ABSTRACT))
            return true;
    return false;
}

/* The vtable is emitted beside a virtual function that is defined out of line, and a constructor
 * that is defined there installs the library's copy. */
static bool is_made_with_library_vtable(const Comparison *comparison, const Entity *record) {
    Str leaf = bare_leaf(record);
    EntityList constructors = members_named(comparison, record, leaf);
    bool can_be_made = !constructors.count;
    FOR_EACH (constructor, constructors)
        can_be_made |= !flags_overlap(
            constructor->flags, FLAGS(FLAG_ACCESS_PRIVATE, FLAG_ACCESS_PROTECTED, FLAG_DELETED));
    bool is_in_library = any_is_in_library(constructors);
    FOR_EACH (function, record->members)
        if (function->kind == MEMBER_VIRTUAL && function->name)
            is_in_library |= any_is_in_library(
                members_named(comparison, record,
                              *function->name == '~' ? str_format("~%s", leaf)
                                                     : str_before(function->name, "(")));
    return can_be_made && is_in_library;
}

void find_aborting_classes(const Comparison *comparison, const Entity *record, Str function,
                           StrVec *names) {
    FOR_EACH (old, comparison->old->spaces[comparison->space]) {
        if (!entity_is_record(old) || HAS(old, PRIVATE) ||
            (old != record && (*function == '~' || !members_of_kind(old, MEMBER_BASE).count)))
            continue;
        AUTO_VEC EntityRefs classes = ancestors_of(comparison, SIDE_OLD, old);
        VEC_PUSH(&classes, old);
        bool is_related = false;
        FOR_EACH (each, classes)
            is_related |= *each == record;
        const Entity *new = is_related ? find_class(comparison, SIDE_NEW, old->name) : NULL;
        const Member *now = new ? final_overrider(comparison, SIDE_NEW, new, function) : NULL;
        if (!now || !HAS(now, ABSTRACT) || was_abstract(comparison, old, classes) ||
            !is_made_with_library_vtable(comparison, old))
            continue;
        /* A program imports the constructor, and need not name the class in any other symbol. */
        EntityList constructors = members_named(comparison, old, bare_leaf(old));
        VEC_PUSH(names, any_is_in_library(constructors) ? constructors.items->name : old->name);
    }
}
