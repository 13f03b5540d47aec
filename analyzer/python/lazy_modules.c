/* Reads the tables of packages that import names lazily, on first access. */
#include "analyzer/python/reading.h"
#include "signatures/model/python/path.h"
#include "support/word_table.h"

#include <stdlib.h>
#include <string.h>

static void offer(ModuleParser *reading, Str name, Str from, Str attribute, uint32_t line) {
    Binding *binding =
        scope_bind(reading->codebase, &reading->module->scope, name, BINDING_IMPORT, line);
    binding->from = from;
    binding->attribute = attribute;
    binding->is_offered = true;
}

/* One entry of a table such as {"models.bert": ["BertModel"]}. False if some of it is computed. */
static bool offer_entry(ModuleParser *reading, const PyNode *key, const PyNode *names) {
    AUTO_VEC StrVec strings = {0};
    if (!key || key->kind != PY_STRING || !names)
        return false;
    bool complete = collect_strings(reading, names, &strings, 0);
    Str from = python_join(reading->module->files.name, key->text);
    FOR_EACH (name, strings)
        if (is_identifier(*name))
            offer(reading, *name, from, *name, key->line);
    return complete;
}

/*
 * `__getattr__, __dir__, __all__ = attach(__name__, submod_attrs={"module": ["Name"]})`, as in
 * Scientific Python's lazy loader.
 */
bool read_attached_table(ModuleParser *reading, const PyNode *call) {
    const PyNode *table =
        call && call->kind == PY_CALL ? keyword_argument(call->items, "submod_attrs") : NULL;
    if (table && table->kind == PY_NAME)
        table = map_get(&reading->assignments, table->text);
    if (!table || table->kind != PY_DICT)
        return false;
    bool complete = table->items != NULL;
    FOR_EACH_NODE (pair, table->items)
        complete &= pair->kind == PY_PAIR && offer_entry(reading, pair->target, pair->value);
    return complete;
}

/* How many characters `name[:-4]` or `name.removesuffix("Fast")` cuts off; else 0. */
static size_t length_cut(const PyNode *value, Str name) {
    if (value && value->kind == PY_CALL && str_equal(leaf_name(value), "removesuffix") &&
        py_is_name(value->value->value, name) && is_word(value->items))
        return str_length(value->items->text);
    const PyNode *slice = value && value->kind == PY_SUBSCRIPT ? value->target : NULL;
    const PyNode *end = slice && slice->kind == PY_SLICE && !slice->target ? slice->value : NULL;
    return end && py_is_name(value->value, name) && str_equal(end->text, "-") && end->value->text
               ? strtoul(end->value->text, NULL, 10)
               : 0;
}

void read_suffix_fallbacks(ModuleParser *reading, Scope *scope, const PyNode *function) {
    enum { MOST_SUFFIXES = 16 };
    Str name = function->items && function->items->next ? function->items->next->text : NULL;
    AUTO_VEC PyNodes tests = {0};
    if (name && py_mentions(function, ".endswith("))
        py_find(reading_body(reading, function), PY_IF, false, &tests);
    FOR_EACH (node, tests) {
        const PyNode *test = (*node)->value, *first = (*node)->body;
        if (test->kind != PY_CALL || !str_equal(leaf_name(test), "endswith") ||
            !py_is_name(test->value->value, name) || !is_word(test->items))
            continue;
        Str suffix = test->items->text;
        size_t cut = first && first->kind == PY_ASSIGN ? length_cut(first->value, name) : 0;
        if (cut && cut < str_length(suffix) && scope->suffixes.count < MOST_SUFFIXES) {
            VEC_PUSH(&scope->suffixes, suffix);
            VEC_PUSH(&scope->suffixes, str_intern_n(suffix, str_length(suffix) - cut));
        }
    }
}

void codebase_add_suffix_aliases(Codebase *codebase, Module *module) {
    Scope *scope = &module->scope;
    const Binding *class = module->lazy_class
                               ? codebase_resolve(codebase, scope, module->lazy_class, NULL).binding
                               : NULL;
    StrList suffixes = class && class->body ? LIST_OF(class->body->suffixes) : (StrList){0};
    for (size_t i = 0, count = suffixes.count ? scope->bindings.count : 0; i < count; i++) {
        const Binding *real = scope->bindings.items[i];
        for (size_t j = 0; real->is_offered && j < suffixes.count; j += 2) {
            if (!ends_with(real->name, suffixes.items[j + 1]))
                continue;
            Str name = str_format("%s%s", real->name,
                                  suffixes.items[j] + str_length(suffixes.items[j + 1]));
            if (scope_find(scope, name) && scope_find(scope, name)->is_offered)
                continue;
            Binding *alias = scope_bind(codebase, scope, name, BINDING_IMPORT, real->line);
            alias->from = scope->path;
            alias->attribute = real->name;
        }
    }
}

static Str first_string(const PyNode *list) {
    FOR_EACH_NODE (node, list) {
        if (node->kind == PY_STRING)
            return node->text;
        Str inner =
            node->kind == PY_BINARY || node->kind == PY_KEYWORD ? first_string(node->value) : NULL;
        if (inner)
            return inner;
    }
    return NULL;
}

/* Records a call that builds the table by scanning a folder's files. */
static void find_gathering(ModuleParser *reading, const PyNode *call) {
    if (!call || call->kind != PY_CALL)
        return;
    Module *module = reading->module;
    Str folder = first_string(call->items);
    if (word_row_matches(word_table_row("python/idioms.txt", "folder-gatherers"), leaf_name(call)))
        VEC_PUSH(&module->gathered,
                 folder ? python_join(module->files.name, folder) : module->files.name);
    FOR_EACH_NODE (argument, call->items)
        find_gathering(reading, argument);
}

static void read_lazy_statement(ModuleParser *reading, const PyNode *statement) {
    const PyNode *value = statement->value, *target = statement->target;
    if (statement->kind == PY_CALL && value->kind == PY_ATTRIBUTE &&
        value->value->kind == PY_SUBSCRIPT && word_in(value->text, "extend append"))
        offer_entry(reading, value->value->target, statement->items);
    if ((statement->kind != PY_ASSIGN && statement->kind != PY_AUGMENT) || !value)
        return;
    find_gathering(reading, value);
    if (target->kind == PY_SUBSCRIPT && (value->kind == PY_LIST || value->kind == PY_TUPLE))
        offer_entry(reading, target->target, value);
    FOR_EACH_NODE (pair, value->kind == PY_DICT ? value->items : NULL)
        if (pair->kind == PY_PAIR && pair->value->kind == PY_LIST)
            offer_entry(reading, pair->target, pair->value);
}

void read_lazy_exports(ModuleParser *reading, const PyNode *statements) {
    FOR_EACH_NODE (statement, statements) {
        read_lazy_statement(reading, statement);
        if (statement->kind != PY_IF && statement->kind != PY_TRY)
            continue;
        FOR_EACH_NODE (handler, statement->items)
            read_lazy_exports(reading, handler->body);
        read_lazy_exports(reading, statement->body);
        read_lazy_exports(reading, statement->otherwise);
    }
}
