#include "analyzer/python/evaluate/evaluator.h"
#include "signatures/model/python/path.h"

#include <stdlib.h>
#include <string.h>

void note_unknown_name(Module *module, const Term *name) {
    enum { MOST_NAME_PATTERNS = 1024 }; /* each missing name is tried against all */
    Str pattern = name->kind == TERM_UNKNOWN ? name->text : NULL;
    if (!pattern || !pattern[strspn(pattern, "*")] || module->patterns.count >= MOST_NAME_PATTERNS)
        module->is_open = true;
    else if (!str_vec_contains(&module->patterns, pattern))
        VEC_PUSH(&module->patterns, pattern);
}

Binding *bind_term(Evaluator *evaluator, Module *module, Str name, Term *value) {
    Binding *binding = scope_find(&module->scope, name);
    Str path = value->kind == TERM_PATH || value->kind == TERM_FUNCTION ? value->text : NULL;
    bool is_itself = path == python_join(module->files.name, name);
    if (path && (is_itself ? !map_has(&evaluator->codebase->by_name, path)
                           : starts_with(path, "builtins.")))
        path = NULL;
    if (binding && (binding->in_stub || !path)) {
        binding->is_confirmed = true;
        binding->flags = flags_without(binding->flags, FLAGS(FLAG_TYPING_ONLY));
        return binding;
    }
    Str parent = path ? python_parent(path) : NULL;
    const Module *home = parent ? map_get(&evaluator->codebase->by_name, parent) : NULL;
    bool is_attribute =
        home && !is_itself && scope_find(&home->scope, str_intern(python_leaf(path)));
    bool is_module = !is_attribute && path && map_has(&evaluator->codebase->by_name, path);
    bool is_alias = is_module || is_attribute;
    binding = scope_bind(evaluator->codebase, &module->scope, name,
                         is_alias ? BINDING_IMPORT : BINDING_VALUE, 0);
    binding->is_offered = binding->is_made = true;
    binding->from = !is_alias ? NULL : is_module ? path : parent;
    binding->attribute = is_alias && !is_module ? str_intern(python_leaf(path)) : NULL;
    binding->flags = flag_if(FLAG_OPEN, !is_alias);
    return binding;
}

static void take_all(Evaluator *evaluator, Run *run) {
    Module *module = run->module;
    Term *all = term_get(run->globals, str_intern("__all__"));
    if (!all)
        return;
    all = path_follow(evaluator, all);
    module->has_all = true;
    module->all_is_partial = !term_is_collection(all);
    module->all.count = 0;
    AUTO(map_free) Map listed = {0};
    FOR_EACH (item, all->items) {
        module->all_is_partial |= (*item)->kind != TERM_STRING;
        if ((*item)->kind == TERM_STRING && map_add(&listed, (*item)->text))
            VEC_PUSH(&module->all, (*item)->text);
    }
}

static void take_names(Evaluator *evaluator, Run *run) {
    Module *module = run->module;
    take_all(evaluator, run);
    for (size_t i = 0; i < run->made.count; i++) {
        const Term *key = run->made.items[i];
        Term *value = key->kind == TERM_STRING ? term_get(run->globals, key->text) : NULL;
        const Binding *binding = value ? scope_find(&module->scope, key->text) : NULL;
        if (key->kind != TERM_STRING)
            note_unknown_name(module, key);
        else if (value && is_identifier(key->text) && !starts_with(key->text, "__") &&
                 (!binding || binding->in_stub || HAS(binding, TYPING_ONLY)))
            bind_term(evaluator, module, key->text, value)->is_offered &= !module->has_all;
    }
    Term *function = term_get(run->globals, str_intern("__getattr__"));
    if (function && !module->has_attached_table)
        bind_served_names(evaluator, run, function);
}

void evaluate_module(Codebase *codebase, Module *module) {
    if (!codebase->evaluator) {
        codebase->evaluator = memory_zeroed(1, sizeof *codebase->evaluator);
        codebase->evaluator->codebase = codebase;
    }
    Evaluator *evaluator = codebase->evaluator;
    Run *run = run_of(evaluator, module);
    /* A lazy module replaces itself, and with that all its names. */
    if (module->is_lazy)
        return;
    Allowance allowance = allowance_open(evaluator, MOST_MODULE_STEPS);
    take_names(evaluator, run);
    if (!allowance_close(evaluator, allowance) || run->is_cut_short)
        module->is_open = module->serves_unknown = module->all_is_partial = true;
}

void evaluator_free(Evaluator *evaluator) {
    if (!evaluator)
        return;
    FOR_EACH (collection, evaluator->collections) {
        VEC_FREE(&(*collection)->items);
        VEC_FREE(&(*collection)->values);
        map_free(&(*collection)->places);
    }
    FOR_EACH (run, evaluator->all_runs) {
        text_free(&(*run)->source);
        VEC_FREE(&(*run)->made);
    }
    VEC_FREE(&evaluator->collections);
    VEC_FREE(&evaluator->all_runs);
    VEC_FREE(&evaluator->journal);
    map_free(&evaluator->runs);
    arena_free(&evaluator->arena);
    free(evaluator);
}
