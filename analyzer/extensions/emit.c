#include "analyzer/extensions/emit.h"

#include "analyzer/extensions/binding_tools.h"
#include "analyzer/extensions/parameters.h"
#include "signatures/model/python/parameter.h"
#include "signatures/model/python/path.h"
#include "support/word_table.h"

#include <string.h>

enum { LONGEST_PATH = 512, DEEPEST_BASE = 16 };

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { MOST_OUTPUT = 4 << 20 };
#else
enum { MOST_OUTPUT = 256 << 20 };
#endif

typedef struct Emitter {
    Runtime *runtime;
    Snapshot *found;
    Objects scopes; /* that have a path, outermost first */
} Emitter;

/* Counts work, in bytes. Many names may share an object, so what it took to make is no bound. */
static bool has_room(Runtime *runtime, size_t bytes) {
    runtime->emitted += bytes;
    runtime->has_lost_names |= runtime->emitted > MOST_OUTPUT;
    return runtime->emitted <= MOST_OUTPUT;
}

static bool is_listed(const Entry *entry) {
    return entry->value && is_identifier(entry->name) &&
           !((*entry->name == '_' || strchr(entry->name, '_')) &&
             word_row_matches(word_table_row(EXTENSION_WORDS, "generated"), entry->name));
}

static void give_path(Emitter *emitter, Object *object, Str path) {
    if (object->defined_at || str_length(path) > LONGEST_PATH)
        return;
    object->defined_at = path;
    if (is_scope(object))
        VEC_PUSH(&emitter->scopes, object);
}

/* What has several names is defined under its own, if that is one of them. */
static void give_paths(Emitter *emitter, const Object *scope, bool by_own_name) {
    FOR_EACH (entry, scope->entries) {
        Object *value = entry->value;
        bool is_definition =
            is_scope(value) || (object_is(value, OBJECT_FUNCTION) && scope->kind == OBJECT_MODULE);
        if (is_definition && has_room(emitter->runtime, str_length(entry->name)) &&
            is_listed(entry) &&
            (!by_own_name || (value->text && str_equal(python_leaf(value->text), entry->name))))
            give_path(emitter, value, python_join(scope->defined_at, entry->name));
    }
}

/* A submodule may be only in sys.modules. Code may also fill its package instead of its module. */
static void add_registered_modules(Emitter *emitter) {
    Runtime *runtime = emitter->runtime;
    FOR_EACH (entry, runtime->modules->entries) {
        bool is_filled = false;
        for (size_t i = 0; entry->value && i < entry->value->entries.count && has_room(runtime, 1);
             i++)
            is_filled |= entry->value->entries.items[i].value &&
                         entry->value->entries.items[i].value->kind >= OBJECT_FUNCTION;
        if (!is_filled || entry->name == runtime->shared_runtime ||
            python_top(entry->name) != python_top(runtime->module_name))
            continue;
        if (!is_scope(entry->value)) {
            entry->value->kind = OBJECT_MODULE;
            flags_set(&entry->value->flags, FLAG_FOREIGN);
        }
        give_path(emitter, entry->value, entry->name);
    }
}

static void find_paths(Emitter *emitter, Object *module) {
    give_path(emitter, module, emitter->runtime->module_name);
    for (size_t own = 0, any = 0, rounds = 0; any < emitter->scopes.count || !rounds;) {
        if (own < emitter->scopes.count)
            give_paths(emitter, emitter->scopes.items[own++], true);
        else if (!rounds++)
            add_registered_modules(emitter);
        else
            give_paths(emitter, emitter->scopes.items[any++], false);
    }
}

static Entity entity_in(const Object *scope, Str name, EntityKind kind, Flags flags) {
    return (Entity){.space = SPACE_PYTHON,
                    .origin = ORIGIN_BINARY,
                    .kind = kind,
                    .name = python_join(scope->defined_at, name),
                    .owner = scope->kind == OBJECT_CLASS ? scope->defined_at : NULL,
                    .flags = flags};
}

static void fill_signature(const Runtime *runtime, Overload *overload, bool is_bound,
                           Entity *entity) {
    if (overload->is_described) {
        pybind11_settle(runtime, overload);
        FOR_EACH (parameter, overload->parameters)
            parameter->type = descriptor_resolve(runtime, parameter->type);
        overload->result = descriptor_resolve(runtime, overload->result);
        overload->is_described = false;
    }
    size_t skipped = is_bound && overload->parameters.count &&
                     parameter_has_position(overload->parameters.items);
    entity->members =
        (MemberList){skipped ? overload->parameters.items + 1 : overload->parameters.items,
                     overload->parameters.count - skipped};
    entity->type = overload->result;
}

static size_t size_of_output(const Overload *overload) {
    size_t size = sizeof(Entity) + overload->parameters.count * sizeof(Member);
    FOR_EACH (parameter, overload->parameters)
        size +=
            str_length(parameter->name) + (parameter->type ? str_length(parameter->type->name) : 0);
    return size + (overload->result ? str_length(overload->result->name) : 0);
}

/* Cython's function for fused types shows the parameters of its dispatcher, not its own. */
static bool is_fused_dispatcher(const Overload *overload) {
    static const char *const names[] = {"signatures", "args", "kwargs", "defaults"};
    bool is_like = overload->parameters.count >= COUNT_OF(names);
    for (size_t i = 0; is_like && i < COUNT_OF(names); i++)
        is_like = str_equal(overload->parameters.items[i].name, names[i]);
    return is_like;
}

static void emit_function(const Emitter *emitter, const Object *scope, Str name, Object *function) {
    function_find_parameters(emitter->runtime, scope, function);
    bool is_method = scope->kind == OBJECT_CLASS, is_clear = function->overloads.count;
    Entity entity = entity_in(
        scope, name, ENTITY_FUNCTION,
        is_method ? flags_among(function->flags, FLAGS(FLAG_STATIC, FLAG_CLASS_METHOD)) : NO_FLAGS);
    FOR_EACH (overload, function->overloads)
        is_clear &= !overload->is_unclear && !is_fused_dispatcher(overload) &&
                    has_room(emitter->runtime, size_of_output(overload));
    if (!is_clear) {
        flags_set(&entity.flags, FLAG_OPAQUE);
        snapshot_add(emitter->found, &entity);
    }
    for (size_t i = 0; is_clear && i < function->overloads.count; i++) {
        Overload *overload = &function->overloads.items[i];
        bool gets_class =
            str_equal(name, "__new__") && (overload->has_self || HAS(function, STATIC));
        Entity each = entity;
        fill_signature(emitter->runtime, overload,
                       is_method && (gets_class || (overload->has_self && !HAS(function, STATIC))),
                       &each);
        each.overload = i ? str_format("%zu", i + 1) : NULL;
        flags_set_if(&each.flags, FLAG_OVERLOADED, i + 1 < function->overloads.count);
        snapshot_add(emitter->found, &each);
    }
}

static const Type *type_of_value(const Object *value) {
    return value->class && value->class->defined_at
               ? type_named(TYPE_VERBATIM, value->class->defined_at)
               : NULL;
}

static void emit_entry(const Emitter *emitter, const Object *scope, const Entry *entry,
                       MemberVec *fields) {
    Object *value = entry->value;
    bool in_class = scope->kind == OBJECT_CLASS;
    Entity entity = entity_in(scope, entry->name, ENTITY_VARIABLE, NO_FLAGS);
    Str target = value->defined_at ? value->defined_at : in_class ? NULL : value->path;
    if (value->kind == OBJECT_FUNCTION && (in_class || target == entity.name)) {
        emit_function(emitter, scope, entry->name, value);
    } else if (value->kind == OBJECT_PROPERTY && in_class) {
        entity.kind = ENTITY_FUNCTION;
        entity.flags =
            FLAGS_UNION(FLAGS(FLAG_PROPERTY), flag_if(FLAG_WRITABLE, HAS(value, WRITABLE)));
        snapshot_add(emitter->found, &entity);
    } else if (target && target != entity.name) {
        entity.kind = ENTITY_ALIAS;
        entity.target = target;
        flags_set_if(&entity.flags, FLAG_FOREIGN, !value->defined_at);
        snapshot_add(emitter->found, &entity);
    } else if (!target && in_class) {
        VEC_PUSH(
            fields,
            (Member){.kind = MEMBER_FIELD, .name = entry->name, .value = spell_constant(value)});
    } else if (!target) {
        entity.value = spell_constant(value);
        entity.type = type_of_value(value);
        snapshot_add(emitter->found, &entity);
    }
}

/* A base that has no name lends its members to the class. */
static void add_bases(Runtime *runtime, Object *class, const Object *from, unsigned depth,
                      MemberVec *members) {
    FOR_EACH (slot, from->bases) {
        const Object *base = *slot;
        if (!has_room(runtime, sizeof(Member)))
            return;
        Str path = base->kind == OBJECT_CLASS ? base->defined_at : base->path;
        path =
            path && starts_with(path, "builtins.") ? str_intern(path + strlen("builtins.")) : path;
        if (path && !str_equal(path, "object"))
            VEC_PUSH(members, (Member){.kind = MEMBER_BASE, .name = path});
        if (path || base == class || depth == DEEPEST_BASE || members->count > DEEPEST_BASE)
            continue;
        flags_add(&class->flags, flags_among(base->flags, FLAGS(FLAG_OPEN, FLAG_UNREADABLE)));
        /* Setting an entry may follow code that adds to the base. */
        for (size_t i = 0; i < base->entries.count && has_room(runtime, sizeof(Entry)); i++) {
            Entry entry = base->entries.items[i];
            if (entry.value && !python_name_is_private(entry.name) &&
                !entry_find(class, entry.name))
                entry_set(runtime, class, entry.name, entry.value);
        }
        if (slot == from->bases.items)
            add_bases(runtime, class, base, depth + 1, members);
    }
}

/* The names of a literal __all__, as the module's members. */
static void add_exports(Runtime *runtime, Object *module, MemberVec *members) {
    const Object *all = entry_find(module, str_intern("__all__"));
    for (size_t i = 0; i < sequence_length(runtime, all); i++) {
        const Object *name = sequence_item(runtime, all, i);
        if (!object_is(name, OBJECT_STRING) || !name->text ||
            !has_room(runtime, sizeof(Member) + str_length(name->text))) {
            members->count = 0;
            return;
        }
        VEC_PUSH(members, (Member){.kind = MEMBER_FIELD, .name = name->text});
    }
}

static void emit_scope(const Emitter *emitter, Object *scope) {
    AUTO_VEC MemberVec members = {0};
    bool is_class = scope->kind == OBJECT_CLASS;
    if (is_class)
        add_bases(emitter->runtime, scope, scope, 0, &members);
    else
        add_exports(emitter->runtime, scope, &members);
    FOR_EACH (entry, scope->entries) {
        size_t before = str_work();
        if (has_room(emitter->runtime, sizeof(Entity) + str_length(entry->name)) &&
            is_listed(entry))
            emit_entry(emitter, scope, entry, &members);
        emitter->runtime->emitted += str_work() - before;
    }
    if (emitter->runtime->has_lost_names)
        scope_open(emitter->runtime, scope);
    snapshot_add(emitter->found,
                 &(Entity){.space = SPACE_PYTHON,
                           .origin = ORIGIN_BINARY,
                           .kind = is_class ? ENTITY_CLASS : ENTITY_MODULE,
                           .name = scope->defined_at,
                           .scope = is_class ? NULL : module_scope(),
                           .flags = flags_among(scope->flags,
                                                FLAGS(FLAG_OPEN, FLAG_UNREADABLE, FLAG_FOREIGN)),
                           .members = {members.items, members.count}});
}

void emit_module(Runtime *runtime, Object *module, Snapshot *found) {
    Emitter emitter = {.runtime = runtime, .found = found};
    find_paths(&emitter, module);
    FOR_EACH (scope, emitter.scopes)
        emit_scope(&emitter, *scope);
    VEC_FREE(&emitter.scopes);
}
