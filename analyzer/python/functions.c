/* Reads a def: its parameters, the effects of its decorators, and a few facts from its body. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/scanner.h"
#include "analyzer/python/syntax/unparse.h"
#include "signatures/model/python/parameter.h"
#include "support/word_table.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static void read_parameters(ModuleParser *reading, const PyNode *function, bool is_bound,
                            MemberVec *parameters) {
    FOR_EACH_NODE (node, function->items) {
        Member parameter = py_typed_parameter(node, reading_type(reading, node->annotation));
        if (!is_bound || node != function->items || !parameter_has_position(&parameter))
            VEC_PUSH(parameters, parameter);
    }
}

/* A call's message argument; NULL if there is none. */
static Str message_of(const PyNode *call) {
    const PyNode *first = call->kind == PY_CALL ? call->items : NULL;
    return first && first->kind == PY_STRING ? message_line(first->text) : NULL;
}

void read_deprecation(Binding *binding, const PyNode *decorator) {
    const char *name = leaf_name(decorator);
    if (strcasestr(name, "deprecat") && !handles_old_keywords(decorator) &&
        !word_row_matches(word_table_row("python/idioms.txt", "partial-deprecators"),
                          str_lower(name))) {
        flags_set(&binding->flags, FLAG_DEPRECATED);
        binding->note = message_of(decorator);
    }
}

/* Marks the function deprecated if it unconditionally warns with a Deprecation- or
 * FutureWarning. */
static void read_warning(ModuleParser *reading, const PyNode *function, Binding *binding) {
    if (!py_mentions(function, "Warning") ||
        (!py_mentions(function, "FutureWarning") && !py_mentions(function, "DeprecationWarning")))
        return;
    FOR_EACH_NODE (statement, reading_body(reading, function)) {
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

/* False if the first statement after a plain docstring starts with another word. */
static bool may_start_with_raise(const PySkipped *body) {
    PyCursor cursor = {body->source, 0};
    py_scan_indentation(&cursor);
    if (*cursor.at == '"' && !py_scan_string(&cursor, 0, NULL) && *cursor.at == '\n')
        py_scan_indentation(&cursor);
    char next = cursor.at[identifier_length(cursor.at)];
    return !is_identifier_start(*cursor.at) || next == '"' || next == '\'' ||
           starts_with(cursor.at, "raise");
}

static bool only_raises(ModuleParser *reading, const PyNode *function) {
    enum { LONGEST_STAND_IN = 2048 };
    const PySkipped *skipped = (const PySkipped *)function->body;
    if (!skipped || skipped->node.kind != PY_SKIPPED || skipped->length > LONGEST_STAND_IN ||
        (!skipped->is_cython && !may_start_with_raise(skipped)) || !py_mentions(function, "raise "))
        return false;
    return py_is_statement(py_without_docstring(reading_body(reading, function)), "raise");
}

/* Of two functions in the branches of an `if`, the earlier is kept as an alternative. A stand-in
 * that only raises yields to whatever the other branch has. */
static Binding *bind_in_branch(ModuleParser *reading, Scope *scope, const PyNode *function) {
    enum { MOST_ALTERNATIVES = 4 };
    const Binding *earlier = scope_find(scope, function->text);
    bool raises = only_raises(reading, function);
    if (earlier && reading->conditional && raises && !earlier->only_raises &&
        earlier->kind >= BINDING_IMPORT)
        return NULL;
    size_t count = 0;
    for (const Binding *each = earlier; each; each = each->alternative)
        count++;
    Binding *alternative = earlier && earlier->kind == BINDING_FUNCTION && earlier->in_branch &&
                                   !earlier->only_raises && !HAS(earlier, OVERLOADED) &&
                                   count <= MOST_ALTERNATIVES
                               ? arena_copy(&reading->codebase->arena, earlier, sizeof *earlier)
                               : NULL;
    Binding *binding =
        reading_bind(reading, scope, function->text, BINDING_FUNCTION, function->line);
    if (binding) {
        binding->only_raises = raises;
        binding->alternative = binding->in_branch && !reading->is_stub ? alternative : NULL;
    }
    return binding;
}

/* @overload definitions form a chain, which a later implementation replaces. */
static Binding *bind_function(ModuleParser *reading, Scope *scope, const PyNode *function,
                              Flags flags) {
    Binding *first = scope_find(scope, function->text);
    if (!first || !HAS(first, OVERLOADED) || !flags_has(flags, FLAG_OVERLOADED) ||
        first->in_stub != reading->is_stub)
        return bind_in_branch(reading, scope, function);
    Binding *last = first->last_overload ? first->last_overload : first;
    Binding overload = {.kind = BINDING_FUNCTION,
                        .name = last->name,
                        .file = reading->file,
                        .line = function->line,
                        .in_stub = last->in_stub};
    last->next_overload = arena_copy(&reading->codebase->arena, &overload, sizeof overload);
    return first->last_overload = last->next_overload;
}

/* Whether __new__ may return an object of another class, so that the class's own __init__ need not
 * be the one that gets the arguments. */
static bool dispatches(ModuleParser *reading, const PyNode *function) {
    const PyNode *body = reading_body(reading, function);
    AUTO_VEC PyNodes nodes = {0};
    py_find(body, PY_CALL, false, &nodes);
    py_find(body, PY_ASSIGN, false, &nodes);
    py_find(body, PY_SIMPLE, false, &nodes);
    bool allocates = false;
    FOR_EACH (slot, nodes) {
        const PyNode *node = *slot, *first = node->items;
        bool is_allocation = node->kind == PY_CALL && str_equal(leaf_name(node), "__new__");
        if (is_allocation ? !py_is_name(first, function->items->text)
            : node->kind == PY_ASSIGN
                ? py_is_name(node->target, function->items->text)
                : py_is_statement(node, "return") && first && first->kind == PY_CALL &&
                      !str_equal(leaf_name(first), "__new__"))
            return true;
        allocates |= is_allocation;
    }
    return !allocates && py_mentions(function, "return ");
}

/* NULL for a body that is too short to tell one function from another. */
static Str body_hash(const PyNode *function) {
    enum { SHORTEST_BODY = 24 };
    const PySkipped *body = (const PySkipped *)function->body;
    if (!body || body->node.kind != PY_SKIPPED || body->length < SHORTEST_BODY)
        return NULL;
    return str_format("%08" PRIx32, (uint32_t)XXH3_64bits(body->source, body->length));
}

static void read_method_body(ModuleParser *reading, Scope *scope, const PyNode *function,
                             Binding *binding) {
    if (!HAS(binding, STATIC))
        read_instance_attributes(reading, scope, function);
    VEC_PUSH(&reading->module->methods, function->text);
    if (word_in(function->text, "__init__ __post_init__"))
        read_attribute_values(reading, scope, function);
    if (str_equal(function->text, "__new__") && function->items && dispatches(reading, function)) {
        flags_set(&binding->flags, FLAG_DISPATCHES);
        /* One that never allocates gives objects with members of their own. */
        flags_set_if(&scope->class->flags, FLAG_OPEN,
                     !py_mentions(function, "__new__(") && !py_mentions(function, "cls."));
    }
    if (str_equal(function->text, "__getattr__"))
        read_suffix_fallbacks(reading, scope, function);
    /* A __getattr__ that delegates or never raises may supply any member. One that raises for
     * unknown names is assumed not to. */
    if (str_equal(function->text, "__getattr__") &&
        (py_mentions(function, "getattr(") ||
         (!py_mentions(function, "raise ") && !py_mentions(function, ".__getattribute__(self"))))
        flags_set(&scope->class->flags, FLAG_OPEN);
    if (scope->class->members.count && py_mentions_name(function, "super().", function->text, "("))
        flags_set(&binding->flags, FLAG_OVERRIDE);
}

static void read_definition(ModuleParser *reading, Scope *scope, const PyNode *function) {
    if (!scope->class)
        read_export_function(reading, function);
    if (scope->class && extends_earlier(scope, function))
        return;
    Flags flags = decorator_flags(function);
    Binding *binding = bind_function(reading, scope, function, flags);
    if (!binding)
        return;
    reading->module->defines_something = true;
    flags_add(&binding->flags, flags);
    binding->type = reading_type(reading, function->annotation);
    AUTO_VEC MemberVec parameters = {0};
    bool is_bound = scope->class && (!HAS(binding, STATIC) || str_equal(function->text, "__new__"));
    read_parameters(reading, function, is_bound, &parameters);
    read_keyword_uses(reading, function, &parameters);
    FOR_EACH_NODE (decorator, function->target) {
        if (handles_old_keywords(decorator))
            read_old_keywords(decorator, &parameters);
        read_deprecation(binding, decorator);
    }
    read_warning(reading, function, binding);
    read_wrapping(reading, scope, function, &parameters, binding);
    read_transform(reading, scope, function, binding);
    read_result(reading, function, binding);
    if (scope->class)
        read_method_body(reading, scope, function, binding);
    else if (!binding->only_raises && !reading->is_stub)
        binding->value = body_hash(function);
    binding->members = codebase_keep_members(reading->codebase, MEMBERS_OF(parameters));
}

/* Nothing that is kept points into a body, so all bodies can share memory that stays in cache. */
void read_function(ModuleParser *reading, Scope *scope, const PyNode *function) {
    read_definition(reading, scope, function);
    py_forget_body(function);
    arena_clear(&reading->codebase->body_syntax);
}
