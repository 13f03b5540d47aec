/* Reports classes that became or stopped being trivial for calls. A class with a non-trivial copy
 * constructor or destructor is passed by address. */
#include "signatures/diff/cxx/passes.h"

#include <string.h>

struct PassedClasses {
    Map names; /* of old classes that calls into the library pass by value */
};

static void note_passed(Comparison *comparison, const Type *type) {
    type = type ? snapshot_resolve_type(comparison->old, comparison->space, type) : NULL;
    if (!type || type->inner || !type->name ||
        !map_add(&comparison->passed_classes->names, type->name))
        return;
    /* An instance such as std::pair<A, B> may hold its arguments. */
    for (const char *at = strchr(type->name, '<'); at && *at;) {
        at += strspn(at, "<>,*& ");
        size_t length = strcspn(at, "<>,*& ");
        if (length && !strchr("*&", at[length + strspn(at + length, " ")]))
            map_add(&comparison->passed_classes->names, str_intern_n(at, length));
        at += length;
    }
}

static void note_passed_by_callback(Comparison *comparison, const Type *type) {
    for (; type; type = type->inner) {
        if (type->kind == TYPE_FUNCTION)
            note_passed(comparison, type->inner);
        FOR_EACH (parameter, type->parameters)
            note_passed(comparison, *parameter);
    }
}

static void find_passed(Comparison *comparison) {
    FOR_EACH (entity, comparison->old->spaces[comparison->space]) {
        bool crosses =
            entity->kind == ENTITY_FUNCTION && (has_symbol(entity) || HAS(entity, VIRTUAL));
        note_passed(comparison, crosses ? entity->type : NULL);
        note_passed_by_callback(comparison, entity->type);
        FOR_EACH (member, entity->members) {
            note_passed(comparison, crosses ? member->type : NULL);
            note_passed_by_callback(comparison, member->type);
        }
    }
}

void compare_triviality(Comparison *comparison, Pair pair) {
    if (HAS(pair.old, NON_TRIVIAL) == HAS(pair.new, NON_TRIVIAL))
        return;
    if (map_needs_filling(&comparison->passed_classes->names))
        find_passed(comparison);
    if (!map_has(&comparison->passed_classes->names, pair.old->name))
        pair.given |= GIVEN(NEVER_PASSED);
    Change *change = comparison_record(comparison, CHANGE_TRIVIALITY_CHANGED, pair);
    Str trivial = str_format("%s is trivial for calls", change->name);
    Str other = str_format("%s is passed by address", change->name);
    change->before = HAS(pair.old, NON_TRIVIAL) ? other : trivial;
    change->after = HAS(pair.old, NON_TRIVIAL) ? trivial : other;
}

void triviality_open(Comparison *comparison) {
    comparison->passed_classes = memory_zeroed(1, sizeof *comparison->passed_classes);
}

void triviality_close(Comparison *comparison) {
    map_free(&comparison->passed_classes->names);
    memory_release(&comparison->passed_classes);
}
