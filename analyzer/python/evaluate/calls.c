/* Calls, and the binding of arguments to the package's own functions. */
#include "analyzer/python/evaluate/evaluator.h"
#include "analyzer/python/syntax/parser.h"
#include "signatures/model/python/path.h"

/* Also ends a recursion on unknown values, where both branches would be followed for ever. */
enum { MOST_NESTED_CALLS = 3, DEPTH_PER_CALL = 4 };

static Term *argument_for(Activation *inner, const PyNode *parameter, const Arguments *arguments,
                          size_t *next) {
    Evaluator *evaluator = inner->evaluator;
    if (parameter->flags & PY_VAR_KEYWORD)
        return arguments->keywords->items.count ? term_unknown() : arguments->keywords;
    if (parameter->flags & PY_VAR_POSITIONAL) {
        Term *rest = term_new(evaluator, (Term){.kind = TERM_LIST});
        while (*next < arguments->positional.count)
            term_put(evaluator, rest, arguments->positional.items[(*next)++], NULL);
        return arguments->is_partial ? term_unknown() : rest;
    }
    if (!(parameter->flags & PY_KEYWORD_ONLY) && *next < arguments->positional.count)
        return arguments->positional.items[(*next)++];
    Term *given = term_get(arguments->keywords, parameter->text);
    if (given || arguments->is_partial || arguments->keywords->has_unknown_item)
        return given ? given : term_unknown();
    return compute(inner, parameter->value);
}

static Term *call_function(Activation *at, Term *function, const Arguments *arguments) {
    Evaluator *evaluator = at->evaluator;
    const PyNode *node = function->node;
    Activation inner = {
        .evaluator = evaluator,
        .run = function->run,
        .names = term_new(evaluator, (Term){.kind = TERM_DICT, .outer = function->outer}),
        .is_uncertain = at->is_uncertain};
    size_t next = 0;
    FOR_EACH_NODE (parameter, node->items)
        term_put(evaluator, inner.names, term_text(evaluator, TERM_STRING, parameter->text),
                 argument_for(&inner, parameter, arguments, &next));
    function->has_run = true;
    function->number++;
    evaluator->depth += DEPTH_PER_CALL;
    if (node->kind == PY_LAMBDA)
        inner.result = compute(&inner, node->value);
    else
        follow_block(&inner, py_function_body(node, &evaluator->arena));
    evaluator->depth -= DEPTH_PER_CALL;
    function->number--;
    VEC_FREE(&inner.global_names);
    if (!evaluator_spend(evaluator, 0) || inner.is_generator)
        return term_unknown();
    if (inner.flow == FLOW_RAISE && !inner.may_have_returned)
        at->flow = FLOW_RAISE;
    if (inner.flow == FLOW_ON && node->kind != PY_LAMBDA)
        inner.result = term_either(evaluator, inner.result, term_none());
    return inner.result ? inner.result : term_unknown();
}

/* Code that is not followed may write any name to a namespace that it is given. */
static void give_away(Activation *at, const Arguments *arguments) {
    const Terms *lists[] = {&arguments->positional, &arguments->keywords->values};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (argument, *lists[i])
            if ((*argument)->run && (*argument)->run->globals == *argument)
                set_item(at, *argument, term_unknown(), term_unknown());
}

Term *call_term(Activation *at, Term *callee, const Arguments *arguments) {
    if (at->flow == FLOW_RAISE)
        return term_unknown();
    Term *result = callee->kind == TERM_PATH ? call_library(at, callee->text, arguments) : NULL;
    callee = result ? callee : path_follow(at->evaluator, callee);
    if (callee->kind == TERM_FUNCTION && callee->number < MOST_NESTED_CALLS)
        return call_function(at, callee, arguments);
    /* The rounds of a recursion that are not followed may write other names. */
    const PyNode *body = callee->kind == TERM_FUNCTION ? callee->node->body : NULL;
    if (body && body->kind == PY_SKIPPED && py_mentions(callee->node, "globals()["))
        set_item(at, callee->run->globals, term_unknown(), term_unknown());
    if (!result)
        give_away(at, arguments);
    return result ? result : term_unknown();
}

typedef struct Deferred {
    Run *run;
    Term *callee, *result;
    Arguments arguments;
} Deferred;

Term *call_deferred(Evaluator *evaluator, Term *term) {
    Deferred *call = term->deferred;
    if (call && !call->result) {
        call->result = term_unknown();
        Inquiry *inquiry = evaluator->inquiry;
        evaluator->inquiry = NULL;
        Activation at = {.evaluator = evaluator,
                         .run = call->run,
                         .names = term_new(evaluator, (Term){.kind = TERM_DICT})};
        Allowance allowance = allowance_open(evaluator, MOST_CALL_STEPS);
        call->result = call_term(&at, call->callee, &call->arguments);
        allowance_close(evaluator, allowance);
        evaluator->inquiry = inquiry;
    }
    return call ? call->result : term;
}

static bool may_write_names(const PyNode *function) {
    return py_mentions(function, "globals()") || py_mentions(function, "__all__") ||
           py_mentions(function, "setattr(");
}

/* Whether the function is given the module's namespace, or its __all__. */
static bool is_given_names(const Run *run, const Arguments *arguments) {
    const Term *all = term_get(run->globals, str_intern("__all__"));
    const Terms *lists[] = {&arguments->positional, &arguments->keywords->values};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (argument, *lists[i])
            if (*argument == run->globals || *argument == all)
                return true;
    return false;
}

/* A function that is cut short may have left unfinished whatever it names. */
static Term *call_own_function(Activation *at, Term *function, const Arguments *arguments) {
    bool writes_names = may_write_names(function->node) || is_given_names(at->run, arguments);
    Allowance allowance =
        allowance_open(at->evaluator, writes_names ? MOST_MODULE_STEPS : MOST_CALL_STEPS);
    Term *result = call_term(at, function, arguments);
    if (allowance_close(at->evaluator, allowance))
        return result;
    at->run->is_cut_short |= writes_names;
    FOR_EACH (table, at->run->globals->values)
        if (term_is_collection(*table) && (*table)->text &&
            py_mentions(function->node, (*table)->text))
            term_put_all(at->evaluator, *table, term_unknown());
    return result;
}

/* Most calls into other modules have nothing to do with names, and following them would read most
 * of the package. So one is followed only if it gets the module, or its result is needed. */
static Term *call_at_module_level(Activation *at, const PyNode *call, Term *callee,
                                  const Arguments *arguments) {
    Evaluator *evaluator = at->evaluator;
    if (callee->kind == TERM_FUNCTION)
        return call_own_function(at, callee, arguments);
    bool is_of_package =
        callee->deferred || (callee->kind == TERM_PATH &&
                             map_has(&evaluator->codebase->by_name, python_top(callee->text)));
    const Term *first = argument_at(arguments, 0);
    bool names_module = call == at->statement &&
                        ((first && first->text == at->run->module->files.name) ||
                         map_has(&evaluator->codebase->name_writers, str_intern(leaf_name(call))));
    if (!is_of_package || is_given_names(at->run, arguments))
        return call_term(at, callee, arguments);
    Deferred deferred = {at->run, callee, NULL, *arguments};
    deferred.arguments.positional.items = arena_copy(&evaluator->arena, arguments->positional.items,
                                                     arguments->positional.count * sizeof(Term *));
    Term *result = term_new(
        evaluator, (Term){.deferred = arena_copy(&evaluator->arena, &deferred, sizeof deferred)});
    return names_module ? call_deferred(evaluator, result) : result;
}

static void add_argument(Activation *at, const PyNode *node, Arguments *arguments) {
    Evaluator *evaluator = at->evaluator;
    if (node->kind == PY_KEYWORD) {
        term_put(evaluator, arguments->keywords, term_text(evaluator, TERM_STRING, node->text),
                 compute(at, node->value));
    } else if (node->kind == PY_DOUBLE_STARRED) {
        term_put_all(evaluator, arguments->keywords, compute_value(at, node->value));
    } else if (node->kind == PY_STARRED) {
        const Term *list = compute_value(at, node->value);
        arguments->is_partial |= list->kind != TERM_LIST || list->is_partial ||
                                 !evaluator_spend(evaluator, list->items.count);
        for (size_t i = 0; !arguments->is_partial && i < list->items.count; i++)
            VEC_PUSH(&arguments->positional, list->items.items[i]);
    } else {
        Term *value = compute(at, node);
        if (!arguments->is_partial)
            VEC_PUSH(&arguments->positional, value);
    }
}

/* Whether the method of a name may be one of a table that another module holds. */
static bool is_table_method(Str name) {
    return word_in(name, "get keys values items copy union difference append extend add update");
}

Term *compute_call(Activation *at, const PyNode *call) {
    Evaluator *evaluator = at->evaluator;
    Truth truth = py_platform_test(call);
    if (truth != TRUTH_MAYBE)
        return term_of_truth(truth);
    const PyNode *function = call->value;
    Term *owner = NULL;
    if (function->kind == PY_ATTRIBUTE)
        owner = (is_table_method(function->text) ? compute_value : compute)(at, function->value);
    Arguments arguments = {.keywords = term_new(evaluator, (Term){.kind = TERM_DICT})};
    FOR_EACH_NODE (argument, call->items)
        add_argument(at, argument, &arguments);
    if (evaluator->inquiry && starts_with(leaf_name(call), "warn")) {
        const Term *text = argument_at(&arguments, 0);
        evaluator->inquiry->warning = text && text->kind == TERM_STRING ? text->text : "";
    }
    Term *result = NULL;
    if (owner && (owner->kind == TERM_STRING || term_is_collection(owner))) {
        result = call_method(at, owner, function->text, &arguments);
    } else {
        Term *callee =
            owner ? path_attribute(evaluator, owner, function->text) : compute(at, function);
        result = at->names == at->run->globals ? call_at_module_level(at, call, callee, &arguments)
                                               : call_term(at, callee, &arguments);
    }
    VEC_FREE(&arguments.positional);
    return result;
}
