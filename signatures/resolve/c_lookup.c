#include "signatures/resolve/c_lookup.h"

#include "signatures/model/conditions.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/spell.h"
#include "signatures/resolve/c_scopes.h"
#include "signatures/resolve/presence.h"

#include <string.h>

enum { MOST_STEPS = 64 }; /* through aliases and bases, which may loop in a damaged release */

/* What a search looks at besides the declarations of the default configuration. */
typedef enum Breadth {
    BREADTH_USUAL,
    BREADTH_HIDDEN,   /* the bases, even for a name that the class declares */
    BREADTH_VARIANTS, /* first, what other configurations declare instead */
} Breadth;

typedef struct NameSearch {
    const ReleaseView *release;
    Space space;
    int steps;
    const Entity *entity; /* the first that was found */
    const Type *type;     /* of the first variable, constant or field */
    Str constructed;      /* the first type, which a call constructs */
    EntityRefs *callees;
    Breadth breadth;
    bool has_variants;   /* some configuration declares a name on the way otherwise */
    bool has_default;    /* something that was found needs no feature macro */
    bool takes_any_call; /* it may be a type, an object or something unreadable */
    bool is_field;       /* one of a known type; `entity` is its record */
    bool is_uncertain;   /* a part of the member's type is not known */
} NameSearch;

Arity c_arity(const Entity *callee) {
    Arity arity = {0};
    bool is_open = HAS(callee, VARIADIC) || (HAS(callee, UNPROTOTYPED) && !HAS(callee, EXTERN_C));
    FOR_EACH (member, callee->members) {
        if (member->kind != MEMBER_PARAMETER)
            continue;
        bool is_pack =
            HAS(callee, TEMPLATE) && member->type && strstr(member->type->notation, "...");
        is_open |= is_pack;
        arity.least += !member->value && !is_pack;
        arity.most++;
    }
    /* GNU's `rest...` is stored as a parameter, and shows by the lack of __VA_ARGS__. */
    if (callee->kind == ENTITY_MACRO && HAS(callee, VARIADIC) && arity.least &&
        !(callee->value && strstr(callee->value, "__VA_")))
        arity.least--;
    if (callee->kind == ENTITY_MACRO && arity.least == 1)
        arity.least = 0; /* F() passes one empty argument */
    arity.most = is_open ? SIZE_MAX : arity.most;
    return arity;
}

static void note_object(NameSearch *search, const Entity *entity) {
    search->takes_any_call = true;
    if (search->type || search->constructed || HAS(entity, TEMPLATE))
        return;
    if (entity->kind == ENTITY_VARIABLE)
        search->type = entity->type;
    else if (entity->kind == ENTITY_ENUMERATOR && entity->owner)
        search->type = type_named(TYPE_ENUM, entity->owner);
    else if (entity->kind == ENTITY_TYPEDEF || entity_is_tag(entity))
        search->constructed = entity->name;
}

static void declarations_of(NameSearch *search, Str name, EntityRefs *found) {
    if (search->space == SPACE_SOURCE && view_first(search->release, SPACE_VARIANT, name)) {
        search->has_variants = true;
        if (search->breadth == BREADTH_VARIANTS)
            view_named(search->release, SPACE_VARIANT, name, found);
    }
    view_named(search->release, search->space, name, found);
}

static void search_name(NameSearch *search, Str name) {
    AUTO_VEC EntityRefs found = {0};
    if (search->steps++ < MOST_STEPS)
        declarations_of(search, name, &found);
    FOR_EACH (each, found) {
        const Entity *entity = *each;
        search->entity = search->entity ? search->entity : entity;
        search->has_default |= !condition_is_feature(entity->condition);
        bool is_callable = entity->kind == ENTITY_FUNCTION || HAS(entity, FUNCTION_LIKE);
        if (entity->kind == ENTITY_MACRO && !is_callable && entity->target)
            search_name(search, entity->target);
        else if (!is_callable || HAS(entity, UNREADABLE))
            note_object(search, entity);
        else
            VEC_PUSH(search->callees, entity);
    }
}

static Str leaf_type_name(const Type *type) {
    while (type && (type_is_indirect(type) || type->kind == TYPE_QUALIFIED))
        type = type->inner;
    return type ? type->name : NULL;
}

/* A base that depends on a template's parameter is stored as written, within the class's scope. */
static Str base_name(const NameSearch *search, const Entity *class, const Member *base) {
    bool is_as_written = base->type && base->type->kind == TYPE_VERBATIM &&
                         strchr(base->name, '<') && search->space == SPACE_SOURCE;
    for (Str scope = cxx_parent(class->name); is_as_written && scope; scope = cxx_parent(scope)) {
        AUTO_VEC StrVec names = {0};
        c_declared_names(search->release, cxx_join(scope, cxx_without_arguments(base->name)),
                         &names);
        if (names.count)
            return *names.items;
    }
    return base->name;
}

/* An unscoped enum's constants are stored beside it, but `Enum::constant` names them too. */
static void search_enumerator(NameSearch *search, const Entity *enumeration, Str member) {
    Str scope = cxx_parent(enumeration->name), name = scope ? cxx_join(scope, member) : member;
    const Entity *constant = view_first(search->release, search->space, name);
    if (constant && constant->kind == ENTITY_ENUMERATOR && constant->owner == enumeration->name)
        search_name(search, name);
}

static void search_member(NameSearch *search, Str type, Str member) {
    AUTO_VEC EntityRefs found = {0};
    if (type && search->steps++ < MOST_STEPS) {
        type = cxx_without_arguments(type);
        search_name(search, str_format("%s::%s", type, member));
        declarations_of(search, type, &found);
    }
    search->is_uncertain |= !found.count;
    bool sees_hidden = search->breadth == BREADTH_HIDDEN ||
                       (found.count && c_class_uses(search->release, type, member));
    FOR_EACH (each, found) {
        const Entity *entity = *each;
        Str target = entity->kind == ENTITY_MACRO     ? entity->target
                     : entity->kind == ENTITY_TYPEDEF ? leaf_type_name(entity->type)
                                                      : type;
        search->is_uncertain |=
            HAS(entity, UNKNOWN_LAYOUT) ||
            presence_of_missing_member(search->release, entity, member) == PRESENCE_UNKNOWN;
        const Member *field = search->entity ? NULL : entity_member(entity, MEMBER_FIELD, member);
        if (field) {
            search->entity = entity;
            search->type = field->type;
            search->is_field = !HAS(field, UNKNOWN_TYPE);
            search->has_default |= !condition_is_feature(entity->condition);
        }
        if (!search->entity && entity->kind == ENTITY_ENUM)
            search_enumerator(search, entity, member);
        if ((!search->entity || sees_hidden) && target != type)
            search_member(search, target, member);
        FOR_EACH (base, entity->members)
            if (base->kind == MEMBER_BASE && (!search->entity || sees_hidden))
                search_member(search, base_name(search, entity, base), member);
    }
}

/* Debug info has no using-directives, and a name that nothing declares stands for itself. */
static StrVec declared_names(const NameSearch *search, Str written) {
    StrVec names = {0};
    if (search->space == SPACE_SOURCE)
        c_declared_names(search->release, written, &names);
    if (!names.count)
        VEC_PUSH(&names, written);
    return names;
}

/* `Outer::Inner` may be declared in a base of Outer, or in what a typedef Outer stands for. */
static Str declared_holder(const NameSearch *search, Str written, int depth) {
    AUTO_VEC StrVec names = declared_names(search, written);
    Str parent = cxx_parent(written);
    if (!parent || depth == MOST_STEPS || view_first(search->release, search->space, *names.items))
        return *names.items;
    AUTO_VEC EntityRefs callees = {0};
    NameSearch inner = {.release = search->release, .space = search->space, .callees = &callees};
    search_member(&inner, declared_holder(search, parent, depth + 1),
                  str_intern(cxx_leaf(written)));
    return inner.constructed ? inner.constructed : *names.items;
}

/* C keeps a field's old name as a macro, as in `#define st_mtime st_mtim.tv_sec`. */
static void search_field_macro(NameSearch *search, Str type, Str member) {
    const Entity *macro = view_find(search->release, search->space, member, macro_scope());
    if (!macro || !macro->value || HAS(macro, FUNCTION_LIKE))
        return;
    Str field = str_intern_n(macro->value, identifier_length(macro->value));
    search_member(search, type, field);
    if (field != macro->value)
        search->type = NULL;
}

static NameSearch search_for(const ReleaseView *release, CReference reference, Breadth breadth,
                             EntityRefs *callees) {
    NameSearch search = {.release = release,
                         .breadth = breadth,
                         .space = reference.in_debug ? SPACE_DEBUG : SPACE_SOURCE,
                         .callees = callees};
    Str holder = reference.member ? reference.name : cxx_parent(reference.name);
    holder = holder ? declared_holder(&search, holder, 0) : NULL;
    if (reference.member || (holder && view_first(release, search.space, holder))) {
        search_member(&search, holder,
                      reference.member ? reference.member : str_intern(cxx_leaf(reference.name)));
        if (reference.member && !search.entity)
            search_field_macro(&search, holder, reference.member);
        return search;
    }
    AUTO_VEC StrVec names = declared_names(&search, reference.name);
    FOR_EACH (name, names)
        search_name(&search, *name);
    return search;
}

void c_callees(const ReleaseView *release, CReference reference, EntityRefs *callees) {
    search_for(release, reference, BREADTH_USUAL, callees);
}

static bool takes_count(const Entity *callee, Arity arguments) {
    Arity arity = c_arity(callee);
    return arguments.most >= arity.least && arguments.least <= arity.most;
}

/* The first parameter that cannot take its argument, or NULL. */
static const Member *refusing_parameter(const ReleaseView *release, const Entity *callee,
                                        CReference reference) {
    MemberList parameters = members_of_kind(callee, MEMBER_PARAMETER);
    for (size_t i = 0; reference.values && i < reference.arguments.least && i < parameters.count;
         i++) {
        const Type *type = parameters.items[i].type;
        if (!type || strstr(type->notation, "...")) /* a macro's, or a pack */
            break;
        if (!c_may_convert(release, reference.values[i], type, reference.in_c))
            return &parameters.items[i];
    }
    return NULL;
}

static bool takes(const ReleaseView *release, const Entity *callee, CReference reference) {
    return takes_count(callee, reference.arguments) &&
           !refusing_parameter(release, callee, reference);
}

/* Where a class's using-declarations are not stored, one may bring in a base's overload. */
static bool hidden_overload_takes(const ReleaseView *release, CReference reference) {
    AUTO_VEC EntityRefs callees = {0};
    if (reference.in_debug || !c_knows_usings(release))
        search_for(release, reference, BREADTH_HIDDEN, &callees);
    FOR_EACH (callee, callees)
        if (takes(release, *callee, reference))
            return true;
    return false;
}

/* Overloads are not ranked, so the result is known only if all that take the call agree on it. */
static CLookup choose_callee(const NameSearch *search, CReference reference) {
    CLookup found = {.entity = search->entity};
    FOR_EACH (each, *search->callees) {
        if (!takes(search->release, *each, reference))
            continue;
        const Type *result = (*each)->kind == ENTITY_FUNCTION ? (*each)->type : NULL;
        found.type = !found.callee || found.type == result ? result : NULL;
        found.callee = found.callee ? found.callee : *each;
    }
    if (!reference.is_call || search->takes_any_call)
        found.type = NULL;
    return found;
}

/* No overload takes the call. One with the right number of parameters explains that best. */
static CLookup explain_refusal(const NameSearch *search, CReference reference) {
    CLookup found = {.entity = search->entity, .callee = VEC_LAST(*search->callees)};
    found.verdict = (Verdict){CAUSE_ARGUMENT_COUNT, spell_entity(found.callee)};
    FOR_EACH (each, *search->callees) {
        const Member *parameter = takes_count(*each, reference.arguments)
                                      ? refusing_parameter(search->release, *each, reference)
                                      : NULL;
        if (!parameter)
            continue;
        size_t index = (size_t)(parameter - members_of_kind(*each, MEMBER_PARAMETER).items);
        found.callee = *each;
        found.refusing = parameter->type;
        found.verdict = (Verdict){CAUSE_ARGUMENT_TYPE,
                                  str_format("%zu, %s, does not convert to %s", index + 1,
                                             spell_type(reference.values[index].type, NULL),
                                             spell_member(parameter))};
        break;
    }
    return found;
}

/* Whether the name may lead to `elsewhere` through a using-directive that was not stored. */
static bool may_be_redirected(const ReleaseView *release, CReference reference,
                              const Entity *elsewhere) {
    return !c_knows_usings(release) && !reference.member &&
           cxx_parent(elsewhere->name) != cxx_parent(reference.name) &&
           !view_first(release, SPACE_SOURCE, reference.name) &&
           view_first(release, SPACE_SOURCE, elsewhere->name);
}

static bool is_builtin(const ReleaseView *release, const Type *type) {
    type = c_plain_type(release, type);
    return type && type->kind == TYPE_BUILTIN;
}

/* The answer if what was found were all that there is. */
static CLookup conclude(const NameSearch *search, CReference reference) {
    CLookup found = choose_callee(search, reference);
    if (found.callee)
        return found;
    if (search->callees->count && !search->takes_any_call)
        return explain_refusal(search, reference);
    if (!found.entity)
        found.verdict = (Verdict){reference.member ? CAUSE_MEMBER_MISSING : CAUSE_NAME_MISSING,
                                  reference.member};
    else if (!reference.is_call)
        found.type = search->type;
    else if (reference.member && search->is_field && is_builtin(search->release, search->type))
        found.verdict = (Verdict){CAUSE_MEMBER_MISSING, str_format("%s()", reference.member)};
    else if (search->constructed)
        found.type = c_type_named(search->release, search->constructed);
    return found;
}

/* The consumer's configuration is not known, so only what holds in all of them is kept. */
static void weigh_variants(const ReleaseView *release, CReference reference, CLookup *found) {
    AUTO_VEC EntityRefs callees = {0};
    NameSearch search = search_for(release, reference, BREADTH_VARIANTS, &callees);
    CLookup other = conclude(&search, reference);
    if (other.type != found->type)
        found->type = NULL;
    if (found->verdict.cause && !other.verdict.cause)
        found->verdict = (Verdict){CAUSE_FEATURE, NULL};
}

CLookup c_look_up(const ReleaseView *release, CReference reference, const Entity *elsewhere) {
    AUTO_VEC EntityRefs callees = {0};
    NameSearch search = search_for(release, reference, BREADTH_USUAL, &callees);
    CLookup found = conclude(&search, reference);
    found.needs_feature = found.entity && !search.has_default;
    if (search.has_variants)
        weigh_variants(release, reference, &found);
    if (cause_status(found.verdict.cause) != USE_FAILS)
        return found;
    if (search.is_uncertain || !view_has(release, space_evidence[search.space]) ||
        (callees.count && hidden_overload_takes(release, reference)) ||
        (elsewhere && elsewhere->space == SPACE_SOURCE &&
         (presence_of_missing(release, elsewhere) == PRESENCE_UNKNOWN ||
          may_be_redirected(release, reference, elsewhere))))
        found.verdict = (Verdict){CAUSE_NO_EVIDENCE, NULL};
    return found;
}
