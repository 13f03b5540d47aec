/* Compares two definitions that one name leads to, and the members of two classes. */
#include "signatures/diff/python/compiled.h"
#include "signatures/diff/python/context.h"
#include "signatures/model/python/spell.h"
#include "signatures/resolve/python_calls.h"
#include "signatures/resolve/python_known.h"
#include "support/word_table.h"

#include <assert.h>
#include <string.h>

static Change *record_pair(PythonComparison *context, ChangeKind kind, Subject subject) {
    Change *change = subject_record(context->comparison, kind, subject);
    change->before = subject.old ? spell_python_entity(subject.old, false) : NULL;
    change->after = subject.new ? spell_python_entity(subject.new, false) : NULL;
    return change;
}

static bool is_constant_name(const char *name) {
    return is_upper(*name) && !strpbrk(name, "abcdefghijklmnopqrstuvwxyz") &&
           !strstr(name, "VERSION");
}

static bool is_enum(PythonView *view, const Entity *class) {
    StrList lineage = python_lineage(view, class);
    FOR_EACH (path, lineage)
        if (starts_with(*path, "enum."))
            return true;
    return false;
}

/* A change to a field of the subject's class. */
static Change *record_field(PythonComparison *context, ChangeKind kind, Subject class,
                            const Member *old, const Member *new) {
    const Member *field = old ? old : new;
    class.is_public = field && !HAS(field, PRIVATE);
    Change *change = subject_record(context->comparison, kind, class);
    change->member = field ? field->name : NULL;
    change->before = old ? spell_python_member(old, false) : NULL;
    change->after = new ? spell_python_member(new, false) : NULL;
    return change;
}

static bool is_data(Resolution member) {
    return member.field || HAS(member.entity, PROPERTY);
}

static Subject member_subject(Subject class, Str name, Resolution old, Resolution new) {
    Resolution earliest = old.reach == REACH_FOUND ? old : new;
    assert(earliest.entity);
    bool is_private = earliest.field ? HAS(earliest.field, PRIVATE) : HAS(earliest.entity, PRIVATE);
    /* A member that a public base has is still private in a private subclass. */
    bool is_inherited = (earliest.field ? earliest.entity->name : earliest.entity->owner) !=
                        (old.reach == REACH_FOUND ? class.old : class.new)->name;
    return (Subject){old.entity, new.entity, python_join(class.name, name),
                     !is_private && (class.is_public || !is_inherited)};
}

static Str spell_resolved(Resolution member) {
    return member.field ? spell_python_member(member.field, false)
                        : spell_python_entity(member.entity, false);
}

/* `def f(self, *args, **kwargs): super().f(*args, **kwargs)` accepts what the base method does. */
static bool only_passes_on(const Entity *method) {
    return HAS(method, OVERRIDE) && method->members.count == 2 &&
           parameter_is_variadic(method->members.items);
}

static void compare_methods(PythonComparison *context, Subject class, Subject method) {
    if (only_passes_on(method.old) != only_passes_on(method.new))
        return;
    ChangeVec *changes = &context->comparison->diff->changes;
    size_t first = changes->count;
    compare_definitions(context, method);
    /* If the class dropped its override, locate the changes at the class, not at the base. */
    for (size_t i = first; i < changes->count && method.new->owner != class.new->name; i++) {
        Change *change = &changes->items[i];
        change->file = class.new->file;
        change->line = class.new->line;
        change->owner = method.old->name == change->name ? NULL : method.old->name;
    }
}

/* A fast path: most functions are unchanged. */
static bool is_untouched(const PythonComparison *context, const Entity *old, const Entity *new) {
    return old->kind == ENTITY_FUNCTION && !HAS(old, OVERLOADED) && entity_equal(old, new) &&
           !map_has(&context->sides[SIDE_NEW].branched, new->name) &&
           !parameter_flagged(old->members, FLAG_HANDED_ON);
}

static void compare_members(PythonComparison *context, Subject class, Str name, Resolution old,
                            Resolution new) {
    if (old.field && new.field) {
        if (old.field->value != new.field->value && old.field->value &&new.field->value &&
            !HAS(old.field, INIT_FIELD) &&
            (is_constant_name(name) || is_enum(&context->sides[SIDE_OLD].view, class.old)))
            record_field(context, CHANGE_VALUE_CHANGED, class, old.field, new.field);
        return;
    }
    if (!old.field && !new.field && is_untouched(context, old.entity, new.entity))
        return;
    Subject member = member_subject(class, name, old, new);
    if (!is_data(old) && !is_data(new)) {
        compare_methods(context, class, member);
        return;
    }
    /* A plain attribute may hold a function, so only a property proves that calls differ. */
    bool was_writable = old.field ? HAS(old.field, INSTANCE) || HAS(old.field, INIT_FIELD)
                                  : HAS(old.entity, WRITABLE);
    bool read_only = !new.field &&HAS(new.entity, PROPERTY) && !HAS(new.entity, WRITABLE);
    bool kind_differs = is_data(old) != is_data(new) && !old.field && !new.field;
    if (!kind_differs && !(was_writable && read_only))
        return;
    Change *change = subject_record(
        context->comparison, kind_differs ? CHANGE_DECLARATION_KIND_CHANGED : CHANGE_SETTER_REMOVED,
        member);
    change->before = spell_resolved(old);
    change->after = spell_resolved(new);
}

/* If an ancestor also lost the member, folds the change under the ancestor's. */
static void fold_under_ancestor(PythonComparison *context, const Change *change,
                                const Entity *class, Str name) {
    PythonSide *old = &context->sides[SIDE_OLD];
    StrList lineage = python_lineage(&old->view, class);
    /* Classes after the last declarer in the MRO cannot have inherited the member. */
    for (; lineage.count > 1; lineage.count--) {
        const Entity *last = python_class(&old->view, VEC_LAST(lineage));
        if (last && python_own_attribute(&old->view, last, name).reach == REACH_FOUND)
            break;
    }
    for (size_t i = 1; i < lineage.count; i++) {
        const Entity *ancestor = python_class(&old->view, lineage.items[i]);
        const DefinitionMatch *match = map_get(&old->matches, ancestor);
        if (!match || !match->counterpart || match->counterpart->kind != ENTITY_CLASS ||
            HAS(ancestor, PRIVATE))
            continue;
        Resolution had = python_attribute(&old->view, ancestor, name);
        Reach has =
            python_attribute(&context->sides[SIDE_NEW].view, match->counterpart, name).reach;
        if (had.reach != REACH_FOUND || has > REACH_UNCERTAIN)
            continue;
        /* A field's finding is named after its class, which may have moved. */
        const DefinitionMatch *holder = had.field ? map_get(&old->matches, had.entity) : NULL;
        const Entity *named = holder && holder->counterpart ? holder->counterpart : had.entity;
        fold_under_name(context->comparison, change,
                        (CauseName){SPACE_PYTHON, named->name, had.field ? name : NULL, false});
        return;
    }
}

static bool sets_any_attribute(PythonView *view, const Entity *class) {
    StrList lineage = python_lineage(view, class);
    FOR_EACH (path, lineage)
        if (python_class(view, *path) && HAS(python_class(view, *path), INSTANCE))
            return true;
    return false;
}

static const Entity *renamed_method(PythonComparison *context, Subject class, const Entity *old) {
    const Entity *found = NULL;
    const EntityChain *it = map_get(&context->sides[SIDE_NEW].members, class.new->name);
    for (size_t tried = 0; it && tried < 256; it = it->next, tried++) {
        if (!is_renamed_to(context, old, it->entity) ||
            python_attribute(&context->sides[SIDE_OLD].view, class.old,
                             str_intern(python_leaf(it->entity->name)))
                    .reach == REACH_FOUND)
            continue;
        if (found)
            return NULL;
        found = it->entity;
    }
    return found;
}

/* Whether only a base from another package could still supply a method that the class defined. It
 * hardly does: an override would have been one of a hook, or have called super(). A stub may just
 * have repeated what is inherited. */
static bool is_own_under_foreign_base(PythonView *view, const Entity *class, Resolution old,
                                      Str name) {
    StrList lineage = python_lineage(view, class);
    FOR_EACH (path, lineage)
        if (python_class(view, *path) && HAS(python_class(view, *path), OPEN))
            return false;
    return !old.field && old.entity->kind == ENTITY_FUNCTION && *name != '_' &&
           old.entity->origin != ORIGIN_STUB &&
           !word_row_matches(word_table_row("python/idioms.txt", "hooks"), name);
}

static void record_lost_member(PythonComparison *context, Subject class, Str name, Resolution old,
                               Reach reach) {
    bool is_own = reach == REACH_UNCERTAIN &&
                  is_own_under_foreign_base(&context->sides[SIDE_NEW].view, class.new, old, name);
    bool obscured = (reach == REACH_UNCERTAIN && !is_own) ||
                    (old.field && HAS(old.field, INSTANCE) &&
                     sets_any_attribute(&context->sides[SIDE_NEW].view, class.new));
    /* Removing an override leaves the inherited method of another package's base. */
    if (HAS(class.new, UNREADABLE) ||
        (reach == REACH_UNCERTAIN && !old.field && HAS(old.entity, OVERRIDE)))
        return;
    ChangeKind kind = obscured                           ? CHANGE_NAME_OBSCURED
                      : is_data(old)                     ? CHANGE_ATTRIBUTE_REMOVED
                      : old.entity->kind == ENTITY_CLASS ? CHANGE_CLASS_REMOVED
                                                         : CHANGE_METHOD_REMOVED;
    Change *change =
        old.field ? record_field(context, kind, class, old.field, NULL)
                  : record_pair(context, kind, member_subject(class, name, old, (Resolution){0}));
    change->circumstances = is_own ? GIVEN(UNKNOWN_BASE) : 0;
    fold_under_ancestor(context, change, class.old, name);
    const Entity *renamed = old.field ? NULL : renamed_method(context, class, old.entity);
    if (!old.field && old.entity->note)
        change->hint = (Hint){HINT_NOTE, old.entity->note};
    else if (renamed)
        change->hint = (Hint){HINT_SIMILAR, str_intern(python_leaf(renamed->name))};
}

/* What such a class does not show, it may have all the same. */
static bool is_partly_read(const Entity *class) {
    return class->origin == ORIGIN_BINARY && HAS(class, OPEN);
}

static void record_gained_member(PythonComparison *context, Subject class, Str name,
                                 Resolution new) {
    if (HAS(class.old, UNREADABLE) || is_partly_read(class.old))
        return;
    if (new.field) {
        record_field(context, CHANGE_ATTRIBUTE_ADDED, class, NULL, new.field);
        return;
    }
    ChangeKind kind = HAS(new.entity, ABSTRACT)          ? CHANGE_ABSTRACT_METHOD_ADDED
                      : is_data(new)                     ? CHANGE_ATTRIBUTE_ADDED
                      : new.entity->kind == ENTITY_CLASS ? CHANGE_CLASS_ADDED
                                                         : CHANGE_METHOD_ADDED;
    record_pair(context, kind, member_subject(class, name, (Resolution){0}, new));
}

/* `own` is what the class of `side` itself has under the name. */
static void follow_member(PythonComparison *context, Subject class, Side side, Str name,
                          Resolution own) {
    static const char no_members[] =
        "__init__ __new__ __post_init__ __all__ __doc__ __module__ __name__ __qualname__";
    static const char python2_hooks[] =
        "__getslice__ __setslice__ __delslice__ __nonzero__ "
        "__unicode__ __cmp__ __coerce__ __long__ __div__ __rdiv__ __idiv__";
    if (own.reach != REACH_FOUND ||
        (starts_with(name, "__") && (word_in(name, no_members) || word_in(name, python2_hooks))))
        return;
    const Entity *other = side == SIDE_OLD ? class.new : class.old;
    Resolution there = python_attribute(&context->sides[!side].view, other, name);
    /* Changes to a dataclass's fields are reported by comparing the constructors. */
    bool is_parameter = own.field && HAS(own.field, INIT_FIELD) && HAS(class.old, GENERATED_INIT) &&
                        HAS(class.new, GENERATED_INIT);
    if (there.reach == REACH_FOUND) {
        bool is_inherited = (there.field ? there.entity->name : there.entity->owner) != other->name;
        if (side == SIDE_OLD)
            compare_members(context, class, name, own, there);
        else if (is_inherited)
            compare_members(context, class, name, there, own);
    } else if (there.reach != REACH_EXTERNAL && !is_parameter) {
        if (side == SIDE_OLD)
            record_lost_member(context, class, name, own, there.reach);
        else
            record_gained_member(context, class, name, own);
    }
}

/* Advances the sorted chain `others` to the entity with `member`'s path; NULL if there is none. */
static const Entity *twin_of(const Entity *member, const EntityChain **others) {
    while (*others && (*others)->entity->name != member->name &&
           strcmp((*others)->entity->name, member->name) < 0)
        *others = (*others)->next;
    return *others && (*others)->entity->name == member->name ? (*others)->entity : NULL;
}

static void follow_members(PythonComparison *context, Subject class, Side side) {
    PythonSide *here = &context->sides[side];
    const Entity *owner = side == SIDE_OLD ? class.old : class.new;
    const Entity *other = side == SIDE_OLD ? class.new : class.old;
    if (owner->members.count != other->members.count || !entity_equal(owner, other))
        FOR_EACH (field, owner->members)
            if (field->kind == MEMBER_FIELD)
                follow_member(context, class, side, field->name,
                              (Resolution){.reach = REACH_FOUND, .entity = owner, .field = field});
    const EntityChain *others = map_get(&context->sides[!side].members, other->name);
    for (const EntityChain *it = map_get(&here->members, owner->name); it; it = it->next) {
        const Entity *twin = twin_of(it->entity, &others);
        if (twin && is_untouched(context, it->entity, twin))
            continue;
        Str name = str_intern(python_leaf(it->entity->name));
        follow_member(context, class, side, name,
                      it->entity->kind == ENTITY_ALIAS
                          ? python_attribute(&here->view, owner, name)
                          : (Resolution){.reach = REACH_FOUND, .entity = it->entity});
    }
}

/* Whether the class `other`, of the opposite side, derives from the counterpart of `base`. */
static bool still_derives(PythonComparison *context, Side side, Str base, const Entity *other) {
    StrList lineage = python_lineage(&context->sides[!side].view, other);
    FOR_EACH (path, lineage)
        if (*path == base)
            return true;
    PythonSide *here = &context->sides[side];
    const DefinitionMatch *match = map_get(&here->matches, python_class(&here->view, base));
    FOR_EACH (path, lineage)
        if ((match && match->counterpart && *path == match->counterpart->name) ||
            str_equal(python_leaf(*path), python_leaf(base)) || python_base_includes(*path, base))
            return true;
    /* Nobody can name a base that a call makes, such as with_metaclass(...). */
    return python_base_is_marker(base) || ends_with(base, ")");
}

void list_own_members(const PythonSide *side, const Entity *class, StrVec *names) {
    for (const EntityChain *it = map_get(&side->members, class->name); it; it = it->next)
        VEC_PUSH(names, str_intern(python_leaf(it->entity->name)));
    FOR_EACH (field, class->members)
        if (field->kind == MEMBER_FIELD)
            VEC_PUSH(names, field->name);
}

/* Appends the public members that the class inherited from `base` and no longer has. */
static void list_lost_through(PythonComparison *context, Subject class, const Entity *base,
                              StrVec *lost) {
    AUTO_VEC StrVec names = {0};
    list_own_members(&context->sides[SIDE_OLD], base, &names);
    FOR_EACH (name, names)
        if (**name != '_' &&
            python_attribute(&context->sides[SIDE_NEW].view, class.new, *name).reach ==
                REACH_ABSENT)
            VEC_PUSH(lost, python_join(class.name, *name));
}

/* Whether the class has gained a base of which nothing is known. */
static bool gains_unknown_base(PythonComparison *context, Subject class) {
    PythonView *view = &context->sides[SIDE_NEW].view;
    StrList lineage = python_lineage(view, class.new);
    FOR_EACH (path, lineage)
        if (!python_class(view, *path) && python_parent(*path) && !python_is_standard(*path) &&
            !known_base_attributes(*path) && !still_derives(context, SIDE_NEW, *path, class.old))
            return true;
    return false;
}

static void record_lost_base(PythonComparison *context, Subject class, Str path) {
    PythonView *view = &context->sides[SIDE_OLD].view;
    const Entity *base = python_class(view, path);
    AUTO_VEC StrVec lost = {0};
    StrList lineage = base ? python_lineage(view, base) : (StrList){0};
    FOR_EACH (ancestor, lineage)
        if (python_class(view, *ancestor) &&
            !still_derives(context, SIDE_OLD, *ancestor, class.new))
            list_lost_through(context, class, python_class(view, *ancestor), &lost);
    /* Users do not test isinstance against a private base, so only its lost members matter. */
    class.is_public &= !base || !HAS(base, PRIVATE) || lost.count;
    Change *change = record_pair(context, CHANGE_BASE_REMOVED, class);
    change->member = str_intern(python_leaf(path));
    change->circumstances = !base && gains_unknown_base(context, class) ? GIVEN(OTHER_BASE) : 0;
    change->affects = comparison_keep_names(context->comparison, &lost);
}

/* The class's own __init__, if that alone says what calls of the class take; else NULL. */
static const Entity *plain_constructor(const PythonSide *side, const Entity *class) {
    const Entity *init = NULL;
    for (const EntityChain *it = map_get(&side->members, class->name); it; it = it->next) {
        if (!starts_with(it->entity->name, class->name))
            return NULL;
        const char *name = it->entity->name + str_length(class->name);
        if (str_equal(name, ".__new__"))
            return NULL;
        if (strcmp(name, ".__new__") > 0)
            break;
        init = str_equal(name, ".__init__") ? it->entity : init;
    }
    return init && !HAS(class, GENERATED_INIT) && !parameter_flagged(init->members, FLAG_FORWARDED)
               ? init
               : NULL;
}

/* A fast path: most constructors are unchanged. */
static bool keeps_constructor(const PythonComparison *context, Subject class) {
    const Entity *old = plain_constructor(&context->sides[SIDE_OLD], class.old);
    const Entity *new = old ? plain_constructor(&context->sides[SIDE_NEW], class.new) : NULL;
    return new &&is_untouched(context, old, new);
}

static void compare_classes(PythonComparison *context, Subject class) {
    FOR_EACH (base, class.old->members)
        if (base->kind == MEMBER_BASE && !is_partly_read(class.new) &&
            !still_derives(context, SIDE_OLD, base->name, class.new))
            record_lost_base(context, class, base->name);
    FOR_EACH (base, class.new->members)
        if (base->kind == MEMBER_BASE && !still_derives(context, SIDE_NEW, base->name, class.old))
            record_pair(context, CHANGE_BASE_ADDED, class)->member =
                str_intern(python_leaf(base->name));
    if (!HAS(class.old, UNREADABLE) && !HAS(class.new, UNREADABLE) &&
        !keeps_constructor(context, class))
        compare_calls(context, class);
    follow_members(context, class, SIDE_OLD);
    follow_members(context, class, SIDE_NEW);
}

static bool needs_instance(const Entity *function) {
    return function->owner && !HAS(function, STATIC) && !HAS(function, CLASS_METHOD);
}

static void compare_python_functions(PythonComparison *context, Subject subject) {
    const Entity *old = subject.old, *new = subject.new;
    if (HAS(old, ASYNC) != HAS(new, ASYNC))
        record_pair(context, CHANGE_ASYNC_CHANGED, subject);
    if (old->owner && !needs_instance(old) && needs_instance(new))
        record_pair(context, CHANGE_INSTANCE_REQUIRED, subject);
    if (!HAS(old, ABSTRACT) && HAS(new, ABSTRACT))
        record_pair(context, CHANGE_ABSTRACT_METHOD_ADDED, subject);
    compare_calls(context, subject);
    if (map_has(&context->sides[SIDE_NEW].branched, new->name))
        compare_alternatives(context, subject);
}

/* The class of a ready-made object, if users cannot name that class. */
static const Entity *private_class_of(PythonView *view, const Entity *variable) {
    Result result = python_result(view, python_follow(view, variable));
    const Entity *class = result.path && !result.form ? python_class(view, result.path) : NULL;
    return class && HAS(class, PRIVATE) ? class : NULL;
}

static void compare_variables(PythonComparison *context, Subject subject) {
    const Entity *old = subject.old, *new = subject.new;
    if (old->value && new->value &&
        old->value != new->value &&is_constant_name(python_leaf(old->name)))
        record_pair(context, CHANGE_VALUE_CHANGED, subject);
    subject.old = private_class_of(&context->sides[SIDE_OLD].view, old);
    subject.new = private_class_of(&context->sides[SIDE_NEW].view, new);
    const DefinitionMatch *match = map_get(&context->sides[SIDE_OLD].matches, subject.old);
    /* A class that kept its path is compared under that. */
    if (!subject.is_public || !match || !subject.old || !subject.new ||
        (match->kept.text && match->counterpart == subject.new))
        return;
    follow_members(context, subject, SIDE_OLD);
    follow_members(context, subject, SIDE_NEW);
}

static bool is_callable(const Entity *entity) {
    return entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_CLASS;
}

void compare_definitions(PythonComparison *context, Subject subject) {
    const Entity *old = subject.old, *new = subject.new;
    if ((!old->owner && is_untouched(context, old, new)) ||
        describe_same_binary(context->comparison->old, old, context->comparison->new, new))
        return;
    /* Entities are in flat arrays, so their two indexes combine into a unique key. */
    uintptr_t pair = 1 +
                     (uintptr_t)(old - context->sides[SIDE_OLD].snapshot->entities.items) *
                         context->sides[SIDE_NEW].snapshot->entities.count +
                     (uintptr_t)(new - context->sides[SIDE_NEW].snapshot->entities.items);
    if (map_slot(&context->compared, pair)->number++)
        return;
    if (HAS(old, DEPRECATED) != HAS(new, DEPRECATED) && is_callable(old) && is_callable(new))
        record_pair(context,
                    HAS(new, DEPRECATED) ? CHANGE_DEPRECATION_ADDED : CHANGE_DEPRECATION_REMOVED,
                    subject)
            ->hint = (Hint){new->note ? HINT_NOTE : HINT_NONE, new->note};
    if (old->kind == ENTITY_CLASS && new->kind == ENTITY_CLASS) {
        compare_classes(context, subject);
    } else if (old->kind == ENTITY_FUNCTION && new->kind == ENTITY_FUNCTION) {
        compare_python_functions(context, subject);
    } else if (is_callable(old) && is_callable(new)) {
        /* A function that becomes a class is called as before; the reverse loses the type. */
        record_pair(context, CHANGE_DECLARATION_KIND_CHANGED, subject)->circumstances =
            new->kind == ENTITY_CLASS ? GIVEN(WIDENED) : 0;
        compare_calls(context, subject);
    } else if (is_callable(old) && (new->kind == ENTITY_MODULE || new->value)) {
        record_pair(context, CHANGE_DECLARATION_KIND_CHANGED, subject);
    } else if (old->kind == ENTITY_VARIABLE && new->kind == ENTITY_VARIABLE) {
        compare_variables(context, subject);
    }
}
