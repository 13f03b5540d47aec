/* Reads a class: its bases, and the fields of a generated __init__ (dataclass, attrs,
 * NamedTuple). */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/unparse.h"

#include <string.h>

static bool is_constant(const PyNode *node, const char *text) {
    return node && node->kind == PY_CONSTANT && str_equal(node->text, text);
}

static const PyNode *option(const PyNode *call, const char *keyword) {
    return call && call->kind == PY_CALL ? keyword_argument(call->items, keyword) : NULL;
}

static bool generates_init(const PyNode *decorator) {
    const char *name = leaf_name(decorator);
    if (ends_with(name, "dataclass") || word_in(name, "define frozen mutable attrs"))
        return true;
    const PyNode *callee = decorator->kind == PY_CALL ? decorator->value : decorator;
    return str_equal(name, "s") && str_equal(leaf_name(callee->value), "attr");
}

static void read_decorators(Binding *binding, const PyNode *class) {
    FOR_EACH_NODE (decorator, class->target) {
        read_deprecation(binding, decorator);
        if (!generates_init(decorator))
            continue;
        flags_set(&binding->flags, FLAG_INIT_FIELD);
        if (!is_constant(option(decorator, "init"), "False"))
            flags_set(&binding->flags, FLAG_GENERATED_INIT);
        if (is_constant(option(decorator, "kw_only"), "True"))
            flags_set(&binding->flags, FLAG_KEYWORD_ONLY);
    }
}

static void read_bases(ModuleParser *reading, Binding *binding, const PyNode *class) {
    AUTO_VEC MemberVec bases = {0};
    FOR_EACH_NODE (argument, class->items) {
        if (argument->kind == PY_KEYWORD || argument->kind == PY_DOUBLE_STARRED)
            continue;
        Str name = py_dotted_name(argument->kind == PY_SUBSCRIPT ? argument->value : argument);
        /* A computed base gets a placeholder name, which resolves to nothing. */
        name = name ? name : str_format("%s(...)", leaf_name(argument));
        if (!str_equal(name, "object"))
            VEC_PUSH(&bases, (Member){.kind = MEMBER_BASE, .name = name});
        if (str_equal(leaf_name(argument), "NamedTuple"))
            flags_add(&binding->flags, FLAGS(FLAG_GENERATED_INIT, FLAG_INIT_FIELD));
    }
    binding->members = (MemberList){
        arena_copy(&reading->codebase->arena, bases.items, bases.count * sizeof(Member)),
        bases.count};
}

/* A metaclass's properties are attributes of the class. */
static void read_metaclass(ModuleParser *reading, Scope *body, const PyNode *class) {
    const PyNode *name = keyword_argument(class->items, "metaclass");
    const Binding *meta =
        name && name->kind == PY_NAME ? scope_find(&reading->module->scope, name->text) : NULL;
    if (!meta || !meta->body || meta->body == body)
        return;
    FOR_EACH (member, meta->body->bindings)
        if (HAS(*member, PROPERTY) && !scope_find(body, (*member)->name))
            scope_bind(reading->codebase, body, (*member)->name, BINDING_VALUE, class->line);
}

void read_class(ModuleParser *reading, Scope *scope, const PyNode *class) {
    Binding *binding = scope_find(scope, class->text);
    /* A stub adds the members that the source does not show, and a .pyx adds to its .pxd. */
    bool extends = binding && binding->kind == BINDING_CLASS &&
                   (reading->is_stub ? !binding->in_stub
                                     : binding->is_extension_type && class->flags & PY_CDEF);
    if (!extends) {
        binding = reading_bind(reading, scope, class->text, BINDING_CLASS, class->line);
        if (!binding)
            return;
        codebase_add_class(reading->codebase, binding);
        read_decorators(binding, class);
    }
    if (!extends || (!reading->is_stub && class->items))
        read_bases(reading, binding, class);
    reading->module->defines_something = true;
    bool was_conditional = reading->conditional, was_typing_only = reading->typing_only;
    reading->conditional = reading->typing_only = false;
    read_block(reading, binding->body, class->body);
    read_metaclass(reading, binding->body, class);
    reading->conditional = was_conditional;
    reading->typing_only = was_typing_only;
    /* These two flags were needed only while reading the class's fields. */
    binding->flags = flags_without(binding->flags, FLAGS(FLAG_INIT_FIELD, FLAG_KEYWORD_ONLY));
}

void open_last_class(const Scope *scope, const PyNode *statements) {
    const PyNode *last = statements;
    while (last && last->next)
        last = last->next;
    Binding *class = last && last->kind == PY_CLASS ? scope_find(scope, last->text) : NULL;
    if (class)
        flags_add(&class->flags, FLAGS(FLAG_OPEN, FLAG_UNREADABLE));
}

static Str default_of_field(const PyNode *call) {
    const PyNode *value = option(call, "default");
    if (!value && call->items && call->items->kind != PY_KEYWORD)
        value = call->items;
    if (value)
        return py_unparse(value);
    const PyNode *factory = option(call, "default_factory");
    factory = factory ? factory : option(call, "factory");
    if (factory && factory->kind == PY_LAMBDA)
        return py_unparse(factory->value);
    return factory ? str_format("%s()", py_unparse(factory)) : NULL;
}

void read_init_field(Scope *scope, Binding *field, const PyNode *assignment) {
    if (!HAS(scope->class, INIT_FIELD))
        return;
    const PyNode *value = assignment->value;
    bool is_described =
        value && value->kind == PY_CALL && word_in(leaf_name(value), "field ib attrib Field");
    const char *annotation = field->type ? field->type->name : "";
    if (ends_with(annotation, "KW_ONLY")) {
        flags_set(&scope->class->flags, FLAG_KEYWORD_ONLY);
        field->kind = BINDING_DELETED;
        return;
    }
    if ((!assignment->annotation && !is_described) || strstr(annotation, "ClassVar") ||
        (is_described && is_constant(option(value, "init"), "False")))
        return;
    field->kind = BINDING_VALUE;
    field->value = is_described ? default_of_field(value) : py_unparse(value);
    const PyNode *kw_only = is_described ? option(value, "kw_only") : NULL;
    bool keyword_only = kw_only ? is_constant(kw_only, "True") : HAS(scope->class, KEYWORD_ONLY);
    flags_set(&field->flags, FLAG_INIT_FIELD);
    flags_set_if(&field->flags, FLAG_KEYWORD_ONLY, keyword_only);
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
