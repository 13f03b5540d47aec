#include "consumers/python/interpreter.h"

#include <stdlib.h>
#include <string.h>

Interpreter *interpreter_new(Installation *installation, ReleaseSet *set, const Map *unloadable,
                             ImportTrace *trace) {
    static const Program program; /* none of the code is a consumer's own */
    Interpreter *interpreter = memory_zeroed(1, sizeof *interpreter);
    interpreter->installation = installation;
    interpreter->unloadable = unloadable;
    interpreter->trace = trace;
    interpreter->tracer = (Tracer){.program = &program,
                                   .interpreter = interpreter,
                                   .python = installation->python,
                                   .set = set,
                                   .view = release_set_python(set),
                                   .uses = &trace->uses,
                                   .untraced = &interpreter->untraced};
    return interpreter;
}

void interpreter_free(Interpreter **slot) {
    Interpreter *interpreter = *slot;
    FOR_EACH (run, interpreter->runs) {
        map_free(&(*run)->file.rebound);
        map_free(&(*run)->declared);
        text_free(&(*run)->source);
        VEC_FREE(&(*run)->names);
        VEC_FREE(&(*run)->escapes);
        VEC_FREE(&(*run)->binaries);
        VEC_FREE(&(*run)->declared_stubs);
        map_free(&(*run)->evidence);
        map_free(&(*run)->escape_numbers);
        VEC_FREE(&(*run)->stars);
    }
    VEC_FREE(&interpreter->runs);
    map_free(&interpreter->by_module);
    map_free(&interpreter->failure_numbers);
    map_free(&interpreter->met);
    map_free(&interpreter->tested);
    map_free(&interpreter->assigned);
    map_free(&interpreter->registered);
    map_free(&interpreter->path_changers);
    map_free(&interpreter->idle_calls);
    arena_free(&interpreter->syntax);
    map_free(&interpreter->untraced);
    tracer_free(&interpreter->tracer);
    free(interpreter);
}

/* Imports the module as a user's script would. The result has what that runs into. */
static const ModuleRun *run_script(Interpreter *interpreter, const InstalledModule *module) {
    Tracer *tracer = &interpreter->tracer;
    ModuleRun *script = arena_alloc(&tracer->arena, sizeof *script);
    script->module = module;
    script->file.name = module->file;
    VEC_PUSH(&interpreter->runs, script);
    Frame frame = {.tracer = tracer, .scope = scope_new(tracer, NULL), .importer = &script->file};
    frame.scope->file = &script->file;
    import_installed(&frame, arena_alloc(&tracer->arena, sizeof(PyNode)), module->name);
    return script;
}

void interpreter_import_roots(Interpreter *interpreter) {
    Installation *installation = interpreter->installation;
    FOR_EACH (package, installation->packages) {
        FOR_EACH (root, package->roots) {
            if (is_standard_here(installation, python_top(*root)))
                continue;
            const ModuleRun *script =
                run_script(interpreter, installation_find(installation, *root));
            FOR_EACH (escape, script->escapes) {
                ImportFailure *failure = &interpreter->trace->failures.items[escape->failure];
                failure->is_reached = true;
                if (escape->is_certain)
                    VEC_PUSH(&failure->roots, *root);
            }
        }
    }
}

/* NULL if there is no such module. */
static const ModuleRun *imported(Interpreter *interpreter, Str name) {
    const InstalledModule *module =
        name ? installation_find(interpreter->installation, name) : NULL;
    if (module && !map_has(&interpreter->by_module, module))
        run_script(interpreter, module);
    return module ? map_get(&interpreter->by_module, module) : NULL;
}

bool interpreter_fails_at(Interpreter *interpreter, Str module, uint32_t line) {
    const ModuleRun *run = imported(interpreter, module);
    for (size_t i = 0; run && i < run->escapes.count; i++) {
        const Escape *escape = &run->escapes.items[i];
        const ImportFailure *failure = &interpreter->trace->failures.items[escape->failure];
        if (escape->is_certain && failure->module == run->module && failure->problem.line == line)
            return true;
    }
    return false;
}

/* The innermost module on the path, and the rest of the path; NULL if there is none. */
static const ModuleRun *holder_of(Interpreter *interpreter, Str path, const char **rest) {
    for (Str module = python_parent(path); module; module = python_parent(module)) {
        const ModuleRun *run = imported(interpreter, module);
        *rest = path + str_length(module) + 1;
        if (run)
            return run;
    }
    return NULL;
}

/* What the source binds to a dotted name within a scope, or NULL. */
static const Value *bound_in(const Scope *scope, const char *name) {
    const Value *value = map_get(&scope->names, str_before(name, "."));
    const char *rest = strchr(name, '.');
    return !rest                                 ? value
           : value && value->kind == VALUE_CLASS ? bound_in(value->scope, rest + 1)
                                                 : NULL;
}

bool interpreter_may_have(Interpreter *interpreter, Str path) {
    const char *rest = NULL;
    const ModuleRun *run = holder_of(interpreter, path, &rest);
    if (!run || run->module->kind == MODULE_NAMESPACE)
        return true;
    Str name = str_before(rest, ".");
    const Value *value = map_get(&run->value->scope->names, name);
    if (!value)
        return map_has(&run->declared, name) || evidence_for(run, name) != TRUTH_NO ||
               may_register(run, python_join(run->module->name, name));
    return !strchr(rest, '.') || value->kind != VALUE_CLASS || !value->scope->is_plain ||
           bound_in(run->value->scope, rest);
}

Truth interpreter_refuses(Interpreter *interpreter, Str definition, const PythonCall *call) {
    const char *rest = NULL;
    const ModuleRun *run = holder_of(interpreter, definition, &rest);
    const Value *callee = run ? bound_in(run->value->scope, rest) : NULL;
    if (!callee || (callee->kind != VALUE_FUNCTION && callee->kind != VALUE_CLASS))
        return TRUTH_MAYBE;
    return (Truth)seems_refused(callee, call);
}

void import_trace_free(ImportTrace *trace) {
    FOR_EACH (failure, trace->failures)
        VEC_FREE(&failure->roots);
    VEC_FREE(&trace->failures);
    VEC_FREE(&trace->met_paths);
    VEC_FREE(&trace->gaps);
    python_uses_free(&trace->uses);
}
