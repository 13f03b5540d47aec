/* Following dotted paths into the package's modules, whose code is read when it is first needed. */
#include "analyzer/python/evaluate/evaluator.h"
#include "analyzer/python/syntax/parser.h"
#include "signatures/model/python/path.h"

#include <string.h>

enum { MOST_HOPS = 32 };

Run *run_of(Evaluator *evaluator, Module *module) {
    Run *run = map_get(&evaluator->runs, module);
    if (run)
        return run;
    run = arena_alloc(&evaluator->arena, sizeof *run);
    run->module = module;
    run->globals = term_new(evaluator, (Term){.kind = TERM_DICT, .run = run});
    map_put(&evaluator->runs, module, run);
    VEC_PUSH(&evaluator->all_runs, run);
    if (module_has_source(module) && !py_read_source(module->files.source->path, &run->source))
        run->statements =
            py_parse(text_string(&run->source), PY_SKIP_BODIES, &evaluator->arena).statements;
    Inquiry *inquiry = evaluator->inquiry;
    evaluator->inquiry = NULL;
    Activation at = {.evaluator = evaluator, .run = run, .names = run->globals};
    Allowance allowance = allowance_open(evaluator, MOST_MODULE_STEPS);
    follow_block(&at, run->statements);
    run->is_cut_short |= !allowance_close(evaluator, allowance);
    run->is_done = true;
    VEC_FREE(&at.global_names);
    evaluator->inquiry = inquiry;
    return run;
}

/* Where a path ends: at a module, or at a name that one binds otherwise than by an import. The
 * linker's own lookup caches its answers, which are not final while modules are being expanded. */
typedef struct Place {
    Module *module;
    const Binding *binding;
} Place;

static Place place_of(Evaluator *evaluator, Str path, unsigned hops) {
    Module *module = map_get(&evaluator->codebase->by_name, path);
    Str parent = python_parent(path);
    if (module || !parent || hops > MOST_HOPS || !evaluator_spend(evaluator, 1))
        return (Place){module, NULL};
    Place holder = place_of(evaluator, parent, hops + 1);
    if (!holder.module || holder.binding)
        return (Place){0};
    codebase_expand(evaluator->codebase, holder.module);
    Str name = str_intern(python_leaf(path));
    const Binding *binding = scope_find(&holder.module->scope, name);
    if (!binding)
        return (Place){
            map_get(&evaluator->codebase->by_name, python_join(holder.module->files.name, name)),
            NULL};
    if (binding->kind != BINDING_IMPORT)
        return (Place){holder.module, binding};
    return place_of(evaluator,
                    binding->attribute ? python_join(binding->from, binding->attribute)
                                       : binding->from,
                    hops + 1);
}

Module *path_module(Evaluator *evaluator, const Term *term) {
    Place place = term->kind == TERM_PATH ? place_of(evaluator, term->text, 0) : (Place){0};
    return place.binding ? NULL : place.module;
}

Scope *path_scope(Evaluator *evaluator, const Term *term) {
    Place place = term->kind == TERM_PATH ? place_of(evaluator, term->text, 0) : (Place){0};
    if (place.binding)
        return place.binding->kind == BINDING_CLASS ? place.binding->body : NULL;
    return place.module ? &place.module->scope : NULL;
}

static Term *list_of(Evaluator *evaluator, const StrVec *names, bool is_partial) {
    Term *list = term_new(evaluator, (Term){.kind = TERM_LIST});
    FOR_EACH (name, *names)
        term_put(evaluator, list, term_text(evaluator, TERM_STRING, *name), NULL);
    if (is_partial)
        term_put_all(evaluator, list, term_unknown());
    return list;
}

static Term *all_of(Evaluator *evaluator, Module *module) {
    codebase_expand(evaluator->codebase, module);
    const Run *run = map_get(&evaluator->runs, module);
    Term *computed = run ? term_get(run->globals, str_intern("__all__")) : NULL;
    if (computed && computed->kind == TERM_LIST)
        return computed;
    return module->has_all && evaluator_spend(evaluator, module->all.count)
               ? list_of(evaluator, &module->all, module->all_is_partial)
               : term_unknown();
}

Term *path_follow(Evaluator *evaluator, Term *term) {
    term = call_deferred(evaluator, term);
    for (unsigned hops = 0; term->kind == TERM_PATH && hops < MOST_HOPS; hops++) {
        if (ends_with(term->text, ".__all__")) {
            Place holder = place_of(evaluator, python_parent(term->text), 0);
            return holder.module && !holder.binding ? all_of(evaluator, holder.module) : term;
        }
        Place place = place_of(evaluator, term->text, 0);
        if (!place.binding || place.binding->kind == BINDING_CLASS ||
            !module_has_source(place.module))
            return term;
        const Run *run = run_of(evaluator, place.module);
        Term *value = run->is_cut_short ? NULL : term_get(run->globals, place.binding->name);
        value = value ? call_deferred(evaluator, value) : NULL;
        if (!value || value->kind == TERM_UNKNOWN || value->text == term->text)
            return value && value->kind > TERM_UNKNOWN ? value : term;
        term = value;
    }
    return term;
}

Term *path_attribute(Evaluator *evaluator, Term *owner, Str name) {
    bool is_name = str_equal(name, "__name__"), is_module = str_equal(name, "__module__"),
         is_dict = str_equal(name, "__dict__");
    if (owner->kind == TERM_FUNCTION && (is_name || is_module))
        return term_text(evaluator, TERM_STRING,
                         is_name ? owner->node->text : owner->run->module->files.name);
    if (owner->kind != TERM_PATH)
        return term_unknown();
    if (str_equal(name, "TYPE_CHECKING"))
        return term_of_truth(TRUTH_NO);
    Place place =
        is_name || is_module || is_dict ? place_of(evaluator, owner->text, 0) : (Place){0};
    if (place.module && !place.binding && is_dict)
        return run_of(evaluator, place.module)->globals;
    if (place.module && !place.binding && is_name)
        return term_text(evaluator, TERM_STRING, place.module->files.name);
    if (place.module && place.binding && place.binding->kind >= BINDING_FUNCTION && !is_dict)
        return term_text(evaluator, TERM_STRING,
                         is_name ? place.binding->name : place.module->files.name);
    evaluator->steps += str_length(owner->text) / 16;
    return term_text(evaluator, TERM_PATH, python_join(owner->text, name));
}

static bool exists(const Binding *binding) {
    return binding && binding->kind != BINDING_DELETED && !HAS(binding, TYPING_ONLY);
}

static void list_names(const Module *module, StrVec *names) {
    FOR_EACH (binding, module->scope.bindings)
        if (exists(*binding))
            VEC_PUSH(names, (*binding)->name);
}

Truth path_has_attribute(Evaluator *evaluator, Term *owner, const Term *name) {
    Module *module = path_module(evaluator, owner);
    if (!module || name->kind != TERM_STRING)
        return TRUTH_MAYBE;
    codebase_expand(evaluator->codebase, module);
    if (evaluator->inquiry && strpbrk(name->text, OTHER_TEXT)) {
        AUTO_VEC StrVec names = {0};
        list_names(module, &names);
        evaluator->inquiry->reaches_unseen |= module_is_listed(module);
        FOR_EACH (each, names)
            inquiry_propose(evaluator, name->text, *each, &evaluator->inquiry->delegated);
    }
    const Run *run = map_get(&evaluator->runs, module);
    if (run && str_equal(name->text, "__all__"))
        return (Truth)(term_get(run->globals, name->text) != NULL);
    if (exists(scope_find(&module->scope, name->text)) ||
        (run && term_get(run->globals, name->text)) ||
        map_has(&evaluator->codebase->by_name, python_join(module->files.name, name->text)))
        return TRUTH_YES;
    return module_may_make(module, name->text) ? TRUTH_MAYBE : TRUTH_NO;
}

Term *path_names(Evaluator *evaluator, Term *owner) {
    Module *module = path_module(evaluator, owner);
    if (!module || !evaluator_spend(evaluator, module->scope.bindings.count))
        return term_unknown();
    codebase_expand(evaluator->codebase, module);
    AUTO_VEC StrVec names = {0};
    list_names(module, &names);
    return list_of(evaluator, &names, module_is_open(module) || module->patterns.count);
}
