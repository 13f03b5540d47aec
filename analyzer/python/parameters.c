/* What calls of a function take, once its decorators and the functions that it hands **kwargs to
 * are resolved. */
#include "analyzer/python/reading.h"
#include "analyzer/python/wrapping.h"
#include "signatures/model/python/parameter.h"
#include "signatures/model/python/path.h"

#include <string.h>

/* Adapting takes quadratic time. */
enum { MOST_PARAMETERS = 512 };

static const Member *named(MemberList parameters, Str name) {
    FOR_EACH (parameter, parameters)
        if (parameter->name == name && !parameter_is_variadic(parameter))
            return parameter;
    return NULL;
}

static void lift_keywords(MemberVec *parameters) {
    if (!parameter_flagged(MEMBERS_OF(*parameters), FLAG_VAR_POSITIONAL))
        FOR_EACH (parameter, *parameters)
            if (!HAS(parameter, CONSUMED) && !HAS(parameter, LEGACY))
                flags_clear(&parameter->flags, FLAG_KEYWORD_ONLY);
}

/* Appends those of the wrapped function's parameters that arguments reach through *args, if
 * `by_position`, or else only through **kwargs. */
static void add_passed(const Adapter *adapter, MemberList inner, bool by_position,
                       MemberVec *outer) {
    bool has_args = adapter->callee || parameter_flagged(adapter->parameters, FLAG_VAR_POSITIONAL);
    bool has_kwargs = adapter->callee || parameter_flagged(adapter->parameters, FLAG_VAR_KEYWORD);
    size_t position = 0;
    FOR_EACH (original, inner) {
        Member parameter = *original;
        const Member *supplied = named(adapter->keywords, parameter.name);
        if ((parameter_has_position(&parameter) && position++ < adapter->supplied) ||
            (supplied && named(adapter->parameters, parameter.name)))
            continue;
        /* After a partial's keyword, a positional argument would collide with it. */
        has_args &= !(supplied && adapter->callee && parameter_has_position(&parameter));
        bool takes_position =
            has_args && (parameter_has_position(&parameter) || HAS(&parameter, VAR_POSITIONAL));
        bool takes_keyword = has_kwargs &&
                             (parameter_has_keyword(&parameter) || HAS(&parameter, VAR_KEYWORD)) &&
                             !named(adapter->parameters, parameter.name);
        if (takes_position != by_position || (!takes_position && !takes_keyword))
            continue;
        if (!parameter_is_variadic(&parameter)) {
            parameter.value = supplied && (adapter->callee || !parameter.value) ? supplied->value
                                                                                : parameter.value;
            flags_set_if(&parameter.flags, FLAG_KEYWORD_ONLY, !takes_position);
            flags_set_if(&parameter.flags, FLAG_POSITIONAL_ONLY, !takes_keyword);
        }
        VEC_PUSH(outer, parameter);
    }
}

/* Replaces the parameters of a function by those of the adapter around it. */
static void adapt(const Adapter *adapter, MemberVec *parameters) {
    if (adapter->lifts_keywords ||
        parameters->count + adapter->parameters.count > MOST_PARAMETERS) {
        if (adapter->lifts_keywords)
            lift_keywords(parameters);
        return;
    }
    MemberVec outer = {0};
    for (int by_position = 1; by_position >= 0; by_position--) {
        FOR_EACH (own, adapter->parameters) {
            if (parameter_is_variadic(own) || parameter_has_position(own) != by_position)
                continue;
            const Member *inner = named(MEMBERS_OF(*parameters), own->name);
            VEC_PUSH(&outer, *own);
            VEC_LAST(outer).type = inner ? inner->type : NULL;
        }
        add_passed(adapter, MEMBERS_OF(*parameters), by_position, &outer);
    }
    VEC_FREE(parameters);
    *parameters = outer;
}

static void drop_first(MemberVec *parameters) {
    if (parameters->count && parameter_has_position(parameters->items))
        memmove(parameters->items, parameters->items + 1, --parameters->count * sizeof(Member));
}

/* A method's parameters are kept without its object, which an adapter sees. */
static void adapt_method(const Adapter *adapter, MemberVec *parameters) {
    VEC_PUSH(parameters, (Member){0});
    memmove(parameters->items + 1, parameters->items, (parameters->count - 1) * sizeof(Member));
    parameters->items[0] = (Member){.kind = MEMBER_PARAMETER, .name = str_intern("self")};
    adapt(adapter, parameters);
    drop_first(parameters);
}

static void add_keywords(const Binding *wrapper, MemberVec *parameters) {
    if (wrapper && wrapper->wrapping)
        FOR_EACH (keyword, wrapper->wrapping->keywords)
            if (!named(MEMBERS_OF(*parameters), *keyword))
                VEC_PUSH(parameters, consumed_keyword(*keyword));
}

static bool is_bound(const Scope *scope, const Binding *function) {
    return scope->class && (!HAS(function, STATIC) || str_equal(function->name, "__new__"));
}

/* A decorator that needs more than the function is curried, and gives something else than it. */
static bool is_curried(const Binding *decorator) {
    return decorator->kind == BINDING_FUNCTION && decorator->members.count >= 2 &&
           parameter_is_required(&decorator->members.items[1]);
}

static Flags apply_decorators(Codebase *codebase, const Scope *scope, const Binding *function,
                              MemberVec *parameters) {
    Flags effects = NO_FLAGS;
    const Wrapping *own = function->wrapping;
    for (size_t i = own->decorators.count; i-- > 0;) {
        const Binding *decorator =
            codebase_resolve(codebase, scope, own->decorators.items[i], function).binding;
        if (!decorator || !decorator->wrapping)
            continue;
        if (!(own->called >> i & 1) && is_curried(decorator))
            flags_add(&effects, FLAGS(FLAG_ADAPTED, FLAG_OPAQUE));
        if (decorator->wrapping->adapter) {
            AUTO_VEC MemberVec before = {0};
            FOR_EACH (parameter, *parameters)
                VEC_PUSH(&before, *parameter);
            (is_bound(scope, function) ? adapt_method : adapt)(decorator->wrapping->adapter,
                                                               parameters);
            flags_set_if(&effects, FLAG_ADAPTED,
                         !members_equal(MEMBERS_OF(before), MEMBERS_OF(*parameters)));
        }
        bool is_told = decorator->wrapping->renames_as_told && own->told.count;
        MemberList renamed = is_told ? own->told : decorator->wrapping->renamed;
        FOR_EACH (old, renamed)
            if (!named(MEMBERS_OF(*parameters), old->name))
                VEC_PUSH(parameters, *old);
        add_keywords(decorator, parameters);
        FOR_EACH (helper, decorator->wrapping->helpers)
            add_keywords(codebase_resolve(codebase, decorator->parent, *helper, NULL).binding,
                         parameters);
    }
    return effects;
}

/* The function or class that a call in a function of `scope` surely reaches, or NULL. A method
 * that any other class has too may be overridden. */
static const Binding *callee_named(Codebase *codebase, const Scope *scope, Str name) {
    Str first = str_before(name, "."), leaf = str_intern(python_leaf(name));
    if (!scope->class || !word_in(first, "self cls super"))
        return codebase_resolve(codebase, &scope->module->scope, name, NULL).binding;
    if (count_char(name, '.') != 1)
        return NULL;
    if (!str_equal(first, "super"))
        return map_number(&codebase->method_counts, leaf) == 1
                   ? codebase_member(codebase, scope->class, leaf)
                   : NULL;
    MemberList bases = scope->class->members;
    const Binding *base =
        bases.count == 1 ? codebase_base(codebase, scope->class, bases.items) : NULL;
    return base ? codebase_member(codebase, base, leaf) : NULL;
}

static void resolve_handing_on(Codebase *codebase, const Scope *scope, Member *kwargs) {
    const Binding *callee = callee_named(codebase, scope, kwargs->value);
    bool is_known = callee && callee->kind >= BINDING_FUNCTION && !callee->only_raises &&
                    !HAS(callee, ABSTRACT) && !HAS(callee, PROPERTY);
    kwargs->value = is_known ? python_join(callee->parent->path, callee->name) : NULL;
    if (!is_known)
        flags_clear(&kwargs->flags, FLAG_HANDED_ON);
}

Flags codebase_parameters(Codebase *codebase, const Scope *scope, const Binding *function,
                          MemberVec *parameters) {
    FOR_EACH (written, function->members) {
        Member parameter = *written;
        parameter.type = codebase_expand_choices(codebase, scope, parameter.type);
        if (HAS(&parameter, HANDED_ON))
            resolve_handing_on(codebase, scope, &parameter);
        VEC_PUSH(parameters, parameter);
    }
    return function->wrapping ? apply_decorators(codebase, scope, function, parameters) : NO_FLAGS;
}

/* The method in `name = instance.method`, or NULL. */
static const Binding *bound_method(Codebase *codebase, const Scope *scope, Str name,
                                   const Binding *user) {
    Str owner = name ? python_parent(name) : NULL;
    const Binding *instance = owner ? codebase_resolve(codebase, scope, owner, user).binding : NULL;
    Binding *class = NULL;
    if (!instance || instance->kind != BINDING_VALUE ||
        codebase_result(codebase, instance->parent, instance, &class).form != RESULT_OBJECT ||
        !class)
        return NULL;
    return codebase_member(codebase, class, str_intern(python_leaf(name)));
}

const Binding *codebase_value_parameters(Codebase *codebase, const Binding *value,
                                         MemberVec *parameters) {
    const Adapter *partial = value->partial;
    Str name = partial ? partial->callee : value->from;
    const Binding *function = bound_method(codebase, value->parent, name, value);
    bool is_unbound = !function && partial;
    if (is_unbound)
        function = codebase_resolve(codebase, value->parent, name, value).binding;
    if (function && function->kind == BINDING_CLASS && partial) {
        function = scope_find(function->body, str_intern("__init__"));
        is_unbound = false;
    }
    if (!function || function->kind != BINDING_FUNCTION || HAS(function, PROPERTY) ||
        HAS(function, OPAQUE) || function->next_overload)
        return NULL;
    bool takes_object =
        is_unbound && is_bound(function->parent, function) && !HAS(function, CLASS_METHOD);
    if (takes_object && !partial->is_method)
        return NULL;
    codebase_parameters(codebase, function->parent, function, parameters);
    if (partial && partial->is_method && !takes_object)
        drop_first(parameters);
    if (partial)
        adapt(partial, parameters);
    FOR_EACH (parameter, *parameters)
        flags_clear(&parameter->flags, FLAG_FORWARDED);
    return function;
}
