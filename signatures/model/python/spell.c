#include "signatures/model/python/spell.h"

#include "signatures/model/python/parameter.h"
#include "signatures/model/python/path.h"
#include "support/text.h"

static void add_member(Text *out, const Member *member, bool annotated) {
    text_add(out, HAS(member, VAR_KEYWORD) ? "**" : HAS(member, VAR_POSITIONAL) ? "*" : "");
    text_add(out, member->name ? member->name : "_");
    annotated &= member->type && member->type->name;
    if (annotated)
        text_printf(out, ": %s", member->type->name);
    if (member->value && !HAS(member, LEGACY) && !HAS(member, HANDED_ON)) {
        text_add(out, annotated || member->kind != MEMBER_PARAMETER ? " = " : "=");
        text_add(out, member->value);
    }
}

Str spell_python_member(const Member *member, bool annotated) {
    AUTO(text_free) Text text = {0};
    add_member(&text, member, annotated);
    return text_intern(&text);
}

static void add_parameters(Text *out, MemberList parameters, bool annotated) {
    const Member *previous = NULL;
    bool starred = false;
    text_add_char(out, '(');
    FOR_EACH (parameter, parameters) {
        if (HAS(parameter, LEGACY) || HAS(parameter, CONSUMED) ||
            (HAS(parameter, INHERITED) && HAS(parameter, KEYWORD_ONLY)))
            continue;
        if (previous)
            text_add(out, HAS(previous, POSITIONAL_ONLY) && !HAS(parameter, POSITIONAL_ONLY)
                              ? ", /, "
                              : ", ");
        if (HAS(parameter, KEYWORD_ONLY) && !starred)
            text_add(out, "*, ");
        starred |= !parameter_has_position(parameter);
        add_member(out, parameter, annotated);
        previous = parameter;
    }
    text_add(out, previous && HAS(previous, POSITIONAL_ONLY) ? ", /)" : ")");
}

Str spell_python_parameters(MemberList parameters, bool annotated) {
    AUTO(text_free) Text text = {0};
    add_parameters(&text, parameters, annotated);
    return text_intern(&text);
}

static void add_function(Text *out, const Entity *function, bool annotated) {
    text_add(out, HAS(function, ABSTRACT) ? "@abstractmethod " : "");
    text_add(out, HAS(function, PROPERTY)       ? "@property "
                  : HAS(function, STATIC)       ? "@staticmethod "
                  : HAS(function, CLASS_METHOD) ? "@classmethod "
                                                : "");
    text_add(out, HAS(function, ASYNC) ? "async def " : "def ");
    text_add(out, python_leaf(function->name));
    if (HAS(function, OPAQUE))
        text_add(out, "(...)");
    else
        add_parameters(out, function->members, annotated);
    if (annotated && function->type && function->type->name)
        text_printf(out, " -> %s", function->type->name);
}

static void add_class(Text *out, const Entity *class) {
    text_printf(out, "class %s", python_leaf(class->name));
    size_t count = 0;
    FOR_EACH (member, class->members)
        if (member->kind == MEMBER_BASE)
            text_printf(out, "%s%s", count++ ? ", " : "(", python_leaf(member->name));
    text_add(out, count ? ")" : "");
}

Str spell_python_entity(const Entity *entity, bool annotated) {
    AUTO(text_free) Text text = {0};
    const char *leaf = python_leaf(entity->name);
    if (entity->kind == ENTITY_MODULE)
        text_printf(&text, "import %s", entity->name);
    else if (entity->kind == ENTITY_FUNCTION)
        add_function(&text, entity, annotated);
    else if (entity->kind == ENTITY_CLASS)
        add_class(&text, entity);
    else
        add_member(
            &text,
            &(Member){.kind = MEMBER_FIELD,
                      .name = leaf,
                      .type = entity->type,
                      .value = entity->kind == ENTITY_ALIAS ? entity->target : entity->value},
            annotated);
    return text_intern(&text);
}
