/* Chooses the parameter lists to compare, for overloads and for own or inherited constructors. */
#include "signatures/diff/python/context.h"
#include "signatures/resolve/python_calls.h"
#include "signatures/resolve/python_known.h"

/* Keeps the search linear. The largest generated stubs have a few hundred overloads of a name. */
enum { MOST_OVERLOADS = 1024 };

static size_t likeness(MemberList old, MemberList new) {
    /* Equal lists win even over those that differ only in how a parameter is passed. */
    size_t merit = 1U + (old.count == new.count) + members_equal(old, new);
    for (size_t i = 0; i < old.count && i < new.count; i++) {
        const Member *left = &old.items[i], *right = &new.items[i];
        merit += 4U * (left->name == right->name) + 2U * (left->type == right->type) +
                 (left->value == right->value);
    }
    return merit;
}

/* The index of the new overload that accepts all calls to `old`, or else of the most similar. If
 * there are more than MOST_OVERLOADS, only those around index `near` are tried. */
static size_t closest_overload(const EntityRefs *overloads, const Entity *old, size_t near) {
    enum { TAKES_ALL = 1 << 20 };
    size_t end = near > MOST_OVERLOADS / 2 ? near + MOST_OVERLOADS / 2 : MOST_OVERLOADS;
    end = end < overloads->count ? end : overloads->count;
    size_t best = 0, best_merit = 0;
    for (size_t i = end > MOST_OVERLOADS ? end - MOST_OVERLOADS : 0; i < end; i++) {
        MemberList new = overloads->items[i]->members;
        size_t merit = likeness(old->members, new);
        /* One whose parameters are not known may take every call. */
        if (merit + TAKES_ALL > best_merit &&
            (HAS(overloads->items[i], OPAQUE) || !python_binding_lost(old->members, new)))
            merit += TAKES_ALL;
        if (merit > best_merit) {
            best = i;
            best_merit = merit;
        }
    }
    return best;
}

static bool states_own_constructor(const Entity *class, const Entity *signature) {
    return signature && (signature == class || signature->owner == class->name);
}

/* Whether both classes only inherit constructors that are compared as a pair elsewhere. */
static bool inherit_the_same(PythonComparison *context, Subject subject, const Entity *old,
                             const Entity *new) {
    if (states_own_constructor(subject.old, old) || states_own_constructor(subject.new, new))
        return false;
    PythonSide *side = &context->sides[SIDE_OLD];
    const DefinitionMatch *match =
        map_get(&side->matches, old->owner ? python_class(&side->view, old->owner) : old);
    return !match || (match->counterpart &&
                      match->counterpart->name == (new->owner ? new->owner : new->name));
}

/* Whether the interpreter calls the method implicitly, and so with positional arguments. */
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

static Signature signature_of(PythonView *view, const Entity *callable) {
    Signature signature = {0};
    signature.declarer = python_parameters(view, callable, &signature.parameters);
    /* A dataclass's own field is hardly one that its unknown base has too. */
    MemberVec *parameters = &signature.parameters;
    if (signature.declarer && signature.declarer->kind == ENTITY_CLASS && parameters->count >= 2 &&
        HAS(parameters->items, VAR_POSITIONAL))
        parameters->count--;
    if (is_operator(callable))
        FOR_EACH (parameter, signature.parameters)
            if (parameter_has_position(parameter) && !parameter->value)
                flags_set(&parameter->flags, FLAG_POSITIONAL_ONLY);
    return signature;
}

/* Whether `class`, which shows no constructor, certainly uses object's, while `other` defines its
 * own with the signature `stated`. */
static bool takes_nothing(PythonView *view, const Entity *class, const Entity *other,
                          const Signature *stated) {
    /* A mixin forwards its **kwargs to classes that are unknown here. */
    if (class->kind != ENTITY_CLASS || !states_own_constructor(other, stated->declarer) ||
        parameter_flagged(stated->declarer->members, FLAG_FORWARDED))
        return false;
    StrList lineage = python_lineage(view, class);
    FOR_EACH (path, lineage)
        if (!python_class(view, *path) && !python_base_is_marker(*path))
            return false;
    /* An unknown decorator may generate a constructor from the fields. */
    FOR_EACH (parameter, stated->parameters)
        if (member_index_find(&view->members, class, MEMBER_FIELD, parameter->name))
            return false;
    return true;
}

static void compare_constructors(PythonComparison *context, Subject subject) {
    PythonView *old_view = &context->sides[SIDE_OLD].view,
               *new_view = &context->sides[SIDE_NEW].view;
    AUTO(signature_free) Signature old = signature_of(old_view, subject.old);
    AUTO(signature_free) Signature new = signature_of(new_view, subject.new);
    const Entity *before = old.declarer, *after = new.declarer;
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

/* Each branch of an `if` is compared with its like. One that a side lacks is the same as the main
 * definition there. */
void compare_alternatives(PythonComparison *context, Subject subject) {
    for (unsigned ordinal = 1;; ordinal++) {
        const Entity *old =
            python_alternative(&context->sides[SIDE_OLD].view, subject.old, ordinal);
        const Entity *new =
            python_alternative(&context->sides[SIDE_NEW].view, subject.new, ordinal);
        if (!old && !new)
            return;
        /* Where only the old release had the branch, it may have been dropped with its platform. */
        if (new)
            compare_calls(context,
                          (Subject){old ? old : subject.old, new, subject.name, subject.is_public});
    }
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
        AUTO(signature_free) Signature old = signature_of(old_view, subject.old);
        AUTO(signature_free) Signature new = signature_of(new_view, subject.new);
        compare_parameter_lists(context->comparison, subject, &old, &new);
    }
}
