/* Reads a function's decorators, and what its own wrapper does if it is one itself. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"
#include "analyzer/python/wrapping.h"

/* Bounded, because each list is copied to every decorated function. */
enum { MOST_KEYWORDS = 32, MOST_HELPERS = 8 };

typedef struct Search {
    const PyNode *function;
    StrVec keywords, helpers;
    MemberVec renamed;
    bool renames_as_told;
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
        is_keywords(search, callee->value, kwargs) && is_word(key) && !str_equal(key->text, "self"))
        note(&search->keywords, key->text, MOST_KEYWORDS);
    FOR_EACH_NODE (argument, kwargs ? call->items : NULL)
        if (is_keywords(search, argument->kind == PY_KEYWORD ? argument->value : argument, kwargs))
            note(&search->helpers, py_dotted_name(callee), MOST_HELPERS);
}

/* A literal, or the default of one of the decorator's parameters; else NULL. */
static Str keyword_of(const Search *search, const PyNode *key) {
    FOR_EACH_NODE (parameter, key && key->kind == PY_NAME ? search->function->items : NULL)
        if (parameter->text == key->text && is_word(parameter->value))
            return parameter->value->text;
    return is_word(key) ? key->text : NULL;
}

/* Reads `kwargs[new] = kwargs.pop(old)`, and returns whether the node is that. */
static bool search_renaming(Search *search, const PyNode *node, Str kwargs) {
    const PyNode *target = node->target, *pop = node->value;
    if (node->kind != PY_ASSIGN || target->kind != PY_SUBSCRIPT ||
        !py_is_name(target->value, kwargs) || !pop || pop->kind != PY_CALL ||
        !str_equal(leaf_name(pop), "pop") || !py_is_name(pop->value->value, kwargs))
        return false;
    Str old = keyword_of(search, pop->items), new = keyword_of(search, target->target);
    if (old && new && search->renamed.count < MOST_KEYWORDS)
        accept_old_keyword(&search->renamed, old, new);
    search->renames_as_told |= !is_word(pop->items);
    return true;
}

/* `kwargs` names the ** parameter of the innermost nested function that has one. */
static void search_nodes(Search *search, const PyNode *list, Str kwargs) {
    FOR_EACH_NODE (node, list) {
        Str inner = kwargs;
        FOR_EACH_NODE (parameter, node->kind == PY_FUNCTION ? node->items : NULL)
            inner = parameter->flags & PY_VAR_KEYWORD ? parameter->text : inner;
        FOR_EACH_NODE (parameter, node->kind == PY_FUNCTION && inner ? node->items : NULL)
            if (parameter->flags & PY_KEYWORD_ONLY && parameter->value)
                note(&search->keywords, parameter->text, MOST_KEYWORDS);
        if (kwargs && search_renaming(search, node, kwargs))
            continue;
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
        search_nodes(search, reading_body(reading, function), NULL);
}

static StrList keep(ModuleParser *reading, StrVec *names) {
    StrList kept = str_vec_keep(names, &reading->codebase->arena);
    VEC_FREE(names);
    return kept;
}

static MemberList keep_members(ModuleParser *reading, MemberVec *members) {
    MemberList kept = codebase_keep_members(reading->codebase, MEMBERS_OF(*members));
    VEC_FREE(members);
    return kept;
}

/* The old keywords that the decorators' arguments would name, if they are of that kind. */
static MemberList told_keywords(ModuleParser *reading, const PyNode *function,
                                const MemberVec *parameters) {
    MemberVec extended = {0};
    FOR_EACH_NODE (decorator, function->target) {
        if (decorator->kind != PY_CALL || !decorator->items)
            continue;
        for (size_t i = extended.count; i < parameters->count; i++)
            VEC_PUSH(&extended, parameters->items[i]);
        read_old_keywords(decorator, &extended);
    }
    size_t count = extended.count > parameters->count ? extended.count - parameters->count : 0;
    MemberList told = codebase_keep_members(
        reading->codebase, (MemberList){count ? extended.items + parameters->count : NULL, count});
    VEC_FREE(&extended);
    return told;
}

void read_wrapping(ModuleParser *reading, const Scope *scope, const PyNode *function,
                   const MemberVec *parameters, Binding *binding) {
    Search search = {.function = function};
    StrVec decorators = {0};
    Wrapping wrapping = {0};
    if (!scope->class)
        search_body(reading, function, &search);
    FOR_EACH_NODE (decorator, HAS(binding, PROPERTY) ? NULL : function->target) {
        size_t index = decorators.count;
        note(&decorators, py_dotted_name(decorator->kind == PY_CALL ? decorator->value : decorator),
             MOST_HELPERS);
        wrapping.called |= (unsigned)(decorators.count > index && decorator->kind == PY_CALL)
                           << index;
    }
    if (!scope->class && py_mentions(function, "def "))
        wrapping.adapter =
            read_adapter(reading->codebase, function, reading_body(reading, function));
    if (!decorators.count && !search.keywords.count && !search.helpers.count && !wrapping.adapter &&
        !search.renamed.count && !search.renames_as_told)
        return;
    wrapping.decorators = keep(reading, &decorators);
    wrapping.keywords = keep(reading, &search.keywords);
    wrapping.helpers = keep(reading, &search.helpers);
    wrapping.renamed = keep_members(reading, &search.renamed);
    wrapping.renames_as_told = search.renames_as_told;
    wrapping.told = told_keywords(reading, function, parameters);
    binding->wrapping = arena_copy(&reading->codebase->arena, &wrapping, sizeof wrapping);
}
