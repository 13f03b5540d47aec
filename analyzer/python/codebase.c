#include "analyzer/python/codebase.h"

#include "analyzer/python/evaluate/evaluate.h"
#include "signatures/model/python/path.h"
#include "support/text.h"

#include <string.h>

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

void scope_note_absent(Scope *scope, Str name, Str message) {
    VEC_PUSH(&scope->absent, (Member){.kind = MEMBER_ABSENT, .name = name, .value = message});
}

Str message_line(const char *text) {
    enum { LONGEST_MESSAGE = 200 };
    if (!text || !strchr(text, ' '))
        return NULL;
    AUTO(text_free) Text line = {0};
    for (const char *at = text; *(at += strspn(at, " \t\r\n"));) {
        size_t length = strcspn(at, " \t\r\n");
        if (line.length + length > LONGEST_MESSAGE)
            return str_format("%s...", text_string(&line));
        text_printf(&line, "%s%.*s", line.length ? " " : "", (int)length, at);
        at += length;
    }
    return line.length ? text_intern(&line) : NULL;
}

Str module_absolute(const Module *module, Str written) {
    const ModuleFiles *files = &module->files;
    if (*written != '.')
        return written;
    return python_absolute(files->is_package ? files->name : python_parent(files->name), written);
}

Binding *codebase_base(Codebase *codebase, const Binding *class, const Member *base) {
    Binding *found = codebase_resolve(codebase, class->parent, base->name, class).binding;
    return found && found->kind == BINDING_CLASS ? found : NULL;
}

static Binding *member_within(Codebase *codebase, const Binding *class, Str name, int *steps) {
    Binding *member = scope_find(class->body, name);
    FOR_EACH (written, class->members) {
        const Binding *base =
            member || --*steps < 0 ? NULL : codebase_base(codebase, class, written);
        member = base ? member_within(codebase, base, name, steps) : member;
    }
    return member;
}

Binding *codebase_member(Codebase *codebase, const Binding *class, Str name) {
    enum { MOST_BASES = 64 };
    return member_within(codebase, class, name, &(int){MOST_BASES});
}

MemberList codebase_keep_members(Codebase *codebase, MemberList members) {
    return (MemberList){arena_copy(&codebase->arena, members.items, members.count * sizeof(Member)),
                        members.count};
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
    VEC_FREE(&scope->absent);
    VEC_FREE(&scope->makers);
    VEC_FREE(&scope->suffixes);
}

void codebase_free(Codebase *codebase) {
    FOR_EACH (module, codebase->modules) {
        scope_free(&module->scope);
        VEC_FREE(&module->stars);
        VEC_FREE(&module->foreign_stars);
        VEC_FREE(&module->cimported);
        VEC_FREE(&module->all);
        VEC_FREE(&module->registered_patterns);
        VEC_FREE(&module->patterns);
        VEC_FREE(&module->needed);
        VEC_FREE(&module->callees);
        VEC_FREE(&module->methods);
        VEC_FREE(&module->name_writers);
        VEC_FREE(&module->missing);
        VEC_FREE(&module->gathered);
        VEC_FREE(&module->registered);
        VEC_FREE(&module->children);
    }
    FOR_EACH (scope, codebase->class_scopes)
        scope_free(*scope);
    VEC_FREE(&codebase->modules);
    VEC_FREE(&codebase->class_scopes);
    map_free(&codebase->by_name);
    map_free(&codebase->method_counts);
    map_free(&codebase->name_writers);
    evaluator_free(codebase->evaluator);
    type_memo_free(&codebase->types);
    arena_free(&codebase->body_syntax);
    arena_free(&codebase->arena);
}
