#include "signatures/model/spell.h"

#include "signatures/model/conditions.h"
#include "signatures/model/cxx/spell.h"
#include "signatures/model/gpu_target.h"
#include "signatures/model/kernel.h"
#include "signatures/model/operator.h"
#include "signatures/model/python/spell.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

static const char *qualifier_text(unsigned qualifiers) {
    static const char *const texts[] = {
        "",         "const ",         "volatile ",         "const volatile ",
        "_Atomic ", "const _Atomic ", "volatile _Atomic ", "const volatile _Atomic ",
    };
    return texts[qualifiers % COUNT_OF(texts)];
}

static Str spell_leaf(const Type *type) {
    static const char *const keywords[] = {
        [TYPE_STRUCT] = "struct", [TYPE_UNION] = "union", [TYPE_ENUM] = "enum"};
    if (!type_is_tag(type) || strpbrk(type->name, ":<"))
        return type->name;
    return str_format("%s %s", keywords[type->kind],
                      strchr(type->name, '.') ? "{...}" : type->name);
}

static Str parameter_list(const Text *parameters, bool variadic) {
    const char *rest = !variadic ? "" : parameters->length ? ", ..." : "...";
    return str_format("(%s%s)", parameters->length || variadic ? text_string(parameters) : "void",
                      rest);
}

static Str with_convention(Str declaration, Str convention) {
    return convention ? str_format("%s __attribute__((%s))", declaration, convention) : declaration;
}

static Str spell_indirect(const Type *type, unsigned qualifiers, const char *name) {
    const char *mark = type->kind == TYPE_POINTER ? "*" : type->kind == TYPE_REFERENCE ? "&" : "&&";
    Str declarator = str_format("%s%s%s", mark, qualifier_text(qualifiers), name);
    if (ends_with(declarator, " "))
        declarator = str_intern_n(declarator, str_length(declarator) - 1);
    bool binds_tighter = type->inner->kind == TYPE_ARRAY || type->inner->kind == TYPE_FUNCTION;
    return spell_type(type->inner, binds_tighter ? str_format("(%s)", declarator) : declarator);
}

static Str spell_function_type(const Type *type, const char *name) {
    AUTO(text_free) Text parameters = {0};
    FOR_EACH (parameter, type->parameters)
        text_printf(&parameters, "%s%s", parameters.length ? ", " : "", spell_type(*parameter, ""));
    Str declarator = str_format("%s%s", name, parameter_list(&parameters, type->variadic));
    return with_convention(spell_type(type->inner, declarator), type->name);
}

Str spell_type(const Type *type, const char *name) {
    name = name ? name : "";
    if (!type)
        return str_intern(name);
    unsigned qualifiers = type->qualifiers;
    type = type_unqualified(type);
    if (type_is_indirect(type))
        return spell_indirect(type, qualifiers, name);
    if (type->kind == TYPE_FUNCTION)
        return spell_function_type(type, name);
    if (type->kind == TYPE_ARRAY)
        return spell_type(type->inner, str_format("%s[%.0" PRIu64 "]", name, type->length));
    Str base = type->kind == TYPE_VECTOR ? str_format("%s __attribute__((vector(%" PRIu64 ")))",
                                                      spell_type(type->inner, ""), type->length)
                                         : spell_leaf(type);
    return str_format("%s%s%s%s", qualifier_text(qualifiers), base,
                      *name && *name != '[' ? " " : "", name);
}

Str spell_member(const Member *member) {
    Str declaration = spell_type(member->type, member->name);
    return member->width ? str_format("%s : %" PRIu32, declaration, member->width) : declaration;
}

static void add_parameters(const Entity *entity, Text *out) {
    FOR_EACH (member, entity->members)
        if (member->kind == MEMBER_PARAMETER)
            text_printf(out, "%s%s", out->length ? ", " : "", spell_member(member));
}

static Str spell_function(const Entity *function) {
    AUTO(text_free) Text parameters = {0};
    add_parameters(function, &parameters);
    Str declarator =
        str_format("%s%s", function->name, parameter_list(&parameters, HAS(function, VARIADIC)));
    return with_convention(str_format("%s%s", HAS(function, INLINE) ? "inline " : "",
                                      spell_type(function->type, declarator)),
                           function->convention);
}

static Str spell_macro(const Entity *macro) {
    AUTO(text_free) Text parameters = {0};
    add_parameters(macro, &parameters);
    Str list = !HAS(macro, FUNCTION_LIKE) ? ""
               : !parameters.length && !HAS(macro, VARIADIC)
                   ? "()"
                   : parameter_list(&parameters, HAS(macro, VARIADIC));
    Str body = macro->target ? macro->target : macro->value;
    return str_format("#define %s%s%s%s", macro->name, list, body ? " " : "", body ? body : "");
}

static Str spell_symbol(const Entity *symbol) {
    if (!symbol->version_node)
        return symbol->name;
    bool is_default = symbol->space == SPACE_SYMBOL && !HAS(symbol, OLD_VERSION);
    return str_format("%s%s%s", symbol->name, is_default ? "@@" : "@", symbol->version_node);
}

Str spell_with_value(Str declaration, Str value) {
    return value ? str_format("%s = %s", declaration, value) : declaration;
}

Str spell_entity(const Entity *entity) {
    if (space_has_operators(entity->space))
        return spell_operator(entity);
    if (entity->space == SPACE_GPU && !HAS(entity, UNREADABLE))
        return spell_gpu_target(entity->name);
    if (entity->space == SPACE_KERNEL && !HAS(entity, UNREADABLE))
        return spell_kernel(entity);
    if (entity->space == SPACE_PYTHON)
        return spell_python_entity(entity, true);
    if (entity->space == SPACE_SYMBOL || entity->space == SPACE_IMPORT)
        return spell_symbol(entity);
    if (HAS(entity, UNREADABLE))
        return entity->name;
    if (is_cxx_entity(entity))
        return spell_cxx_entity(entity);
    switch (entity->kind) {
    case ENTITY_FUNCTION:
        return str_format("%s%s", spell_cuda_spaces(entity), spell_function(entity));
    case ENTITY_VARIABLE:
        return spell_with_value(str_format("%s%s%s", spell_cuda_spaces(entity),
                                           HAS(entity, THREAD_LOCAL) ? "_Thread_local " : "",
                                           spell_type(entity->type, entity->name)),
                                entity->value);
    case ENTITY_TYPEDEF:
        return str_format("typedef %s", spell_type(entity->type, entity->name));
    case ENTITY_STRUCT:
    case ENTITY_UNION:
    case ENTITY_ENUM:
        return str_format("%s %s", entity_kind_names[entity->kind], entity->name);
    case ENTITY_ENUMERATOR:
        return spell_with_value(entity->name, entity->value);
    case ENTITY_MACRO:
        return spell_macro(entity);
    case ENTITY_HEADER:
        return str_format("#include <%s>", entity->name);
    default:
        return entity->soname ? entity->soname : entity->name;
    }
}
