/* Converts the linked codebase to entities. */
#include "analyzer/python/codebase.h"
#include "signatures/model/python/path.h"

typedef struct Emitter {
    Codebase *codebase;
    Snapshot *release;
    const Module *module;
} Emitter;

/* Whether the name comes from another package only under some condition. */
static bool is_conditional(const Emitter *emitter, const Binding *binding) {
    const Target *target = &binding->target;
    return target->is_conditional &&
           !map_has(&emitter->codebase->by_name, python_top(target->path));
}

static Origin source_origin(const ModuleFiles *files) {
    return files->is_cython ? ORIGIN_BINDING : ORIGIN_USUAL;
}

static Str file_of(const ModuleFiles *files, const Binding *binding) {
    if (!binding->in_stub || !files->source)
        return binding->file ? binding->file : files->file;
    return str_format("%.*s.pyi", (int)(python_extension(files->file) - files->file), files->file);
}

static Entity entity_of(const Emitter *emitter, const Scope *scope, const Binding *binding,
                        EntityKind kind, Flags privacy) {
    const ModuleFiles *files = &emitter->module->files;
    return (Entity){.space = SPACE_PYTHON,
                    .kind = kind,
                    .name = python_join(scope->path, binding->name),
                    .owner = scope->class ? scope->path : NULL,
                    .flags =
                        FLAGS_UNION(flags_without(binding->flags, FLAGS(FLAG_PRIVATE)), privacy),
                    .type = binding->type,
                    .value = binding->value,
                    .note = binding->note,
                    .origin = binding->in_binary ? ORIGIN_BINARY
                              : binding->in_stub ? ORIGIN_STUB
                                                 : source_origin(files),
                    .file = file_of(files, binding),
                    .line = binding->line};
}

static void emit_function(const Emitter *emitter, const Scope *scope, const Binding *function,
                          Flags privacy) {
    for (unsigned ordinal = 1; function; function = function->next_overload, ordinal++) {
        Entity entity = entity_of(emitter, scope, function, ENTITY_FUNCTION, privacy);
        entity.overload = ordinal > 1 ? str_format("%u", ordinal) : NULL;
        entity.members = function->members;
        AUTO_VEC MemberVec parameters = {0};
        if (function->wrapping) {
            FOR_EACH (parameter, function->members)
                VEC_PUSH(&parameters, *parameter);
            codebase_add_wrapped_keywords(emitter->codebase, scope, function, &parameters);
            entity.members = (MemberList){parameters.items, parameters.count};
        }
        if (!function->next_overload)
            flags_clear(&entity.flags, FLAG_OVERLOADED);
        snapshot_add(emitter->release, &entity);
    }
}

static void emit_binding(const Emitter *emitter, const Scope *scope, const Binding *binding,
                         Flags privacy);

static Flags member_privacy(const Binding *class, const Binding *member) {
    return flag_if(FLAG_PRIVATE, !class->is_inherited || python_name_is_private(member->name) ||
                                     HAS(member, PRIVATE));
}

static void add_stub_only(const Scope *scope, MemberVec *members) {
    FOR_EACH (name, scope->stub_only)
        VEC_PUSH(members, (Member){.kind = MEMBER_STUB_ONLY, .name = *name});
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
            VEC_PUSH(&members,
                     (Member){.kind = MEMBER_FIELD,
                              .name = member->name,
                              .type = member->type,
                              .value = member->value,
                              .flags = FLAGS_UNION(member->flags, member_privacy(class, member))});
        else
            emit_binding(emitter, class->body, member, member_privacy(class, member));
    }
    add_stub_only(class->body, &members);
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
        flags_set_if(&entity.flags, FLAG_CONDITIONAL, is_alias && is_conditional(emitter, binding));
        snapshot_add(emitter->release, &entity);
    }
}

/* Whether the import fails, as one under `try` may, or merely names the package's own submodule. */
static bool is_void_import(const Emitter *emitter, const Binding *import) {
    if (import->target.module)
        return python_parent(import->target.path) == emitter->module->files.name &&
               str_equal(python_leaf(import->target.path), import->name);
    const Module *home = map_get(&emitter->codebase->by_name, python_parent(import->target.path));
    /* A package may also hold compiled modules, which we do not see. */
    return !import->target.binding && home && !module_is_open(home) && !home->files.is_package;
}

static Flags top_level_privacy(const Module *module, const Binding *binding) {
    if (module_is_public(module) && binding_is_public_path(binding))
        return NO_FLAGS;
    return binding->is_public ? FLAGS(FLAG_PRIVATE_PATH) : FLAGS(FLAG_PRIVATE);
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
                                        .target = binding->target.path,
                                        .flags = flag_if(FLAG_CONDITIONAL,
                                                         is_conditional(emitter, binding))});
        else
            emit_binding(emitter, &module->scope, binding, top_level_privacy(module, binding));
    }
    FOR_EACH (star, module->foreign_stars)
        VEC_PUSH(&imports, (Member){.kind = MEMBER_STAR,
                                    .name = star->module,
                                    .flags = flag_if(FLAG_CONDITIONAL, star->is_conditional)});
    add_stub_only(&module->scope, &imports);
    Entity entity = {
        .space = SPACE_PYTHON,
        .kind = ENTITY_MODULE,
        .binary_hash = module->binary_hash,
        .origin = module->binary_file                           ? ORIGIN_BINARY
                  : module->files.stub && !module->files.source ? ORIGIN_STUB
                                                                : source_origin(&module->files),
        .name = module->files.name,
        .scope = module_scope(),
        .flags =
            FLAGS_UNION(flag_if(FLAG_PRIVATE, !module_is_public(module)),
                        flag_if(FLAG_OPEN, module_is_open(module)),
                        flag_if(FLAG_OPEN_BY_STARS, module_is_open(module) && !module->is_open),
                        flag_if(FLAG_UNREADABLE, module->is_cut_short),
                        flag_if(FLAG_LONE, module->files.is_lone)),
        .file = module->binary_file  ? module->binary_file
                : module->files.file ? module->files.file
                                     : module->files.binary_file,
        .members = {imports.items, imports.count}};
    snapshot_add(emitter->release, &entity);
    entity.flags = FLAGS_UNION(flag_if(FLAG_PRIVATE, HAS(&entity, PRIVATE)), FLAGS(FLAG_OPEN));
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
