/* Converts the linked codebase to entities. */
#include "analyzer/python/wrapping.h"
#include "signatures/model/python/parameter.h"
#include "signatures/model/python/path.h"

typedef struct Emitter {
    Codebase *codebase;
    Snapshot *release;
    const Module *module;
    bool is_public; /* the module */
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
    return (Entity){
        .space = SPACE_PYTHON,
        .kind = kind,
        .name = python_join(scope->path, binding->name),
        .owner = scope->class ? scope->path : NULL,
        .flags = FLAGS_UNION(flags_without(binding->flags, FLAGS(FLAG_PRIVATE)), privacy),
        .type = binding->type,
        .value = binding->value,
        .result = kind == ENTITY_FUNCTION || kind == ENTITY_VARIABLE
                      ? result_spell(codebase_result(emitter->codebase, scope, binding, NULL))
                      : NULL,
        .note = binding->note,
        .origin = binding->in_binary ? ORIGIN_BINARY
                  : binding->in_stub ? ORIGIN_STUB
                                     : source_origin(files),
        .file = file_of(files, binding),
        .line = binding->line};
}

/* Emits nothing if the function is written with the parameters `unless`, which may be NULL. */
static void emit_signature(const Emitter *emitter, const Scope *scope, const Binding *function,
                           Entity entity, const MemberList *unless) {
    AUTO_VEC MemberVec parameters = {0};
    flags_add(&entity.flags, codebase_parameters(emitter->codebase, scope, function, &parameters));
    entity.members = MEMBERS_OF(parameters);
    if (!function->next_overload)
        flags_clear(&entity.flags, FLAG_OVERLOADED);
    if (!unless || !members_equal(function->members, *unless))
        snapshot_add(emitter->release, &entity);
}

static void emit_function(const Emitter *emitter, const Scope *scope, const Binding *function,
                          Flags privacy) {
    unsigned ordinal = 1;
    for (const Binding *other = function->alternative; other; other = other->alternative) {
        Entity entity = entity_of(emitter, scope, other, ENTITY_FUNCTION, privacy);
        entity.scope = alternative_scope(ordinal++);
        flags_set(&entity.flags, FLAG_ALTERNATIVE);
        emit_signature(emitter, scope, other, entity, &function->members);
    }
    for (ordinal = 1; function; function = function->next_overload, ordinal++) {
        Entity entity = entity_of(emitter, scope, function, ENTITY_FUNCTION, privacy);
        entity.overload = ordinal > 1 ? str_format("%u", ordinal) : NULL;
        emit_signature(emitter, scope, function, entity, NULL);
    }
}

/* Emits a partial or a bound method as the function that it amounts to; false for other values. */
static bool emit_callable_value(const Emitter *emitter, const Scope *scope, const Binding *value,
                                Flags privacy) {
    AUTO_VEC MemberVec parameters = {0};
    const Binding *function =
        value->kind == BINDING_VALUE && (value->partial || value->from) && !HAS(value, INIT_FIELD)
            ? codebase_value_parameters(emitter->codebase, value, &parameters)
            : NULL;
    if (!function)
        return false;
    Entity entity = entity_of(emitter, scope, value, ENTITY_FUNCTION, privacy);
    flags_add(&entity.flags, flags_among(function->flags, FLAGS(FLAG_ASYNC, FLAG_DEPRECATED)));
    flags_set(&entity.flags, FLAG_ADAPTED);
    flags_set_if(&entity.flags, FLAG_STATIC,
                 scope->class && !(value->partial && value->partial->is_method));
    Result result = codebase_result(emitter->codebase, function->parent, function, NULL);
    entity.type = function->type;
    entity.result = str_equal(result.path, RESULT_SELF) || result.form == RESULT_SAME
                        ? NULL
                        : result_spell(result);
    entity.members = MEMBERS_OF(parameters);
    snapshot_add(emitter->release, &entity);
    return true;
}

static void emit_binding(const Emitter *emitter, const Scope *scope, const Binding *binding,
                         Flags privacy);

static Flags member_privacy(const Binding *class, const Binding *member) {
    bool is_reached =
        class->is_inherited || (class->is_exposed && !word_in(member->name, "__init__ __new__"));
    return flag_if(FLAG_PRIVATE,
                   !is_reached || python_name_is_private(member->name) || HAS(member, PRIVATE));
}

static void add_names(const StrVec *names, MemberKind kind, MemberVec *members) {
    FOR_EACH (name, *names)
        VEC_PUSH(members, (Member){.kind = kind, .name = *name});
}

/* Adds the names that the scope lacks, although a stub or the source spells them. */
static void add_lacking(const Scope *scope, MemberVec *members) {
    add_names(&scope->stub_only, MEMBER_STUB_ONLY, members);
    AUTO(map_free) Map added = {0};
    FOR_EACH (absent, scope->absent) {
        const Binding *binding = scope_find(scope, absent->name);
        if ((!binding || HAS(binding, TYPING_ONLY)) && is_identifier(absent->name) &&
            map_add(&added, absent->name))
            VEC_PUSH(members, *absent);
    }
}

/* Only the package's own classes are worth their room. */
static void add_field_results(const Emitter *emitter, const Scope *body, MemberVec *members) {
    FOR_EACH (slot, body->bindings) {
        const Binding *field = *slot;
        Binding *class = NULL;
        Result result = field->kind == BINDING_VALUE && *field->name != '_'
                            ? codebase_result(emitter->codebase, body, field, &class)
                            : (Result){0};
        if (class)
            VEC_PUSH(members, (Member){.kind = MEMBER_RESULT,
                                       .name = field->name,
                                       .value = result_spell(result)});
    }
}

/* Each entity's name is a new string, whose place in the pool is far from the last one's. */
static void prefetch_paths(const Scope *scope) {
    FOR_EACH (slot, scope->bindings) {
        const Binding *binding = *slot;
        if (scope->class ? binding->kind == BINDING_FUNCTION : binding->is_offered)
            python_join_soon(scope->path, binding->name);
    }
}

static void emit_class(const Emitter *emitter, const Scope *scope, const Binding *class,
                       Flags privacy) {
    AUTO_VEC MemberVec members = {0};
    prefetch_paths(class->body);
    FOR_EACH (base, class->members)
        VEC_PUSH(
            &members,
            (Member){.kind = MEMBER_BASE,
                     .name = codebase_resolve(emitter->codebase, scope, base->name, class).path});
    FOR_EACH (slot, class->body->bindings) {
        const Binding *member = *slot;
        if (emit_callable_value(emitter, class->body, member, member_privacy(class, member)))
            continue;
        if (member->kind == BINDING_VALUE)
            VEC_PUSH(&members,
                     (Member){.kind = MEMBER_FIELD,
                              .name = member->name,
                              .type = HAS(member, INIT_FIELD)
                                          ? codebase_expand_choices(emitter->codebase, scope,
                                                                    member->type)
                                          : member->type,
                              .value = member->value,
                              .flags = FLAGS_UNION(member->flags, member_privacy(class, member))});
        else
            emit_binding(emitter, class->body, member, member_privacy(class, member));
    }
    add_lacking(class->body, &members);
    add_field_results(emitter, class->body, &members);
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
    } else if (binding->kind != BINDING_DELETED &&
               !emit_callable_value(emitter, scope, binding, privacy)) {
        bool is_alias = binding->kind != BINDING_VALUE;
        Entity entity =
            entity_of(emitter, scope, binding, is_alias ? ENTITY_ALIAS : ENTITY_VARIABLE, privacy);
        entity.target = is_alias ? binding->target.path : entity.result;
        flags_set_if(&entity.flags, FLAG_CONDITIONAL, is_alias && is_conditional(emitter, binding));
        const Binding *other = binding->kind == BINDING_IMPORT ? binding->alternative : NULL;
        flags_set_if(&entity.flags, FLAG_SWITCHED,
                     other && other->target.binding && other->target.path != entity.target);
        snapshot_add(emitter->release, &entity);
        if (!other || !HAS(&entity, SWITCHED))
            return;
        entity.scope = alternative_scope(1);
        entity.target = other->target.path;
        flags_set(&entity.flags, FLAG_ALTERNATIVE);
        snapshot_add(emitter->release, &entity);
    }
}

/* Whether the import fails, as one under `try` may, or merely names the package's own submodule. */
static bool is_void_import(const Emitter *emitter, const Binding *import) {
    if (import->target.module)
        return python_parent(import->target.path) == emitter->module->files.name &&
               str_equal(python_leaf(import->target.path), import->name);
    if (import->target.binding)
        return false;
    const Module *home = map_get(&emitter->codebase->by_name, python_parent(import->target.path));
    /* A package may also hold compiled modules, which we do not see. */
    return home && !module_is_open(home) && !home->files.is_package;
}

static Flags top_level_privacy(const Emitter *emitter, const Binding *binding) {
    if (emitter->is_public && binding_is_public_path(binding))
        return NO_FLAGS;
    return binding->is_public ? FLAGS(FLAG_PRIVATE_PATH) : FLAGS(FLAG_PRIVATE);
}

/* Emits the module's definitions and re-exports, and appends its other imports. */
static void emit_names(const Emitter *emitter, MemberVec *imports) {
    const Module *module = emitter->module;
    prefetch_paths(&module->scope);
    FOR_EACH (slot, module->scope.bindings) {
        const Binding *binding = *slot;
        bool is_import = binding->kind == BINDING_IMPORT;
        bool is_gone = HAS(binding, TYPING_ONLY) && (is_import || HAS(binding, PRIVATE));
        if (is_gone || (is_import && is_void_import(emitter, binding)) ||
            (*binding->name == '_' && word_in(binding->name, "__all__ __getattr__ __dir__")))
            continue;
        if (is_import && !binding->is_offered)
            VEC_PUSH(imports,
                     (Member){.kind = MEMBER_IMPORT,
                              .name = binding->name,
                              .target = binding->target.path,
                              .flags = FLAGS_UNION(
                                  flag_if(FLAG_CONDITIONAL, is_conditional(emitter, binding)),
                                  flags_among(binding->flags, FLAGS(FLAG_DEPRECATED)))});
        else
            emit_binding(emitter, &module->scope, binding, top_level_privacy(emitter, binding));
    }
}

static void add_failed_imports(const Emitter *emitter, MemberVec *members) {
    FOR_EACH (slot, emitter->module->scope.bindings) {
        const Binding *import = *slot;
        if (import->kind == BINDING_IMPORT && import->line && !import->target.module &&
            !import->is_conditional && !import->in_stub && !import->is_starred &&
            !HAS(import, TYPING_ONLY) && is_void_import(emitter, import))
            VEC_PUSH(members, (Member){.kind = MEMBER_FAILED_IMPORT, .name = import->target.path});
    }
}

static void emit_module(const Emitter *emitter) {
    const Module *module = emitter->module;
    AUTO_VEC MemberVec imports = {0};
    emit_names(emitter, &imports);
    FOR_EACH (star, module->foreign_stars)
        VEC_PUSH(&imports, (Member){.kind = MEMBER_STAR,
                                    .name = star->module,
                                    .flags = flag_if(FLAG_CONDITIONAL, star->is_conditional)});
    add_lacking(&module->scope, &imports);
    add_names(&module->patterns, MEMBER_PATTERN, &imports);
    add_names(&module->registered_patterns, MEMBER_SUBMODULES, &imports);
    add_names(&module->missing, MEMBER_MISSING_MODULE, &imports);
    add_failed_imports(emitter, &imports);
    bool is_listed =
        module_has_source(module) && module_is_listed(module) && !module->foreign_stars.count;
    Entity entity = {
        .space = SPACE_PYTHON,
        .kind = ENTITY_MODULE,
        .binary_hash = module->binary_hash,
        .origin = module->binary_file                           ? ORIGIN_BINARY
                  : module->files.stub && !module->files.source ? ORIGIN_STUB
                                                                : source_origin(&module->files),
        .name = module->files.name,
        .scope = module_scope(),
        .flags = FLAGS_UNION(
            flag_if(FLAG_PRIVATE, !emitter->is_public), flag_if(FLAG_OPEN, module_is_open(module)),
            flag_if(FLAG_OPEN_BY_STARS,
                    module_is_open(module) && !module->is_open && !module->has_unseen),
            flag_if(FLAG_LISTED, is_listed), flag_if(FLAG_UNREADABLE, module->is_cut_short),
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

/* Spares moving the entities as they grow. Room that stays unused costs no memory. */
static void reserve_entities(const Codebase *codebase, Snapshot *release) {
    size_t count = release->entities.count;
    FOR_EACH (module, codebase->modules)
        count += module->scope.bindings.count;
    FOR_EACH (scope, codebase->class_scopes)
        count += (*scope)->bindings.count;
    release->entities.items =
        vec_reserve(release->entities.items, &release->entities.capacity, count, sizeof(Entity));
}

void codebase_emit(Codebase *codebase, Snapshot *release) {
    reserve_entities(codebase, release);
    FOR_EACH (module, codebase->modules)
        emit_module(&(Emitter){codebase, release, module, module_is_public(module)});
}
