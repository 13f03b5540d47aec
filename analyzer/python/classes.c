/* Reads a class statement, and a named tuple. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/unparse.h"

#include <string.h>

static void read_bases(ModuleParser *reading, Binding *binding, const PyNode *class, Str shadowed) {
    AUTO_VEC MemberVec bases = {0};
    FOR_EACH_NODE (argument, class->items) {
        if (argument->kind == PY_KEYWORD || argument->kind == PY_DOUBLE_STARRED)
            continue;
        Str name = py_dotted_name(argument->kind == PY_SUBSCRIPT ? argument->value : argument);
        name = shadowed && name == class->text ? shadowed : name;
        /* A computed base gets a placeholder name, which resolves to nothing. */
        name = name ? name : str_format("%s(...)", leaf_name(argument));
        if (!str_equal(name, "object"))
            VEC_PUSH(&bases, (Member){.kind = MEMBER_BASE, .name = name});
    }
    binding->members = codebase_keep_members(reading->codebase, MEMBERS_OF(bases));
}

/* A metaclass's properties are attributes of the class. */
static void read_metaclass(ModuleParser *reading, Scope *body, const PyNode *class) {
    const PyNode *name = keyword_argument(class->items, "metaclass");
    const Binding *meta =
        name && name->kind == PY_NAME ? scope_find(&reading->module->scope, name->text) : NULL;
    /* No source shows what another package's metaclass gives a class that only a stub has. */
    if (name && body->class->in_stub && !(meta && meta->body) &&
        !str_equal(leaf_name(name), "ABCMeta"))
        flags_set(&body->class->flags, FLAG_OPEN);
    if (!meta || !meta->body || meta->body == body)
        return;
    FOR_EACH (member, meta->body->bindings)
        if (HAS(*member, PROPERTY) && !scope_find(body, (*member)->name))
            scope_bind(reading->codebase, body, (*member)->name, BINDING_VALUE, class->line);
}

/* For `class A(A)`: keeps the import that the class replaces, and returns its new name or NULL. */
static Str keep_shadowed_import(ModuleParser *reading, Scope *scope, const PyNode *class) {
    const Binding *import = scope_find(scope, class->text);
    if (!import || import->kind != BINDING_IMPORT || scope->class ||
        !py_count_name_in(class->items, class->text))
        return NULL;
    Binding *kept = scope_bind(reading->codebase, scope, str_format("_%s'", class->text),
                               BINDING_IMPORT, import->line);
    kept->from = import->from;
    kept->attribute = import->attribute;
    kept->flags = FLAGS(FLAG_TYPING_ONLY, FLAG_PRIVATE);
    return kept->name;
}

void read_class(ModuleParser *reading, Scope *scope, const PyNode *class) {
    Binding *binding = scope_find(scope, class->text);
    Str shadowed = keep_shadowed_import(reading, scope, class);
    /* A stub adds the members that the source does not show, and a .pyx adds to its .pxd. */
    bool extends = binding && binding->kind == BINDING_CLASS &&
                   (reading->is_stub ? !binding->in_stub
                                     : binding->is_extension_type && class->flags & PY_CDEF);
    if (!extends) {
        binding = reading_bind(reading, scope, class->text, BINDING_CLASS, class->line);
        if (!binding)
            return;
        codebase_add_class(reading->codebase, binding);
        FOR_EACH_NODE (decorator, class->target)
            read_deprecation(binding, decorator);
        read_class_model(binding, class);
    }
    if (!extends || (!reading->is_stub && class->items))
        read_bases(reading, binding, class, shadowed);
    reading->module->defines_something = true;
    bool was_conditional = reading->conditional, was_typing_only = reading->typing_only,
         was_in_if = reading->in_if;
    reading->conditional = reading->typing_only = reading->in_if = false;
    read_block(reading, binding->body, class->body);
    read_metaclass(reading, binding->body, class);
    reading->conditional = was_conditional;
    reading->typing_only = was_typing_only;
    reading->in_if = was_in_if;
}

void open_last_class(const Scope *scope, const PyNode *statements) {
    const PyNode *last = statements;
    while (last && last->next)
        last = last->next;
    Binding *class = last && last->kind == PY_CLASS ? scope_find(scope, last->text) : NULL;
    if (class)
        flags_add(&class->flags, FLAGS(FLAG_OPEN, FLAG_UNREADABLE));
}

static void add_tuple_fields(ModuleParser *reading, Scope *body, const char *names, uint32_t line) {
    while (*(names += strspn(names, ", \n"))) {
        Str name = str_before(names, ", \n");
        scope_bind(reading->codebase, body, name, BINDING_VALUE, line)->flags =
            FLAGS(FLAG_INIT_FIELD);
        names += str_length(name);
    }
}

bool read_named_tuple(ModuleParser *reading, Scope *scope, Str name, const PyNode *value) {
    if (!value || value->kind != PY_CALL || !word_in(leaf_name(value), "namedtuple NamedTuple") ||
        !value->items || !value->items->next || value->items->next->next)
        return false;
    const PyNode *fields = value->items->next;
    if (fields->kind != PY_STRING && fields->kind != PY_LIST && fields->kind != PY_TUPLE)
        return false;
    Binding *class = reading_bind(reading, scope, name, BINDING_CLASS, value->line);
    if (!class)
        return true;
    Member base = {.kind = MEMBER_BASE, .name = str_intern("typing.NamedTuple")};
    class->members = (MemberList){arena_copy(&reading->codebase->arena, &base, sizeof base), 1};
    flags_set(&class->flags, FLAG_GENERATED_INIT);
    Scope *body = codebase_add_class(reading->codebase, class);
    if (fields->kind == PY_STRING)
        add_tuple_fields(reading, body, fields->text, value->line);
    FOR_EACH_NODE (item, fields->items) {
        const PyNode *field = item->kind == PY_TUPLE ? item->items : item;
        if (field && field->kind == PY_STRING)
            add_tuple_fields(reading, body, field->text, value->line);
    }
    return true;
}
