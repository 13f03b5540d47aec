/* Which parameter lists to compare: those of overloads, and of constructors however inherited. */
#include "signatures/diff/python/context.h"
#include "signatures/python/calls.h"
#include "signatures/python/known_bases.h"

/* The new overload that takes all the calls of an old one; else the one with most of its names. */
static const Entity *closest_overload(PythonView *view, const Entity *old, const Entity *new) {
    const Entity *best = new;
    size_t best_merit = 0;
    for (; new; new = python_next_overload(view, new)) {
        size_t merit = python_binding_lost(old->members, new->members) ? 1 : 1 << 20;
        for (size_t i = 0; i < old->members.count && i < new->members.count; i++) {
            const Member *left = &old->members.items[i], *right = &new->members.items[i];
            merit += 4U * (left->name == right->name) + 2U * (left->type == right->type) +
                     (left->value == right->value);
        }
        merit += old->members.count == new->members.count;
        if (merit > best_merit) {
            best = new;
            best_merit = merit;
        }
    }
    return best;
}

static bool states_own_constructor(const Entity *class, const Entity *statement) {
    return statement && (statement == class || statement->owner == class->name);
}

/* Whether both classes only inherit constructors that are compared as a pair elsewhere. */
static bool inherit_the_same(PythonComparison *context, Subject subject, const Entity *old,
                             const Entity *new) {
    if (states_own_constructor(subject.old, old) || states_own_constructor(subject.new, new))
        return false;
    PythonSide *side = &context->sides[SIDE_OLD];
    const Fate *fate =
        map_get(&side->fates, old->owner ? python_class(&side->view, old->owner) : old);
    return !fate ||
           (fate->counterpart && fate->counterpart->name == (new->owner ? new->owner : new->name));
}

static Statement statement_of(PythonView *view, const Entity *callable) {
    Statement statement = {0};
    statement.author = python_parameters(view, callable, &statement.parameters);
    return statement;
}

/* Whether a class with no constructor in sight surely has object's, where the other has its own. */
static bool takes_nothing(PythonView *view, const Entity *class, const Entity *other,
                          const Statement *stated) {
    /* A mixin's **kwargs are for whatever it is mixed with. */
    if (class->kind != ENTITY_CLASS || !states_own_constructor(other, stated->author) ||
        parameter_flagged(stated->author->members, FLAG(FORWARDED)))
        return false;
    StrList lineage = python_lineage(view, class);
    FOR_EACH (path, lineage)
        if (!python_class(view, *path) && !python_base_is_marker(*path))
            return false;
    /* A decorator that we do not know may make a constructor of the fields. */
    FOR_EACH (parameter, stated->parameters)
        if (entity_member(class, MEMBER_FIELD, parameter->name))
            return false;
    return true;
}

static void compare_constructors(PythonComparison *context, Subject subject) {
    PythonView *old_view = &context->sides[SIDE_OLD].view,
               *new_view = &context->sides[SIDE_NEW].view;
    AUTO(statement_free) Statement old = statement_of(old_view, subject.old);
    AUTO(statement_free) Statement new = statement_of(new_view, subject.new);
    const Entity *before = old.author, *after = new.author;
    if (!before || !after) {
        if (before ? takes_nothing(new_view, subject.new, subject.old, &old)
                   : takes_nothing(old_view, subject.old, subject.new, &new))
            compare_parameter_lists(context->comparison, subject, &old, &new);
        return;
    }
    if (subject.old->kind == subject.new->kind && inherit_the_same(context, subject, before, after))
        return;
    if (before->owner && after->owner)
        subject = (Subject){before, after, python_join(subject.name, "__init__"),
                            subject.is_public ||
                                (before->owner == subject.old->name && !HAS(before, PRIVATE))};
    if (!HAS(before, OVERLOADED) && !HAS(after, OVERLOADED))
        compare_parameter_lists(context->comparison, subject, &old, &new);
    else if (before->owner && after->owner)
        compare_calls(context, subject);
}

void compare_calls(PythonComparison *context, Subject subject) {
    if (subject.old->kind == ENTITY_CLASS || subject.new->kind == ENTITY_CLASS) {
        compare_constructors(context, subject);
        return;
    }
    PythonView *old_view = &context->sides[SIDE_OLD].view,
               *new_view = &context->sides[SIDE_NEW].view;
    const Entity *first_new = subject.new;
    for (; subject.old; subject.old = python_next_overload(old_view, subject.old)) {
        subject.new = HAS(first_new, OVERLOADED)
                          ? closest_overload(new_view, subject.old, first_new)
                          : first_new;
        AUTO(statement_free) Statement old = statement_of(old_view, subject.old);
        AUTO(statement_free) Statement new = statement_of(new_view, subject.new);
        compare_parameter_lists(context->comparison, subject, &old, &new);
    }
}
