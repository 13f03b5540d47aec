#include "signatures/model/cxx/spell.h"

#include "signatures/model/conditions.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/spell.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

bool is_cxx_entity(const Entity *entity) {
    if (entity->space != SPACE_SOURCE && entity->space != SPACE_DEBUG)
        return false;
    if ((entity->kind == ENTITY_FUNCTION && entity->overload) || strchr(entity->name, ':') ||
        flags_overlap(entity->flags,
                      FLAGS(FLAG_TEMPLATE, FLAG_SCOPED, FLAG_FINAL, FLAG_NON_TRIVIAL)))
        return true;
    /* Bases stand before the fields, and virtual functions after them. */
    FOR_EACH (member, entity->members)
        if (member->kind != MEMBER_TEMPLATE_PARAMETER)
            return member->kind == MEMBER_BASE || VEC_LAST(entity->members).kind == MEMBER_VIRTUAL;
    return false;
}

Str spell_cxx_member(const Member *member) {
    const char *name = member->name ? member->name : "";
    if (member->kind == MEMBER_BASE)
        return str_format("%s %s%s",
                          HAS(member, ACCESS_PRIVATE)     ? "private"
                          : HAS(member, ACCESS_PROTECTED) ? "protected"
                                                          : "public",
                          HAS(member, VIRTUAL) ? "virtual " : "", name);
    if (member->kind == MEMBER_VIRTUAL)
        return str_format("virtual %s%s", str_equal(name, "~") ? "destructor" : name,
                          HAS(member, ABSTRACT) ? " = 0" : "");
    if (member->type)
        return spell_with_value(spell_type(member->type, name), member->value);
    return spell_with_value(
        str_format("typename%s%s%s", HAS(member, VARIADIC) ? "..." : "", *name ? " " : "", name),
        member->value);
}

static Str spell_list(const Entity *entity, MemberKind kind) {
    AUTO(text_free) Text list = {0};
    MemberList members = members_of_kind(entity, kind);
    FOR_EACH (member, members)
        text_printf(&list, "%s%s", list.length ? ", " : "", spell_cxx_member(member));
    if (kind == MEMBER_PARAMETER && HAS(entity, VARIADIC))
        text_add(&list, list.length ? ", ..." : "...");
    return text_intern(&list);
}

/* Constructors, destructors and conversion operators are written without a return type. */
static bool states_result(const Entity *function) {
    const char *leaf = cxx_leaf(function->name);
    bool converts = starts_with(leaf, "operator ") && is_identifier_start(leaf[9]) &&
                    !starts_with(leaf, "operator new") && !starts_with(leaf, "operator delete");
    return *leaf != '~' && !converts && !cxx_is_constructor(function);
}

static Str spell_function(const Entity *function) {
    Str declarator = str_format(
        "%s(%s)%s%s%s%s", function->name, spell_list(function, MEMBER_PARAMETER),
        HAS(function, CONST_THIS) ? " const" : "", HAS(function, VOLATILE_THIS) ? " volatile" : "",
        HAS(function, LVALUE_THIS)   ? " &"
        : HAS(function, RVALUE_THIS) ? " &&"
                                     : "",
        HAS(function, NOEXCEPT) ? " noexcept" : "");
    bool says_inline = HAS(function, INLINE) && !HAS(function, TEMPLATE) && !HAS(function, DELETED);
    return str_format("%s%s%s%s%s%s%s%s", HAS(function, HIDDEN_FRIEND) ? "friend " : "",
                      HAS(function, STATIC) ? "static " : "", says_inline ? "inline " : "",
                      HAS(function, VIRTUAL) ? "virtual " : "",
                      HAS(function, EXPLICIT) ? "explicit " : "",
                      spell_type(states_result(function) ? function->type : NULL, declarator),
                      HAS(function, FINAL) ? " final" : "",
                      HAS(function, DELETED)    ? " = delete"
                      : HAS(function, ABSTRACT) ? " = 0"
                                                : "");
}

static Str spell_declaration(const Entity *entity) {
    switch (entity->kind) {
    case ENTITY_FUNCTION:
        return spell_function(entity);
    case ENTITY_VARIABLE:
        return spell_with_value(str_format("%s%s%s", HAS(entity, CLASS_MEMBER) ? "static " : "",
                                           HAS(entity, THREAD_LOCAL) ? "thread_local " : "",
                                           spell_type(entity->type, entity->name)),
                                entity->value);
    case ENTITY_TYPEDEF:
        return spell_with_value(str_format("using %s", entity->name),
                                entity->type ? spell_type(entity->type, NULL) : NULL);
    case ENTITY_ENUM:
        return str_format("enum %s%s", HAS(entity, SCOPED) ? "class " : "", entity->name);
    case ENTITY_STRUCT:
    case ENTITY_UNION: {
        Str bases = spell_list(entity, MEMBER_BASE);
        return str_format("%s %s%s%s%s", entity->kind == ENTITY_UNION ? "union" : "class",
                          entity->name, HAS(entity, FINAL) ? " final" : "", *bases ? " : " : "",
                          bases);
    }
    default:
        return spell_with_value(entity->name, entity->value);
    }
}

/* Constraints are stored with $1 for the first template parameter, so that renaming it is no
 * change. */
static Str spell_constraint(const Entity *entity) {
    MemberList constraints = members_of_kind(entity, MEMBER_CONSTRAINT);
    MemberList parameters = members_of_kind(entity, MEMBER_TEMPLATE_PARAMETER);
    AUTO(text_free) Text text = {0};
    for (const char *at = constraints.count ? constraints.items->name : ""; *at; at++) {
        size_t number = *at == '$' && is_digit(at[1]) ? strtoul(at + 1, NULL, 10) : 0;
        Str name = number && number <= parameters.count ? parameters.items[number - 1].name : NULL;
        if (name && *name) {
            text_add(&text, name);
            at += strspn(at + 1, "0123456789");
        } else {
            text_add_char(&text, *at);
        }
    }
    return text_intern(&text);
}

Str spell_cxx_entity(const Entity *entity) {
    Str parameters = spell_list(entity, MEMBER_TEMPLATE_PARAMETER);
    Str constraint = spell_constraint(entity);
    Str head = str_format("%s%s",
                          HAS(entity, ACCESS_PRIVATE)     ? "private: "
                          : HAS(entity, ACCESS_PROTECTED) ? "protected: "
                                                          : "",
                          *parameters ? str_format("template <%s> ", parameters) : "");
    if (HAS(entity, CONCEPT))
        return str_format("%sconcept %s = %s", head, entity->name, constraint);
    return str_format("%s%s%s%s", head, *constraint ? str_format("requires %s ", constraint) : "",
                      spell_cuda_spaces(entity), spell_declaration(entity));
}
