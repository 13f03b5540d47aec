/* The attributes of installed modules. What a module's own code has not bound is for the resolver
 * to judge. */
#include "consumers/python/interpreter.h"
#include "signatures/resolve/python_known.h"
#include "support/path.h"

#include <string.h>

void want_binaries(Frame *frame, const ModuleRun *run) {
    if (run->binaries.count && run->module->package)
        map_add(&frame->tracer->interpreter->installation->wanted_binaries, run->module->package);
}

void run_declarations(Frame *frame, const PyNode *statements) {
    const char *source = frame->scope->outer ? "" : source_of(run_of(frame->scope));
    if (frame->is_declaring || (!strstr(source, "__getattr__") && !strstr(source, "sys.modules")))
        return;
    Frame inner = {.tracer = frame->tracer,
                   .scope = scope_new(frame->tracer, frame->scope),
                   .importer = frame->importer,
                   .is_declaring = true};
    run_block(&inner, statements);
    VEC_FREE(&inner.journal);
}

static Str path_of_module(Str site, Str module) {
    Str parent = python_parent(module);
    return path_join(parent ? path_of_module(site, parent) : site, python_leaf(module));
}

void note_declaration(Frame *frame, const PyNode *import) {
    ModuleRun *run = run_of(frame->scope);
    Str home = run->file.is_package ? run->module->name : python_parent(run->module->name);
    Declaration declaration = {python_absolute(home, import->text), !frame->branches};
    const Declaration *kept = arena_copy(&frame->tracer->arena, &declaration, sizeof declaration);
    FOR_EACH_NODE (alias, import->items)
        if (!alias->target || alias->target->text == alias->text)
            map_put(&run->declared, alias->text, kept);
    const InstalledPackage *package = run->module->package;
    if (package && str_equal(import->items->text, "*"))
        VEC_PUSH(&run->declared_stubs, path_of_module(package->site, declaration.module));
}

/* Imports a module, perhaps: if it fails, that is no more than a doubt. */
static const Value *import_perhaps(Frame *frame, const PyNode *at, Str module, bool is_certain) {
    bool ended = frame->ended;
    frame->branches += !is_certain;
    const Value *value = import_installed(frame, at, module);
    frame->branches -= !is_certain;
    frame->ended = is_certain ? frame->ended : ended;
    return value;
}

/* Runs the import that a lazy module makes when the name is asked for. */
static const Value *import_declared(Frame *frame, const PyNode *at, const ModuleRun *run,
                                    Str name) {
    const Declaration *declaration = map_get(&run->declared, name);
    if (!installation_find(frame->tracer->interpreter->installation, declaration->module))
        return NULL;
    const Value *module = import_perhaps(frame, at, declaration->module, declaration->is_certain);
    const Value *value =
        module->scope && declaration->is_certain ? map_get(&module->scope->names, name) : NULL;
    return value ? value : value_unknown(false);
}

const Value *defined_entity(Frame *frame, Str path, Str written) {
    Resolution found = python_resolve(frame->tracer->view, path);
    return found.reach == REACH_FOUND && !found.field
               ? value_new(frame, (Value){.kind = VALUE_ENTITY,
                                          .text = written,
                                          .entity = found.entity,
                                          .switched = found.switched})
               : value_unknown(false);
}

static const Value *ask_resolver(Frame *frame, const PyNode *at, const ModuleRun *run, Str name) {
    PythonView *view = frame->tracer->view;
    want_binaries(frame, run);
    Value module = {.kind = VALUE_ENTITY,
                    .text = run->module->name,
                    .entity = view->find(view->source, run->module->name, module_scope())};
    if (!module.entity)
        return value_unknown(false);
    const Entity *found = python_attribute(view, module.entity, name).entity;
    if (found && HAS(found, TYPING_ONLY) && !run->is_lazy && !run->is_open && !writes_names(run)) {
        Problem problem = {.name = python_join(module.text, name), .cause = CAUSE_NAME_MISSING};
        record_miss(frame, at, problem, run->module->package);
        return value_unknown(false);
    }
    const Value *value = package_attribute(frame, at, &module, name);
    Str home = value->entity ? python_parent(value->entity->name) : NULL;
    if (run->is_lazy && home && installation_find(frame->tracer->interpreter->installation, home))
        import_perhaps(frame, at, home, false);
    return value;
}

static void note_met(Frame *frame, const ModuleRun *run, Str name) {
    Interpreter *interpreter = frame->tracer->interpreter;
    Str path =
        run->module->package != package_of(frame->scope) && !frame->attempt && !frame->branches
            ? python_join(run->module->name, name)
            : NULL;
    if (path && map_add(&interpreter->met, path))
        VEC_PUSH(&interpreter->trace->met_paths, path);
    note_success(frame, EXCEPTION_IMPORT | EXCEPTION_ATTRIBUTE);
}

static const Value *import_submodule(Frame *frame, const PyNode *at, const ModuleRun *run,
                                     Str name) {
    /* A mere attribute finds the submodule only if something else has imported it. */
    return import_perhaps(frame, at, python_join(run->module->name, name),
                          at->kind == PY_ALIAS || run->is_lazy);
}

/* Whether every module has the attribute. */
static bool is_implicit(Str name) {
    return starts_with(name, "__") &&
           (map_has(known_base_attributes(str_intern("object")), name) ||
            word_in(name, "__annotations__ __builtins__ __cached__ __dict__ __file__ __loader__ "
                          "__name__ __package__ __path__ __spec__"));
}

/* Whether the module surely lacks a name that it has not bound. */
static bool is_closed(Frame *frame, const ModuleRun *run, Str name) {
    return run->is_done && !run->is_open && !run->is_opaque && !run->is_lazy &&
           !run->binaries.count && !is_implicit(name) && !map_has(&run->file.rebound, name) &&
           !writes_names(run) &&
           !installation_find(frame->tracer->interpreter->installation,
                              python_join(run->module->name, name));
}

/* A package is taken to fit itself. */
static const Value *unbound_attribute(Frame *frame, const PyNode *at, const ModuleRun *run,
                                      Str name) {
    const InstalledPackage *package = run->module->package;
    Str path = python_join(run->module->name, name);
    /* Releases do not record where such names may come from. */
    bool is_special = starts_with(name, "__") && (run->is_lazy || run->is_open);
    bool is_trusted = !package || package == package_of(frame->scope) || is_implicit(name) ||
                      is_special || map_has(&run->file.rebound, name) ||
                      (frame->branches && map_has(&frame->tracer->interpreter->tested, path));
    Truth is_there = is_trusted ? TRUTH_YES : evidence_for(run, name);
    Exception exception = at->kind == PY_ALIAS ? EXCEPTION_IMPORT : EXCEPTION_ATTRIBUTE;
    /* A use under a handler is a test like hasattr, and one that may not run cannot be a problem.
     */
    bool is_handled = is_caught(frame, exception);
    if (is_there == TRUTH_NO && !is_handled && !frame->branches)
        return ask_resolver(frame, at, run, name);
    if (is_there == TRUTH_NO && is_closed(frame, run, name))
        record_miss(frame, at, (Problem){.name = path, .cause = CAUSE_NAME_MISSING}, package);
    else if (is_there != TRUTH_YES)
        record_miss(frame, at, (Problem){.name = path, .cause = CAUSE_DYNAMIC}, package);
    if (!frame->ended)
        note_doubt(frame, EXCEPTION_IMPORT | EXCEPTION_ATTRIBUTE);
    return value_unknown(false);
}

const Value *installed_attribute(Frame *frame, const PyNode *at, const Value *module, Str name) {
    Installation *installation = frame->tracer->interpreter->installation;
    ModuleRun *run = run_of(module->scope);
    const InstalledPackage *package = run->module->package;
    const Value *value = map_get(&module->scope->names, name);
    if (package && str_equal(name, "__version__") &&
        str_vec_contains(&package->roots, run->module->name)) {
        if (!value)
            unbound_attribute(frame, at, run, name);
        return installed_version(frame, package,
                                 value && value->kind == VALUE_STRING ? value->text : NULL);
    }
    bool is_submodule =
        value ? value->kind == VALUE_MODULE && at->kind == PY_ALIAS &&
                    value->scope->path == python_join(run->module->name, name)
              : run->file.is_package &&
                    installation_find(installation, python_join(run->module->name, name));
    if (is_submodule)
        return import_submodule(frame, at, run, name);
    if (!value && run->is_lazy && map_has(&run->declared, name))
        value = import_declared(frame, at, run, name);
    if (value) {
        note_met(frame, run, name);
        return map_has(&run->file.rebound, name) ? value_unknown(value->versioned) : value;
    }
    if (run->module->kind == MODULE_NAMESPACE && at->kind == PY_ALIAS)
        return import_submodule(frame, at, run, name);
    return unbound_attribute(frame, at, run, name);
}

Truth installed_has(Frame *frame, const Value *module, Str name) {
    const ModuleRun *run = run_of(module->scope);
    if (map_get(&module->scope->names, name))
        return TRUTH_YES;
    if (is_closed(frame, run, name))
        return TRUTH_NO;
    map_add(&frame->tracer->interpreter->tested, python_join(run->module->name, name));
    return TRUTH_MAYBE;
}

void check_starred_name(Frame *frame, const PyNode *name) {
    const ModuleRun *home = run_of(frame->scope), *blamed = NULL;
    if (!home->stars.count || frame->branches || frame->attempt || python_is_builtin(name->text) ||
        starts_with(name->text, "__") || map_has(&home->file.rebound, name->text) ||
        writes_names(home))
        return;
    FOR_EACH (star, home->stars) {
        const ModuleRun *run = (*star)->kind == VALUE_MODULE ? run_of((*star)->scope) : NULL;
        if (!run || !run->is_done || run->module->package == home->module->package ||
            map_get(&(*star)->scope->names, name->text) || evidence_for(run, name->text))
            return;
        blamed = run;
    }
    if (blamed)
        unbound_attribute(frame, name, blamed, name->text);
}

static bool is_list_of_names(const Value *value) {
    for (long i = 0; value->kind == VALUE_TUPLE && i < value->number; i++)
        if (value->items[i]->kind != VALUE_STRING)
            return false;
    return value->kind == VALUE_TUPLE;
}

void import_star(Frame *frame, const Value *module) {
    ModuleRun *home = run_of(frame->scope);
    const ModuleRun *run = module->kind == VALUE_MODULE ? run_of(module->scope) : NULL;
    VEC_PUSH(&home->stars, module);
    const Value *all = run ? map_get(&module->scope->names, str_intern("__all__")) : NULL;
    if (all && is_list_of_names(all)) {
        for (long i = 0; i < all->number; i++) {
            const Value *value = map_get(&module->scope->names, all->items[i]->text);
            bind_name(frame, all->items[i]->text, value ? value : value_unknown(false));
        }
        return;
    }
    home->is_open = true;
    home->is_opaque |= run ? run->is_opaque : module->kind == VALUE_UNKNOWN;
    if (!run || run == home)
        return;
    FOR_EACH (name, run->names) {
        const Value *value = map_get(&module->scope->names, *name);
        /* A computed __all__ leaves out what the module only imports for itself, and may leave out
         * any name, so that the importer's own stays in place. */
        bool is_offered =
            value &&
            (all ? value->kind != VALUE_FOREIGN && value->kind != VALUE_MODULE : **name != '_');
        if (is_offered && !starts_with(*name, "__"))
            bind_name(frame, *name,
                      all ? value_either(map_get(&frame->scope->names, *name), value, false)
                          : value);
    }
    FOR_EACH (binary, run->binaries)
        if (!str_vec_contains(&home->binaries, *binary))
            VEC_PUSH(&home->binaries, *binary);
}
