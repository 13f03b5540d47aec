/* Reads how a decorator's wrapper, or functools.partial, calls the function behind it. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/unparse.h"
#include "analyzer/python/wrapping.h"
#include "signatures/model/python/parameter.h"

#include <string.h>

enum { MOST_NESTED_FUNCTIONS = 16, MOST_KEYWORDS = 64 };

static Member supplied_keyword(Str name, Str value) {
    return (Member){.kind = MEMBER_PARAMETER, .name = name, .value = value};
}

void read_partial(ModuleParser *reading, Binding *binding, const PyNode *value) {
    if (!value || value->kind != PY_CALL || !word_in(leaf_name(value), "partial partialmethod") ||
        !py_dotted_name(value->items))
        return;
    Adapter adapter = {.callee = py_dotted_name(value->items),
                       .is_method = ends_with(leaf_name(value), "method")};
    AUTO_VEC MemberVec keywords = {0};
    FOR_EACH_NODE (argument, value->items->next) {
        if (argument->kind == PY_STARRED || argument->kind == PY_DOUBLE_STARRED ||
            keywords.count == MOST_KEYWORDS)
            return;
        if (argument->kind == PY_KEYWORD)
            VEC_PUSH(&keywords, supplied_keyword(argument->text, py_unparse(argument->value)));
        else
            adapter.supplied++;
    }
    adapter.keywords = codebase_keep_members(reading->codebase, MEMBERS_OF(keywords));
    binding->partial = arena_copy(&reading->codebase->arena, &adapter, sizeof adapter);
}

/* Whether the value is the wrapper, perhaps through functools.wraps or typing.cast. */
static bool gives(const PyNode *value, Str wrapper) {
    FOR_EACH_NODE (argument, value && value->kind == PY_CALL ? value->items : NULL)
        if (word_in(leaf_name(value), "wraps update_wrapper cast") && gives(argument, wrapper))
            return true;
    return py_is_name(value, wrapper);
}

/* A decorator that may also be called for its options then returns a partial or a lambda. */
static bool always_returns(const PyNode *body, const PyNode *wrapper) {
    FOR_EACH_NODE (decorator, wrapper->target)
        if (!strstr(leaf_name(decorator), "wraps"))
            return false;
    AUTO_VEC PyNodes statements = {0};
    py_find(body, PY_SIMPLE, false, &statements);
    size_t count = 0;
    FOR_EACH (statement, statements) {
        const PyNode *value = (*statement)->items;
        if (!py_is_statement(*statement, "return") ||
            (value && (value->kind == PY_LAMBDA || str_equal(leaf_name(value), "partial"))))
            continue;
        if (!gives(value, wrapper->text))
            return false;
        count++;
    }
    return count > 0;
}

static Str parameter_with(const PyNode *function, PyFlag kind) {
    FOR_EACH_NODE (parameter, function->items)
        if (parameter->flags & kind)
            return parameter->text;
    return NULL;
}

/* The wrapper's own *args and **kwargs, and what it does with them. */
typedef struct Passing {
    Str args, kwargs;
    MemberVec keywords;
    size_t supplied, calls;
    bool is_plain;
} Passing;

static void note_call(Passing *passing, const PyNode *call) {
    size_t supplied = 0;
    bool passes_args = false, passes_kwargs = false;
    FOR_EACH_NODE (argument, call->items) {
        if (argument->kind == PY_KEYWORD)
            VEC_PUSH(&passing->keywords, supplied_keyword(argument->text, str_intern("...")));
        else if (argument->kind == PY_STARRED)
            passing->is_plain &= passes_args = py_is_name(argument->value, passing->args);
        else if (argument->kind == PY_DOUBLE_STARRED)
            passing->is_plain &= passes_kwargs = py_is_name(argument->value, passing->kwargs);
        else
            supplied++;
    }
    passing->is_plain &= passes_args == (passing->args != NULL) &&
                         passes_kwargs == (passing->kwargs != NULL) &&
                         (!passing->calls++ || supplied == passing->supplied);
    passing->supplied = supplied;
}

static void note_assignment(Passing *passing, const PyNode *target) {
    if (target->kind == PY_SUBSCRIPT && py_is_name(target->value, passing->kwargs) &&
        is_word(target->target))
        VEC_PUSH(&passing->keywords, supplied_keyword(target->target->text, str_intern("...")));
    else if (target->kind != PY_SUBSCRIPT && passing->args && py_count_name(target, passing->args))
        passing->is_plain = false;
}

/* Whether it pairs its *args with names, perhaps in a helper, and may then call without them, as
 * one does that still takes by position what has become keyword-only. */
static bool lifts_keywords(const PyNodes *calls, Str wrapped, Str args) {
    bool omits = false, pairs = false;
    FOR_EACH (call, *calls) {
        const PyNode *starred = (*call)->items;
        while (starred && starred->kind != PY_STARRED)
            starred = starred->next;
        omits |= py_is_name((*call)->value, wrapped) && !starred;
        bool is_helper =
            (*call)->value->kind == PY_NAME && !py_is_name((*call)->value, wrapped) && starred;
        pairs |= (is_helper || ends_with(leaf_name(*call), "zip")) && py_count_name(*call, args);
    }
    return omits && pairs;
}

static const Adapter *adapter_of(Codebase *codebase, const PyNode *wrapper, Str wrapped) {
    Passing passing = {.args = parameter_with(wrapper, PY_VAR_POSITIONAL),
                       .kwargs = parameter_with(wrapper, PY_VAR_KEYWORD),
                       .is_plain = true};
    AUTO_VEC PyNodes calls = {0}, assignments = {0};
    py_find(wrapper->body, PY_CALL, true, &calls);
    py_find(wrapper->body, PY_ASSIGN, true, &assignments);
    FOR_EACH (call, calls)
        if (py_is_name((*call)->value, wrapped))
            note_call(&passing, *call);
    FOR_EACH (assignment, assignments)
        note_assignment(&passing, (*assignment)->target);
    AUTO_VEC MemberVec parameters = {0};
    FOR_EACH_NODE (parameter, wrapper->items)
        VEC_PUSH(&parameters, py_parameter(parameter));
    Adapter adapter = {.parameters = codebase_keep_members(codebase, MEMBERS_OF(parameters)),
                       .supplied = passing.supplied,
                       .keywords = codebase_keep_members(codebase, MEMBERS_OF(passing.keywords)),
                       .lifts_keywords =
                           passing.args && lifts_keywords(&calls, wrapped, passing.args)};
    bool is_understood =
        adapter.lifts_keywords || (!passing.args && !passing.kwargs) ||
        (passing.is_plain && passing.calls && passing.keywords.count <= MOST_KEYWORDS);
    VEC_FREE(&passing.keywords);
    return is_understood ? arena_copy(&codebase->arena, &adapter, sizeof adapter) : NULL;
}

static const PyNode *only_nested_function(const PyNode *body) {
    AUTO_VEC PyNodes nested = {0};
    py_find(body, PY_FUNCTION, false, &nested);
    const PyNode *returned = NULL;
    for (size_t i = 0; i < nested.count && i < MOST_NESTED_FUNCTIONS; i++) {
        if (!always_returns(body, nested.items[i]))
            continue;
        if (returned) /* two of one name, as for coroutines and plain functions */
            return NULL;
        returned = nested.items[i];
    }
    return returned;
}

static const Adapter *decorator_adapter(Codebase *codebase, const PyNode *decorator,
                                        const PyNode *body) {
    const PyNode *wrapper = decorator->items ? only_nested_function(body) : NULL;
    Str wrapped = wrapper ? decorator->items->text : NULL;
    return wrapper && py_count_name_in(wrapper->body, wrapped)
               ? adapter_of(codebase, wrapper, wrapped)
               : NULL;
}

const Adapter *read_adapter(Codebase *codebase, const PyNode *function, const PyNode *body) {
    AUTO_VEC PyNodes nested = {0};
    py_find(body, PY_FUNCTION, false, &nested);
    /* In a factory, the decorator is a nested function that has a nested one itself. */
    FOR_EACH (inner, nested) {
        AUTO_VEC PyNodes innermost = {0};
        py_find((*inner)->body, PY_FUNCTION, false, &innermost);
        if (innermost.count && (*inner)->items && !((*inner)->items->flags & PY_VAR_POSITIONAL))
            return decorator_adapter(codebase, *inner, (*inner)->body);
    }
    /* A nested function of one argument may be a decorator that returns that argument. */
    const PyNode *wrapper = only_nested_function(body);
    if (wrapper && wrapper->items && !wrapper->items->next && !wrapper->target)
        return NULL;
    return decorator_adapter(codebase, function, body);
}
