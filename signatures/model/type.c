#include "signatures/model/type.h"

#include "signatures/model/builtin.h"
#include "support/arena.h"
#include "support/map.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 256 };

static Arena arena;
static Map by_notation;

/* What the notation writes before a node's name or inner type. */
static const char *const prefixes[] = {
    [TYPE_BUILTIN] = "",     [TYPE_TYPEDEF] = "",    [TYPE_STRUCT] = "struct ",
    [TYPE_UNION] = "union ", [TYPE_ENUM] = "enum ",  [TYPE_VERBATIM] = "text ",
    [TYPE_POINTER] = "*",    [TYPE_REFERENCE] = "&", [TYPE_RVALUE_REFERENCE] = "&&",
    [TYPE_QUALIFIED] = "",   [TYPE_ARRAY] = "[",     [TYPE_VECTOR] = "vector[",
    [TYPE_FUNCTION] = "fn",
};

static const char *const qualifier_words[] = {"const ", "volatile ", "_Atomic "};

/* Backquotes a name that could be mistaken for notation, doubling any backquotes in it. */
static void write_name(Text *out, const Type *node) {
    bool plain = is_identifier_start(*node->name) && !strpbrk(node->name, ",()[`") &&
                 (node->kind != TYPE_TYPEDEF || !strchr(node->name, ' '));
    if (plain) {
        text_add(out, node->name);
        return;
    }
    text_add_char(out, '`');
    for (const char *at = node->name; *at; at++)
        text_add_n(out, *at == '`' ? "``" : at, *at == '`' ? 2 : 1);
    text_add_char(out, '`');
}

static void write_parameters(Text *out, const Type *node) {
    if (node->name)
        text_printf(out, "[%s]", node->name);
    text_add_char(out, '(');
    FOR_EACH (parameter, node->parameters) {
        text_add(out, parameter == node->parameters.items ? "" : ",");
        text_add(out, (*parameter)->notation);
    }
    if (node->variadic)
        text_add(out, node->parameters.count ? ",..." : "...");
    text_add_char(out, ')');
}

static Str notation_of(const Type *node) {
    static Text out;
    text_truncate(&out, 0);
    text_add(&out, prefixes[node->kind]);
    for (unsigned i = 0; i < COUNT_OF(qualifier_words); i++)
        if (node->qualifiers & (1U << i))
            text_add(&out, qualifier_words[i]);
    if (node->length)
        text_printf(&out, "%" PRIu64, node->length);
    if (node->kind == TYPE_ARRAY || node->kind == TYPE_VECTOR)
        text_add_char(&out, ']');
    if (node->kind == TYPE_FUNCTION)
        write_parameters(&out, node);
    if (node->inner)
        text_add(&out, node->inner->notation);
    else if (node->name)
        write_name(&out, node);
    return text_intern(&out);
}

static const Type *share(Type node) {
    node.notation = notation_of(&node);
    MapValue *shared = map_slot(&by_notation, (uintptr_t)node.notation);
    if (!shared->constant) {
        node.parameters.items =
            arena_copy(&arena, node.parameters.items, node.parameters.count * sizeof(Type *));
        shared->constant = arena_copy(&arena, &node, sizeof node);
    }
    return shared->constant;
}

const Type *type_builtin(const char *spelling) {
    return type_named(TYPE_TYPEDEF, builtin_canonical_name(spelling));
}

const Type *type_named(TypeKind kind, Str name) {
    /* Decided by name, so that C's typedefs wchar_t and bool equal the C++ built-in types. */
    if (kind == TYPE_TYPEDEF && builtin_find(name))
        kind = TYPE_BUILTIN;
    return share((Type){.kind = kind, .name = name});
}

const Type *type_indirect(TypeKind kind, const Type *target) {
    return share((Type){.kind = kind, .inner = target});
}

const Type *type_qualified(const Type *type, unsigned qualifiers) {
    if (!qualifiers)
        return type;
    if (type->kind == TYPE_ARRAY)
        return type_sequence(TYPE_ARRAY, type_qualified(type->inner, qualifiers), type->length);
    return share((Type){.kind = TYPE_QUALIFIED,
                        .inner = type_unqualified(type),
                        .qualifiers = qualifiers | type->qualifiers});
}

const Type *type_sequence(TypeKind kind, const Type *element, uint64_t length) {
    return share((Type){.kind = kind, .inner = element, .length = length});
}

const Type *type_function(const Type *result, TypeList parameters, bool variadic, Str convention) {
    return share((Type){.kind = TYPE_FUNCTION,
                        .name = convention,
                        .inner = result,
                        .parameters = parameters,
                        .variadic = variadic});
}

const Type *type_unqualified(const Type *type) {
    return type->kind == TYPE_QUALIFIED ? type->inner : type;
}

const Type *type_as_parameter(const Type *type) {
    type = type_unqualified(type);
    if (type->kind == TYPE_ARRAY)
        return type_indirect(TYPE_POINTER, type->inner);
    return type->kind == TYPE_FUNCTION ? type_indirect(TYPE_POINTER, type) : type;
}

static bool accept(const char **at, const char *expected) {
    bool found = starts_with(*at, expected);
    if (found)
        *at += strlen(expected);
    return found;
}

static const Type *parse(const char **at, unsigned depth);

static const Type *parse_leaf(const char **at, TypeKind kind) {
    AUTO(text_free) Text name = {0};
    if (accept(at, "`")) {
        while (!accept(at, "`") || **at == '`') {
            if (!**at)
                return NULL;
            text_add_char(&name, *(*at)++);
        }
    } else {
        text_add_n(&name, *at, strcspn(*at, ",()[`"));
        if (!name.length)
            return NULL;
        *at += name.length;
    }
    return type_named(kind, text_intern(&name));
}

static const Type *parse_sequence(const char **at, TypeKind kind, unsigned depth) {
    char *end;
    uint64_t length = strtoull(*at, &end, 10);
    *at = end;
    const Type *element = accept(at, "]") ? parse(at, depth) : NULL;
    return element ? type_sequence(kind, element, length) : NULL;
}

static const Type *parse_function(const char **at, unsigned depth) {
    Str convention = NULL;
    if (accept(at, "[")) {
        convention = str_intern_n(*at, strcspn(*at, "]"));
        *at += str_length(convention);
        accept(at, "]");
    }
    if (!accept(at, "("))
        return NULL;
    AUTO_VEC VEC(const Type *) parameters = {0};
    bool variadic = false;
    while (!accept(at, ")")) {
        if (variadic || (parameters.count && !accept(at, ",")))
            return NULL;
        variadic = accept(at, "...");
        if (variadic)
            continue;
        VEC_PUSH(&parameters, parse(at, depth));
        if (!VEC_LAST(parameters))
            return NULL;
    }
    const Type *result = parse(at, depth);
    TypeList list = {parameters.items, parameters.count};
    return result ? type_function(result, list, variadic, convention) : NULL;
}

static const Type *parse(const char **at, unsigned depth) {
    if (++depth > MAX_NESTING)
        return NULL;
    for (unsigned i = 0; i < COUNT_OF(qualifier_words); i++) {
        if (accept(at, qualifier_words[i])) {
            const Type *inner = parse(at, depth);
            return inner ? type_qualified(inner, 1U << i) : NULL;
        }
    }
    for (TypeKind kind = TYPE_RVALUE_REFERENCE; kind >= TYPE_POINTER; kind--) {
        if (accept(at, prefixes[kind])) {
            const Type *target = parse(at, depth);
            return target ? type_indirect(kind, target) : NULL;
        }
    }
    for (TypeKind kind = TYPE_ARRAY; kind <= TYPE_VECTOR; kind++)
        if (accept(at, prefixes[kind]))
            return parse_sequence(at, kind, depth);
    if (starts_with(*at, "fn(") || starts_with(*at, "fn[")) {
        accept(at, prefixes[TYPE_FUNCTION]);
        return parse_function(at, depth);
    }
    for (TypeKind kind = TYPE_STRUCT; kind <= TYPE_VERBATIM; kind++)
        if (accept(at, prefixes[kind]))
            return parse_leaf(at, kind);
    return parse_leaf(at, TYPE_TYPEDEF);
}

const Type *type_parse(Str notation) {
    const Type *type = map_get(&by_notation, notation);
    if (type)
        return type;
    const char *at = notation;
    type = parse(&at, 0);
    return *at ? NULL : type;
}
