/* Which parameter lists to compare: those of overloads, and of constructors however inherited. */
#include "signatures/diff/python/context.h"
#include "signatures/python/calls.h"
#include "signatures/python/known_bases.h"

/* Keeps the search linear. The largest generated stubs have some hundreds of one name. */
enum { MOST_OVERLOADS = 1024 };

static size_t likeness(MemberList old, MemberList new) {
    size_t merit = 1 + (old.count == new.count);
    for (size_t i = 0; i < old.count && i < new.count; i++) {
        const Member *left = &old.items[i], *right = &new.items[i];
        merit += 4U * (left->name == right->name) + 2U * (left->type == right->type) +
                 (left->value == right->value);
    }
    return merit;
}

/*
 * The index of the new overload that takes all the calls of an old one; else of the one with most
 * of its names. Of too many, those around the index `near` are tried.
 */
static size_t closest_overload(const EntityRefs *overloads, const Entity *old, size_t near) {
    enum { TAKES_ALL = 1 << 20 };
    size_t end = near > MOST_OVERLOADS / 2 ? near + MOST_OVERLOADS / 2 : MOST_OVERLOADS;
    end = end < overloads->count ? end : overloads->count;
    size_t best = 0, best_merit = 0;
    for (size_t i = end > MOST_OVERLOADS ? end - MOST_OVERLOADS : 0; i < end; i++) {
        MemberList new = overloads->items[i]->members;
        size_t merit = likeness(old->members, new);
        if (merit + TAKES_ALL > best_merit && !python_binding_lost(old->members, new))
            merit += TAKES_ALL;
        if (merit > best_merit) {
            best = i;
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

/* Whether the interpreter calls the method for a piece of syntax, which it does by position. */
static bool is_operator(const Entity *callable) {
    static const char arithmetic[] = "add__ sub__ mul__ matmul__ truediv__ floordiv__ mod__ "
                                     "divmod__ pow__ lshift__ rshift__ and__ or__ xor__";
    static const char others[] =
        "eq__ ne__ lt__ le__ gt__ ge__ getitem__ setitem__ delitem__ missing__ contains__ "
        "class_getitem__ getattr__ getattribute__ setattr__ delattr__ get__ set__ delete__ "
        "set_name__ exit__ aexit__ format__ round__ setstate__ instancecheck__ subclasscheck__";
    const char *name = python_leaf(callable->name);
    if (!callable->owner || !starts_with(name, "__"))
        return false;
    name += 2;
    return word_in(name, others) || word_in(name, arithmetic) ||
           ((*name == 'r' || *name == 'i') && word_in(name + 1, arithmetic));
}

static Statement statement_of(PythonView *view, const Entity *callable) {
    Statement statement = {0};
    statement.author = python_parameters(view, callable, &statement.parameters);
    if (is_operator(callable))
        FOR_EACH (parameter, statement.parameters)
            if (parameter_has_position(parameter) && !parameter->value)
                parameter->flags |= FLAG(POSITIONAL_ONLY);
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
        if (member_index_find(&view->members, class, MEMBER_FIELD, parameter->name))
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
    AUTO_VEC EntityRefs overloads = {0};
    for (const Entity *new = subject.new; new; new = python_next_overload(new_view, new))
        VEC_PUSH(&overloads, new);
    for (size_t furthest = 0; subject.old;
         subject.old = python_next_overload(old_view, subject.old)) {
        if (overloads.count > 1) {
            size_t closest = closest_overload(&overloads, subject.old, furthest);
            furthest = closest > furthest ? closest : furthest;
            subject.new = overloads.items[closest];
        }
        AUTO(statement_free) Statement old = statement_of(old_view, subject.old);
        AUTO(statement_free) Statement new = statement_of(new_view, subject.new);
        compare_parameter_lists(context->comparison, subject, &old, &new);
    }
}
