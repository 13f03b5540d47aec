#include "analyzer/python/codebase.h"

#include "signatures/model/python/path.h"

Binding *scope_find(const Scope *scope, Str name) {
    Binding *binding = map_get(&scope->by_name, name);
    return binding && binding->kind != BINDING_DELETED ? binding : NULL;
}

Binding *scope_bind(Codebase *codebase, Scope *scope, Str name, BindingKind kind, uint32_t line) {
    MapValue *slot = map_slot(&scope->by_name, (uintptr_t)name);
    if (!slot->pointer) {
        slot->pointer = arena_alloc(&codebase->arena, sizeof(Binding));
        VEC_PUSH(&scope->bindings, slot->pointer);
    }
    Binding *binding = slot->pointer;
    *binding = (Binding){.kind = kind, .line = line, .name = name, .parent = scope};
    return binding;
}

Scope *codebase_add_class(Codebase *codebase, Binding *class) {
    class->body = arena_alloc(&codebase->arena, sizeof(Scope));
    *class->body = (Scope){.path = python_join(class->parent->path, class->name),
                           .module = class->parent->module,
                           .class = class};
    VEC_PUSH(&codebase->class_scopes, class->body);
    return class->body;
}

static void scope_free(Scope *scope) {
    map_free(&scope->by_name);
    VEC_FREE(&scope->bindings);
    VEC_FREE(&scope->stub_only);
}

void codebase_free(Codebase *codebase) {
    FOR_EACH (module, codebase->modules) {
        scope_free(&module->scope);
        VEC_FREE(&module->stars);
        VEC_FREE(&module->foreign_stars);
        VEC_FREE(&module->cimported);
        VEC_FREE(&module->all);
        VEC_FREE(&module->all_sources);
        VEC_FREE(&module->gathered);
        VEC_FREE(&module->registered);
        VEC_FREE(&module->children);
    }
    FOR_EACH (scope, codebase->class_scopes)
        scope_free(*scope);
    VEC_FREE(&codebase->modules);
    VEC_FREE(&codebase->class_scopes);
    map_free(&codebase->by_name);
    arena_free(&codebase->arena);
}
