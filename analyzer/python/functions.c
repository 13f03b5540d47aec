/* Reads a def: its parameters, the effects of its decorators, and a few facts from its body. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"
#include "signatures/model/python/parameter.h"
#include "support/text.h"

#include <string.h>

bool body_mentions(const PyNode *function, const char *text) {
    if (!function->body || function->body->kind != PY_SKIPPED)
        return true;
    const PySkipped *body = (const PySkipped *)function->body;
    return memmem(body->source, body->length, text, strlen(text));
}

static void read_parameters(const PyNode *function, bool is_bound, MemberVec *parameters) {
    FOR_EACH_NODE (node, function->items) {
        Member parameter = py_parameter(node);
        if (!is_bound || node != function->items || !parameter_has_position(&parameter))
            VEC_PUSH(parameters, parameter);
    }
}

/* A call's message argument on one line, truncated at a word boundary; NULL if there is none. */
static Str message_of(const PyNode *call) {
    enum { LONGEST_MESSAGE = 200 };
    const PyNode *first = call->kind == PY_CALL ? call->items : NULL;
    if (!first || first->kind != PY_STRING || !strchr(first->text, ' '))
        return NULL;
    AUTO(text_free) Text line = {0};
    for (const char *at = first->text; *(at += strspn(at, " \t\r\n"));) {
        size_t length = strcspn(at, " \t\r\n");
        if (line.length + length > LONGEST_MESSAGE)
            return str_format("%s...", text_string(&line));
        text_printf(&line, "%s%.*s", line.length ? " " : "", (int)length, at);
        at += length;
    }
    return line.length ? text_intern(&line) : NULL;
}

void read_deprecation(Binding *binding, const PyNode *decorator) {
    if (strcasestr(leaf_name(decorator), "deprecat") && !handles_old_keywords(decorator) &&
        !strcasestr(leaf_name(decorator), "positional")) {
        flags_set(&binding->flags, FLAG_DEPRECATED);
        binding->note = message_of(decorator);
    }
}

/* Marks the function deprecated if it unconditionally warns with a Deprecation- or
 * FutureWarning. */
static void read_warning(ModuleParser *reading, const PyNode *function, Binding *binding) {
    if (!body_mentions(function, "FutureWarning") && !body_mentions(function, "DeprecationWarning"))
        return;
    FOR_EACH_NODE (statement, py_function_body(function, reading->syntax)) {
        if (statement->kind != PY_CALL || !str_equal(leaf_name(statement), "warn"))
            continue;
        FOR_EACH_NODE (argument, statement->items) {
            const char *category =
                leaf_name(argument->kind == PY_KEYWORD ? argument->value : argument);
            if (str_equal(category, "FutureWarning") || ends_with(category, "DeprecationWarning")) {
                flags_set(&binding->flags, FLAG_DEPRECATED);
                binding->note = message_of(statement);
            }
        }
    }
}

static void read_instance_attributes(ModuleParser *reading, Scope *scope, const PyNode *function) {
    if (!function->body || function->body->kind != PY_SKIPPED)
        return;
    FOR_EACH_NODE (attribute, function->body->items) {
        if (!attribute->text)
            flags_set(&scope->class->flags, FLAG_INSTANCE);
        else if (!scope_find(scope, attribute->text) && !starts_with(attribute->text, "__"))
            scope_bind(reading->codebase, scope, attribute->text, BINDING_VALUE, function->line)
                ->flags = FLAGS(FLAG_INSTANCE);
    }
}

static Flags decorator_flags(const PyNode *function) {
    Flags flags = flag_if(FLAG_ASYNC, function->flags & PY_ASYNC);
    FOR_EACH_NODE (decorator, function->target) {
        const char *name = leaf_name(decorator);
        flags_set_if(&flags, FLAG_STATIC, ends_with(name, "staticmethod"));
        flags_set_if(&flags, FLAG_CLASS_METHOD, ends_with(name, "classmethod"));
        flags_set_if(&flags, FLAG_ABSTRACT, starts_with(name, "abstract"));
        flags_set_if(&flags, FLAG_OVERLOADED, str_equal(name, "overload"));
        if (ends_with(name, "property") || ends_with(name, "Property")) {
            flags_set(&flags, FLAG_PROPERTY);
            flags_set_if(&flags, FLAG_WRITABLE, strstr(name, "cached") || strstr(name, "lazy"));
        }
    }
    return flags;
}

/* `@x.setter`, `@x.getter` and `@x.deleter` extend an earlier property instead of defining one. */
static bool extends_earlier(Scope *scope, const PyNode *function) {
    FOR_EACH_NODE (decorator, function->target) {
        if (decorator->kind != PY_ATTRIBUTE || !word_in(decorator->text, "setter getter deleter"))
            continue;
        Binding *property = scope_find(scope, function->text);
        if (property && str_equal(decorator->text, "setter"))
            flags_set(&property->flags, FLAG_WRITABLE);
        return true;
    }
    return false;
}

/* @overload definitions form a chain, which a later implementation replaces. */
static Binding *bind_function(ModuleParser *reading, Scope *scope, const PyNode *function,
                              Flags flags) {
    Binding *first = scope_find(scope, function->text);
    if (!first || !HAS(first, OVERLOADED) || !flags_has(flags, FLAG_OVERLOADED) ||
        first->in_stub != reading->is_stub)
        return reading_bind(reading, scope, function->text, BINDING_FUNCTION, function->line);
    Binding *last = first->last_overload ? first->last_overload : first;
    Binding overload = {.kind = BINDING_FUNCTION,
                        .name = last->name,
                        .file = reading->file,
                        .line = function->line,
                        .in_stub = last->in_stub};
    last->next_overload = arena_copy(&reading->codebase->arena, &overload, sizeof overload);
    return first->last_overload = last->next_overload;
}

static void read_method_body(ModuleParser *reading, Scope *scope, const PyNode *function,
                             Binding *binding) {
    if (!HAS(binding, STATIC))
        read_instance_attributes(reading, scope, function);
    /* A __getattr__ that delegates or never raises may supply any member. One that raises for
     * unknown names is assumed not to. */
    if (str_equal(function->text, "__getattr__") &&
        (body_mentions(function, "getattr(") || !body_mentions(function, "raise ")))
        flags_set(&scope->class->flags, FLAG_OPEN);
    if (scope->class->members.count &&
        body_mentions(function, str_format("super().%s(", function->text)))
        flags_set(&binding->flags, FLAG_OVERRIDE);
}

void read_function(ModuleParser *reading, Scope *scope, const PyNode *function) {
    if (!scope->class && str_equal(function->text, "__getattr__"))
        read_module_getattr(reading, function);
    if (!scope->class)
        read_late_imports(reading, function);
    if (reading->edits_all &&
        (body_mentions(function, "__all__.append(") || body_mentions(function, "__all__.extend(")))
        reading->module->all_is_partial = true;
    if (scope->class && extends_earlier(scope, function))
        return;
    Flags flags = decorator_flags(function);
    Binding *binding = bind_function(reading, scope, function, flags);
    if (!binding)
        return;
    reading->module->defines_something = true;
    flags_add(&binding->flags, flags);
    binding->type = annotation_type(function->annotation);
    AUTO_VEC MemberVec parameters = {0};
    bool is_bound = scope->class && (!HAS(binding, STATIC) || str_equal(function->text, "__new__"));
    read_parameters(function, is_bound, &parameters);
    read_keyword_uses(reading, function, &parameters);
    FOR_EACH_NODE (decorator, function->target) {
        if (handles_old_keywords(decorator))
            read_old_keywords(decorator, &parameters);
        read_deprecation(binding, decorator);
    }
    read_warning(reading, function, binding);
    read_wrapping(reading, scope, function, binding);
    if (scope->class)
        read_method_body(reading, scope, function, binding);
    binding->members = (MemberList){
        arena_copy(&reading->codebase->arena, parameters.items, parameters.count * sizeof(Member)),
        parameters.count};
}
