/* From the linked codebase to entities. */
#include "analyzer/python/codebase.h"
#include "signatures/python/resolve.h"

typedef struct Emitter {
    Codebase *codebase;
    Snapshot *release;
    const Module *module;
} Emitter;

static Entity entity_of(const Emitter *emitter, const Scope *scope, const Binding *binding,
                        EntityKind kind, Flags privacy) {
    const ModuleFiles *files = &emitter->module->files;
    bool has_both = files->source && files->stub;
    return (Entity){.space = SPACE_PYTHON,
                    .kind = kind,
                    .name = python_join(scope->path, binding->name),
                    .owner = scope->class ? scope->path : NULL,
                    .flags = (binding->flags & ~FLAG(PRIVATE)) | privacy,
                    .type = binding->type,
                    .value = binding->value,
                    .note = binding->note,
                    .file =
                        binding->in_stub && has_both ? str_format("%si", files->file) : files->file,
                    .line = binding->line};
}

static void emit_function(const Emitter *emitter, const Scope *scope, const Binding *function,
                          Flags privacy) {
    for (unsigned ordinal = 1; function; function = function->next_overload, ordinal++) {
        Entity entity = entity_of(emitter, scope, function, ENTITY_FUNCTION, privacy);
        entity.scope = ordinal > 1 ? str_format("%u", ordinal) : NULL;
        entity.members = function->members;
        AUTO_VEC MemberVec parameters = {0};
        if (function->wrapping) {
            FOR_EACH (parameter, function->members)
                VEC_PUSH(&parameters, *parameter);
            codebase_add_wrapped_keywords(emitter->codebase, scope, function, &parameters);
            entity.members = (MemberList){parameters.items, parameters.count};
        }
        if (!function->next_overload)
            entity.flags &= ~FLAG(OVERLOADED);
        snapshot_add(emitter->release, &entity);
    }
}

static void emit_binding(const Emitter *emitter, const Scope *scope, const Binding *binding,
                         Flags privacy);

static Flags member_privacy(const Binding *class, const Binding *member) {
    return !class->is_inherited || python_name_is_private(member->name) || HAS(member, PRIVATE)
               ? FLAG(PRIVATE)
               : 0;
}

static void emit_class(const Emitter *emitter, const Scope *scope, const Binding *class,
                       Flags privacy) {
    AUTO_VEC MemberVec members = {0};
    FOR_EACH (base, class->members)
        VEC_PUSH(
            &members,
            (Member){.kind = MEMBER_BASE,
                     .name = codebase_resolve(emitter->codebase, scope, base->name, class).path});
    FOR_EACH (slot, class->body->bindings) {
        const Binding *member = *slot;
        if (member->kind == BINDING_VALUE)
            VEC_PUSH(&members, (Member){.kind = MEMBER_FIELD,
                                        .name = member->name,
                                        .type = member->type,
                                        .value = member->value,
                                        .flags = member->flags | member_privacy(class, member)});
        else
            emit_binding(emitter, class->body, member, member_privacy(class, member));
    }
    Entity entity = entity_of(emitter, scope, class, ENTITY_CLASS, privacy);
    entity.members = (MemberList){members.items, members.count};
    snapshot_add(emitter->release, &entity);
}

static void emit_binding(const Emitter *emitter, const Scope *scope, const Binding *binding,
                         Flags privacy) {
    if (binding->kind == BINDING_FUNCTION) {
        emit_function(emitter, scope, binding, privacy);
    } else if (binding->kind == BINDING_CLASS) {
        emit_class(emitter, scope, binding, privacy);
    } else if (binding->kind != BINDING_DELETED) {
        bool is_alias = binding->kind != BINDING_VALUE;
        Entity entity =
            entity_of(emitter, scope, binding, is_alias ? ENTITY_ALIAS : ENTITY_VARIABLE, privacy);
        entity.target = is_alias ? binding->target.path : NULL;
        snapshot_add(emitter->release, &entity);
    }
}

/* An import that fails, as under `try`, or that only names the package's own submodule. */
static bool is_void_import(const Emitter *emitter, const Binding *import) {
    if (import->target.module)
        return python_parent(import->target.path) == emitter->module->files.name &&
               str_equal(python_leaf(import->target.path), import->name);
    const Module *home = map_get(&emitter->codebase->by_name, python_parent(import->target.path));
    /* A package may also hold compiled modules, which we do not see. */
    return !import->target.binding && home && !home->is_open && !home->files.is_package;
}

static Flags top_level_privacy(const Module *module, const Binding *binding) {
    if (module_is_public(module) && binding_is_public_path(binding))
        return 0;
    return binding->is_public ? FLAG(PRIVATE_PATH) : FLAG(PRIVATE);
}

static void emit_module(const Emitter *emitter) {
    const Module *module = emitter->module;
    AUTO_VEC MemberVec imports = {0};
    FOR_EACH (slot, module->scope.bindings) {
        const Binding *binding = *slot;
        bool is_import = binding->kind == BINDING_IMPORT;
        bool is_gone = HAS(binding, TYPING_ONLY) && (is_import || HAS(binding, PRIVATE));
        if (is_gone || (is_import && is_void_import(emitter, binding)) ||
            word_in(binding->name, "__all__ __getattr__ __dir__"))
            continue;
        if (is_import && !binding->is_offered)
            VEC_PUSH(&imports, (Member){.kind = MEMBER_IMPORT,
                                        .name = binding->name,
                                        .value = binding->target.path});
        else
            emit_binding(emitter, &module->scope, binding, top_level_privacy(module, binding));
    }
    Entity entity = {.space = SPACE_PYTHON,
                     .kind = ENTITY_MODULE,
                     .name = module->files.name,
                     .scope = module_scope(),
                     .flags = (module_is_public(module) ? 0 : FLAG(PRIVATE)) |
                              (module->is_open ? FLAG(OPEN) : 0) |
                              (module->is_cut_short ? FLAG(UNREADABLE) : 0) |
                              (module->files.is_lone ? FLAG(LONE) : 0),
                     .file = module->files.file,
                     .members = {imports.items, imports.count}};
    snapshot_add(emitter->release, &entity);
    entity.flags = (entity.flags & FLAG(PRIVATE)) | FLAG(OPEN);
    entity.members.count = 0;
    FOR_EACH (name, module->registered) {
        entity.name = *name;
        if (!map_has(&emitter->codebase->by_name, *name))
            snapshot_add(emitter->release, &entity);
    }
}

void codebase_emit(Codebase *codebase, Snapshot *release) {
    FOR_EACH (module, codebase->modules)
        emit_module(&(Emitter){codebase, release, module});
}
