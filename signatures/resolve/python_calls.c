#include "signatures/resolve/python_calls.h"

#include "signatures/model/python/spell.h"
#include "signatures/resolve/python_known.h"
#include "support/word_table.h"

/* For many such questions: maps each keyword to its parameter. The caller frees it. */
static Map parameters_by_keyword(MemberList parameters) {
    Map keywords = {0};
    for (size_t i = parameters.count; i-- > 0;)
        if (parameters.items[i].name && parameter_has_keyword(&parameters.items[i]))
            map_put(&keywords, parameters.items[i].name, &parameters.items[i]);
    return keywords;
}

static StrList after_first(StrList lineage) {
    return (StrList){lineage.items + 1, lineage.count - 1};
}

static Member catch_all(const char *name, Flags flags) {
    return (Member){.kind = MEMBER_PARAMETER, .name = str_intern(name), .flags = flags};
}

static bool may_inherit_fields(PythonView *view, const Entity *class) {
    StrList lineage = python_lineage(view, class);
    FOR_EACH (path, lineage)
        if (!python_class(view, *path) && !known_base_attributes(*path) &&
            !word_row_matches(word_table_row("python/idioms.txt", "fieldless-bases"), *path))
            return true;
    return false;
}

/* Bases' fields come first, and one that is redefined keeps its place. */
static void add_fields(PythonView *view, const Entity *class, MemberVec *parameters) {
    AUTO_VEC MemberVec fields = {0};
    AUTO(map_free) Map places = {0};
    StrList lineage = python_lineage(view, class);
    for (size_t i = lineage.count; i-- > 0;) {
        const Entity *ancestor = python_class(view, lineage.items[i]);
        for (size_t j = 0; ancestor && j < ancestor->members.count; j++) {
            Member field = ancestor->members.items[j];
            /* A ClassVar or `init=False` takes an inherited field out of the constructor. */
            bool withdraws = field.kind == MEMBER_FIELD && field.type && !HAS(&field, INSTANCE) &&
                             HAS(ancestor, GENERATED_INIT) && map_has(&places, field.name);
            if (!HAS(&field, INIT_FIELD) && !withdraws)
                continue;
            field.kind = HAS(&field, INIT_FIELD) ? MEMBER_PARAMETER : MEMBER_FIELD;
            field.flags = FLAGS_UNION(flag_if(FLAG_KEYWORD_ONLY, HAS(&field, KEYWORD_ONLY)),
                                      flag_if(FLAG_INHERITED, i));
            size_t *place = map_counter(&places, field.name);
            if (!*place || !fields.items) {
                VEC_PUSH(&fields, field);
                *place = fields.count;
            }
            fields.items[*place - 1] = field;
        }
    }
    /* A base from another package may have fields too, which come first. */
    bool is_open = !HAS(class, ADAPTED) && may_inherit_fields(view, class);
    if (is_open)
        VEC_PUSH(parameters, catch_all("args", FLAGS(FLAG_VAR_POSITIONAL, FLAG_INHERITED)));
    FOR_EACH (field, fields)
        flags_set_if(&field->flags, FLAG_KEYWORD_ONLY, is_open);
    for (int keyword_only = 0; keyword_only <= 1; keyword_only++)
        FOR_EACH (field, fields)
            if (field->kind == MEMBER_PARAMETER && HAS(field, KEYWORD_ONLY) == keyword_only)
                VEC_PUSH(parameters, *field);
    if (HAS(class, TAKES_EXTRA) || is_open)
        VEC_PUSH(parameters, catch_all("kwargs", FLAGS_UNION(FLAGS(FLAG_VAR_KEYWORD),
                                                             flag_if(FLAG_INHERITED, is_open))));
}

static const Entity *add_constructor(PythonView *view, StrList lineage, MemberVec *parameters);

/* Appends the parameters of the function that **kwargs are handed to, and returns it; NULL if they
 * are not known. */
static const Entity *add_callee(PythonView *view, Str path, MemberVec *parameters) {
    enum { MOST_HANDOVERS = 8 };
    const Entity *callee =
        view->handovers < MOST_HANDOVERS ? view->find(view->source, path, NULL) : NULL;
    view->handovers++;
    const Entity *declarer = callee ? python_parameters(view, callee, parameters) : NULL;
    view->handovers--;
    if (declarer && !HAS(declarer, OPAQUE) && !HAS(declarer, OVERLOADED) &&
        !HAS(declarer, UNREADABLE))
        return callee;
    parameters->count = 0;
    return NULL;
}

/* Replaces **kwargs by the keywords that the next constructor, or another function, takes. */
static void add_forwarded(PythonView *view, const Entity *function, StrList later,
                          MemberVec *parameters) {
    AUTO_VEC MemberVec inherited = {0};
    const Member *kwargs = parameter_flagged(function->members, FLAG_FORWARDED);
    bool known = kwargs && add_constructor(view, later, &inherited);
    const Member *handed = kwargs ? NULL : parameter_flagged(function->members, FLAG_HANDED_ON);
    const Entity *callee =
        handed && handed->value ? add_callee(view, handed->value, &inherited) : NULL;
    /* With nothing but *args and **kwargs, it takes just what the next one does. */
    if (known && function->members.count == 2 && HAS(function->members.items, VAR_POSITIONAL)) {
        FOR_EACH (parameter, inherited) {
            flags_set(&parameter->flags, FLAG_INHERITED);
            VEC_PUSH(parameters, *parameter);
        }
        return;
    }
    const Member *replaced = known ? kwargs : callee ? handed : NULL;
    FOR_EACH (parameter, function->members)
        if (parameter != replaced || parameter_flagged(MEMBERS_OF(inherited), FLAG_VAR_KEYWORD))
            VEC_PUSH(parameters, *parameter);
    AUTO(map_free) Map own = inherited.count ? parameters_by_keyword(function->members) : (Map){0};
    FOR_EACH (parameter, inherited) {
        if (!parameter_has_keyword(parameter) || map_has(&own, parameter->name))
            continue;
        /* A change to a public function is reported for that one alone. */
        flags_set(&parameter->flags,
                  callee && HAS(callee, PRIVATE) ? FLAG_CONSUMED : FLAG_INHERITED);
        flags_set(&parameter->flags, FLAG_KEYWORD_ONLY);
        parameter->type = callee ? NULL : parameter->type;
        parameter->value = callee ? NULL : parameter->value;
        /* The subclass may pass it itself, so callers need not. */
        parameter->value = parameter->value ? parameter->value : str_intern("...");
        VEC_PUSH(parameters, *parameter);
    }
}

static const Entity *own_method(PythonView *view, const Entity *class, const char *name) {
    const Entity *method = python_find_child(view, class->name, name, NULL);
    return method && method->kind == ENTITY_FUNCTION ? method : NULL;
}

/* For `__init__ = other`. Only a method's parameters are stored without the object. */
static const Entity *add_assigned(PythonView *view, const Entity *alias, MemberVec *parameters) {
    const Entity *method = python_follow(view, alias).entity;
    if (!method || method->kind != ENTITY_FUNCTION || !method->owner)
        return NULL;
    add_forwarded(view, method, (StrList){0}, parameters);
    return method;
}

static bool takes_anything(const Entity *function) {
    return function->members.count == 2 && HAS(function->members.items, VAR_POSITIONAL) &&
           flags_equal(function->members.items[1].flags, FLAGS(FLAG_VAR_KEYWORD));
}

static const Entity *add_constructor(PythonView *view, StrList lineage, MemberVec *parameters) {
    const Entity *allocator = NULL;
    for (; lineage.count; lineage = after_first(lineage)) {
        const Entity *class = python_class(view, lineage.items[0]);
        if (!class && !python_base_is_marker(lineage.items[0]))
            break;
        const Entity *init = class ? own_method(view, class, "__init__") : NULL;
        const Entity *assigned =
            class ? python_find_child(view, class->name, "__init__", NULL) : NULL;
        if (assigned && assigned->kind == ENTITY_ALIAS)
            return add_assigned(view, assigned, parameters);
        allocator = allocator || !class ? allocator : own_method(view, class, "__new__");
        /* Both get the arguments, unless __new__ makes an object of another class. */
        if (allocator && (HAS(allocator, DISPATCHES) || (init && takes_anything(init))))
            break;
        if (init && !(HAS(class, GENERATED_INIT) && HAS(class, ADAPTED) &&
                      parameters_only_forward(init->members))) {
            add_forwarded(view, init, after_first(lineage), parameters);
            return init;
        }
        /* A named tuple takes its fields in __new__, which a subclass may replace. */
        if (allocator && class && HAS(class, GENERATED_INIT) && allocator->owner != class->name &&
            !takes_anything(allocator))
            break;
        if (class && HAS(class, GENERATED_INIT)) {
            add_fields(view, class, parameters);
            return class;
        }
    }
    if (allocator)
        add_forwarded(view, allocator, (StrList){0}, parameters);
    return allocator;
}

const Entity *python_parameters(PythonView *view, const Entity *callable, MemberVec *parameters) {
    if (callable->kind == ENTITY_CLASS)
        return add_constructor(view, python_lineage(view, callable), parameters);
    if (callable->kind != ENTITY_FUNCTION)
        return NULL;
    bool forwards = callable->owner && parameter_flagged(callable->members, FLAG_FORWARDED);
    const Entity *class = forwards ? python_class(view, callable->owner) : NULL;
    add_forwarded(view, callable, class ? after_first(python_lineage(view, class)) : (StrList){0},
                  parameters);
    return callable;
}

static bool list_has(StrList names, Str name) {
    FOR_EACH (each, names)
        if (*each == name)
            return true;
    return false;
}

Verdict python_bind(MemberList parameters, const PythonCall *call) {
    bool more_keywords = call->more_keywords;
    FOR_EACH (keyword, call->keywords) {
        const Member *parameter = parameter_for_keyword(parameters, *keyword);
        if (!parameter && !parameter_flagged(parameters, FLAG_VAR_KEYWORD))
            return (Verdict){CAUSE_KEYWORD_UNKNOWN, *keyword};
        /* An old keyword may stand for a parameter that is required. */
        more_keywords |= parameter && HAS(parameter, LEGACY);
    }
    size_t places = 0;
    FOR_EACH (parameter, parameters) {
        /* An unknown base may have put it among the positions. */
        bool may_have_position = call->positional && HAS(parameters.items, VAR_POSITIONAL) &&
                                 HAS(parameters.items, INHERITED);
        bool by_position = parameter_has_position(parameter) && places++ < call->positional;
        bool by_keyword =
            parameter_has_keyword(parameter) && list_has(call->keywords, parameter->name);
        if (by_position && by_keyword)
            return (Verdict){CAUSE_ARGUMENT_TWICE, parameter->name};
        bool perhaps =
            (may_have_position || (call->more_positional && parameter_has_position(parameter)) ||
             (more_keywords && parameter_has_keyword(parameter))) &&
            !list_has(call->omitted, parameter->name);
        if (parameter_is_required(parameter) && !by_position && !by_keyword && !perhaps)
            return (Verdict){CAUSE_ARGUMENT_MISSING, parameter->name};
    }
    if (call->positional > places && !parameter_flagged(parameters, FLAG_VAR_POSITIONAL))
        return (Verdict){CAUSE_ARGUMENT_COUNT, spell_python_parameters(parameters, false)};
    return (Verdict){0};
}

/* Returns the declarer; NULL, and appends nothing, if the parameters are unknown. */
static const Entity *add_overload(PythonView *view, const Entity *callable, Arena *arena,
                                  OverloadVec *found) {
    AUTO_VEC MemberVec parameters = {0};
    const Entity *declarer = python_parameters(view, callable, &parameters);
    if (declarer)
        VEC_PUSH(found,
                 (Overload){declarer,
                            {arena_copy(arena, parameters.items, parameters.count * sizeof(Member)),
                             parameters.count}});
    return declarer;
}

static bool is_enumeration(PythonView *view, const Entity *callable) {
    StrList lineage =
        callable->kind == ENTITY_CLASS ? python_lineage(view, callable) : (StrList){0};
    FOR_EACH (path, lineage)
        if (python_base_includes(*path, str_intern("enum.Enum")))
            return true;
    return false;
}

void python_overloads(PythonView *view, const Entity *callable, Arena *arena, OverloadVec *found) {
    /* Calling an enum looks a member up. Its constructor only makes the members. */
    if (is_enumeration(view, callable))
        return;
    const Entity *first = add_overload(view, callable, arena, found), *next = first;
    while (next && (next = python_next_overload(view, next)))
        add_overload(view, next, arena, found);
    for (unsigned i = 1; first && (next = python_alternative(view, first, i)); i++)
        add_overload(view, next, arena, found);
}

/* Binding source need not name the parameters. */
static Verdict bind_overload(const Overload *overload, const PythonCall *call) {
    return HAS(overload->declarer, OPAQUE) ? (Verdict){0} : python_bind(overload->parameters, call);
}

Verdict python_bind_overloads(const OverloadVec *overloads, const PythonCall *call) {
    Verdict verdict = {0};
    FOR_EACH (overload, *overloads) {
        Verdict one = bind_overload(overload, call);
        if (HAS(overload->declarer, ALTERNATIVE) && !one.cause != !verdict.cause)
            return (Verdict){CAUSE_UNKNOWN_GUARD, NULL};
        if (overload == overloads->items || !one.cause)
            verdict = one;
    }
    return verdict;
}

Str python_unknown_base(PythonView *view, const Entity *callable) {
    const Entity *class = python_class(view, callable->owner ? callable->owner : callable->name);
    StrList lineage = class ? python_lineage(view, class) : (StrList){0};
    FOR_EACH (path, lineage)
        if (!python_class(view, *path) && !known_base_attributes(*path))
            return *path;
    return NULL;
}

ParameterLookup python_find_parameter(PythonView *view, const Entity *callable, Str name,
                                      Arena *arena) {
    AUTO_VEC MemberVec parameters = {0};
    const Entity *declarer = python_parameters(view, callable, &parameters);
    FOR_EACH (parameter, parameters)
        if (declarer && parameter->name == name)
            return (ParameterLookup){PRESENCE_PRESENT, declarer,
                                     arena_copy(arena, parameter, sizeof *parameter)};
    const Entity *overload = declarer ? python_next_overload(view, declarer) : NULL;
    if (overload)
        return python_find_parameter(view, overload, name, arena);
    bool goes_elsewhere = !declarer || parameter_flagged(MEMBERS_OF(parameters), FLAG_FORWARDED);
    bool is_unknown = (declarer && HAS(declarer, UNREADABLE)) ||
                      (goes_elsewhere && python_unknown_base(view, callable));
    return (ParameterLookup){is_unknown ? PRESENCE_UNKNOWN : PRESENCE_ABSENT, declarer, NULL};
}

static size_t positional_count(MemberList parameters) {
    size_t count = 0;
    while (count < parameters.count && parameter_has_position(&parameters.items[count]))
        count++;
    return count;
}

/* The calls that a list of parameters takes. */
typedef struct Accepted {
    MemberList parameters;
    const Map *keywords;
    bool any_keyword;
    size_t fewest, most; /* positional arguments, as far as they matter to the other list */
} Accepted;

static size_t position_of(MemberList parameters, const Member *parameter) {
    return parameter && parameter_has_position(parameter) ? (size_t)(parameter - parameters.items)
                                                          : SIZE_MAX;
}

/* Whether some call that `old` takes gives this parameter of `new` no value, or two. */
static bool can_fail(const Accepted *old, MemberList new, const Member *parameter) {
    const Member *before = map_get(old->keywords, parameter->name);
    size_t was_at = position_of(old->parameters, before), is_at = position_of(new, parameter);
    bool by_keyword = parameter_has_keyword(parameter);
    /* A count that fills it now, and left its keyword free before. */
    size_t filling = is_at < old->fewest ? old->fewest : is_at + 1;
    if (by_keyword && is_at < old->most && (before ? filling <= was_at : old->any_keyword))
        return true;
    if (!parameter_is_required(parameter) || is_at < old->fewest)
        return false;
    /* Each count that leaves it empty must have obliged callers to pass its keyword. */
    size_t leaving = is_at < old->most ? is_at : old->most;
    return !(by_keyword && before && parameter_is_required(before) && leaving <= was_at);
}

static const Member *keyword_lost(MemberList old, MemberList new) {
    if (parameter_flagged(new, FLAG_VAR_KEYWORD))
        return NULL;
    AUTO(map_free) Map keywords = parameters_by_keyword(new);
    FOR_EACH (parameter, old)
        if (HAS(parameter, VAR_KEYWORD) ||
            (parameter_has_keyword(parameter) && !map_has(&keywords, parameter->name)))
            return parameter;
    return NULL;
}

const Member *python_binding_lost(MemberList old, MemberList new) {
    const Member *lost = keyword_lost(old, new);
    if (lost)
        return lost;
    const Member *rest = parameter_flagged(old, FLAG_VAR_POSITIONAL);
    size_t old_count = positional_count(old), new_count = positional_count(new);
    if ((rest || old_count > new_count) && !parameter_flagged(new, FLAG_VAR_POSITIONAL))
        return old_count > new_count ? &old.items[new_count] : rest;
    AUTO(map_free) Map keywords = parameters_by_keyword(old);
    Accepted accepted = {.parameters = old,
                         .keywords = &keywords,
                         .any_keyword = parameter_flagged(old, FLAG_VAR_KEYWORD) != NULL,
                         .most = rest ? old_count + new_count + 1 : old_count};
    FOR_EACH (parameter, old)
        accepted.fewest += HAS(parameter, POSITIONAL_ONLY) && parameter_is_required(parameter);
    FOR_EACH (parameter, new)
        if (can_fail(&accepted, new, parameter))
            return parameter;
    return NULL;
}
