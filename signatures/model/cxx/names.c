#include "signatures/model/cxx/names.h"

#include "signatures/model/spell.h"
#include "support/text.h"

#include <string.h>

static bool starts_operator(const char *at) {
    return *at == 'o' && starts_with(at, "operator") && !is_identifier_char(at[strlen("operator")]);
}

/* Past the name and arguments of one component; an operator's name takes the rest. */
static const char *component_end(const char *at) {
    if (starts_operator(at))
        return at + strlen(at);
    for (int depth = 0;; at++) {
        at += strcspn(at, depth > 0 ? "<>()" : "<>():");
        if (!*at || (at[0] == ':' && at[1] == ':'))
            return at;
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    }
}

const char *cxx_leaf(const char *name) {
    for (const char *end; *(end = component_end(name));)
        name = end + 2;
    return name;
}

Str cxx_parent(Str name) {
    const char *leaf = cxx_leaf(name);
    return leaf == name ? NULL : str_intern_n(name, (size_t)(leaf - name) - 2);
}

/* In "operator<< <int>" the arguments start after the operator's own signs. */
static size_t bare_length(const char *at, const char *end) {
    const char *from = at;
    if (starts_operator(at)) {
        from += strlen("operator");
        if (*from == ' ' || end[-1] != '>')
            return (size_t)(end - at);
        size_t signs = strspn(from, "<>=-");
        from += signs - (signs > 1 && from[signs - 1] == '<' && from[signs] != ' ');
    }
    const char *opening = memchr(from, '<', (size_t)(end - from));
    while (opening && opening > at && opening[-1] == ' ')
        opening--;
    return (size_t)((opening ? opening : end) - at);
}

Str cxx_without_arguments(Str name) {
    if (!strchr(name, '<'))
        return name;
    AUTO(text_free) Text bare = {0};
    for (const char *at = name, *end;; at = end + 2) {
        end = component_end(at);
        text_add_n(&bare, at, bare_length(at, end));
        if (!*end)
            return text_intern(&bare);
        text_add(&bare, "::");
    }
}

static void add_types(Text *out, const Entity *function, MemberKind kind) {
    const char *separator = "";
    FOR_EACH (member, function->members) {
        if (member->kind != kind)
            continue;
        text_add(out, separator);
        text_add(out, member->type ? spell_type(member->type, NULL) : "typename");
        separator = ", ";
    }
    if (kind == MEMBER_PARAMETER && HAS(function, VARIADIC))
        text_printf(out, "%s...", separator);
}

Str cxx_overload_scope(const Entity *function) {
    AUTO(text_free) Text scope = {0};
    if (HAS(function, TEMPLATE)) {
        text_add_char(&scope, '<');
        add_types(&scope, function, MEMBER_TEMPLATE_PARAMETER);
        text_add_char(&scope, '>');
    }
    text_add_char(&scope, '(');
    add_types(&scope, function, MEMBER_PARAMETER);
    text_add_char(&scope, ')');
    text_add(&scope, HAS(function, CONST_THIS) ? " const" : "");
    text_add(&scope, HAS(function, VOLATILE_THIS) ? " volatile" : "");
    text_add(&scope, HAS(function, LVALUE_THIS) ? " &" : HAS(function, RVALUE_THIS) ? " &&" : "");
    /* Templates may differ in their result alone, as with enable_if. */
    if (HAS(function, TEMPLATE) && function->type)
        text_printf(&scope, " -> %s", spell_type(function->type, NULL));
    return text_intern(&scope);
}

Str cxx_concept_term(Str concept, size_t number) {
    Str name = str_before(concept, "<");
    const char *arguments = concept + str_length(name);
    return *arguments ? str_format("%s<$%zu, %s", name, number, arguments + 1)
                      : str_format("%s<$%zu>", name, number);
}

Str cxx_virtual_name(const Entity *function) {
    const char *leaf = cxx_leaf(function->name);
    return *leaf == '~' ? str_intern("~") : str_format("%s%s", leaf, cxx_overload_scope(function));
}

bool cxx_is_constructor(const Entity *function) {
    if (function->kind != ENTITY_FUNCTION || !HAS(function, CLASS_MEMBER))
        return false;
    Str name = cxx_without_arguments(function->name), parent = cxx_parent(name);
    return parent && str_equal(cxx_leaf(name), cxx_leaf(parent));
}

/* `detail`, `detail_`, `_detail`, `container_internal` and their like. */
static bool is_detail_scope(const char *name, size_t length) {
    static const char *const words[] = {"detail", "details", "detail_", "internal", "private"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t size = strlen(words[i]);
        const char *tail = size <= length ? name + length - size : NULL;
        if (tail && *tail == *words[i] && starts_with(tail, words[i]) &&
            (tail == name || tail[-1] == '_'))
            return true;
    }
    return name[0] == '_' && name[1] == '_';
}

bool cxx_is_detail(const char *name) {
    for (const char *end; *(end = component_end(name)); name = end + 2)
        if (is_detail_scope(name, (size_t)(end - name)))
            return true;
    return false;
}

Str cxx_join(Str scope, const char *leaf) {
    return scope ? str_format("%s::%s", scope, leaf) : str_intern(leaf);
}

bool cxx_is_standard(Str name) {
    return starts_with(name, "std::") || starts_with(name, "__gnu_") ||
           starts_with(name, "__cxxabiv1::");
}
