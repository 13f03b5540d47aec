/* Reads a function's decorators, and what its own wrapper does if it is one itself. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"
#include "analyzer/python/wrapping.h"

/* Bounded, because each list is copied to every decorated function. */
enum { MOST_KEYWORDS = 32, MOST_HELPERS = 8 };

typedef struct Search {
    StrVec keywords, helpers;
    bool is_helper; /* if so, any name ending in "kwargs" counts, since helpers use copies */
} Search;

static bool is_keywords(const Search *search, const PyNode *node, Str kwargs) {
    return node && node->kind == PY_NAME &&
           (node->text == kwargs || (search->is_helper && ends_with(node->text, "kwargs")));
}

static void note(StrVec *names, Str name, size_t most) {
    if (name && names->count < most && !str_vec_contains(names, name))
        VEC_PUSH(names, name);
}

static void search_call(Search *search, const PyNode *call, Str kwargs) {
    const PyNode *callee = call->value, *key = call->items;
    if (callee->kind == PY_ATTRIBUTE && str_equal(callee->text, "pop") &&
        is_keywords(search, callee->value, kwargs) && is_word(key))
        note(&search->keywords, key->text, MOST_KEYWORDS);
    FOR_EACH_NODE (argument, kwargs ? call->items : NULL)
        if (is_keywords(search, argument->kind == PY_KEYWORD ? argument->value : argument, kwargs))
            note(&search->helpers, py_dotted_name(callee), MOST_HELPERS);
}

/* `kwargs` names the ** parameter of the innermost nested function that has one. */
static void search_nodes(Search *search, const PyNode *list, Str kwargs) {
    FOR_EACH_NODE (node, list) {
        Str inner = kwargs;
        FOR_EACH_NODE (parameter, node->kind == PY_FUNCTION ? node->items : NULL)
            inner = parameter->flags & PY_VAR_KEYWORD ? parameter->text : inner;
        if (node->kind == PY_CALL)
            search_call(search, node, kwargs);
        const PyNode *children[] = {node->target, node->value, node->items, node->body,
                                    node->otherwise};
        for (size_t i = 0; i < COUNT_OF(children); i++)
            search_nodes(search, children[i], inner);
    }
}

static void search_body(ModuleParser *reading, const PyNode *function, Search *search) {
    FOR_EACH_NODE (parameter, function->items)
        search->is_helper |=
            !(parameter->flags & PY_VAR_KEYWORD) && str_equal(parameter->text, "kwargs");
    if (search->is_helper ? py_mentions(function, "kwargs.pop(")
                          : py_mentions(function, "def ") && py_mentions(function, "**"))
        search_nodes(search, py_function_body(function, reading->syntax), NULL);
}

static StrList keep(ModuleParser *reading, StrVec *names) {
    StrList kept = str_vec_keep(names, &reading->codebase->arena);
    VEC_FREE(names);
    return kept;
}

void read_wrapping(ModuleParser *reading, const Scope *scope, const PyNode *function,
                   Binding *binding) {
    Search search = {0};
    StrVec decorators = {0};
    if (!scope->class)
        search_body(reading, function, &search);
    unsigned called = 0;
    FOR_EACH_NODE (decorator, HAS(binding, PROPERTY) ? NULL : function->target) {
        size_t index = decorators.count;
        note(&decorators, py_dotted_name(decorator->kind == PY_CALL ? decorator->value : decorator),
             MOST_HELPERS);
        called |= (unsigned)(decorators.count > index && decorator->kind == PY_CALL) << index;
    }
    const Adapter *adapter =
        !scope->class && py_mentions(function, "def ")
            ? read_adapter(reading->codebase, function, py_function_body(function, reading->syntax))
            : NULL;
    if (!decorators.count && !search.keywords.count && !search.helpers.count && !adapter)
        return;
    Wrapping wrapping = {keep(reading, &decorators), called, keep(reading, &search.keywords),
                         keep(reading, &search.helpers), adapter};
    binding->wrapping = arena_copy(&reading->codebase->arena, &wrapping, sizeof wrapping);
}
