#include "signatures/model/operator.h"

#include "support/text.h"
#include "support/word_table.h"

#include <string.h>

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t\n");
}

static const char *skip_identifier(const char *at) {
    return at + identifier_length(at);
}

/* The first of `stops` outside brackets and quotes, or the end of the text. */
static const char *find_outside(const char *at, const char *stops) {
    for (int depth = 0; *at; at++) {
        if (is_identifier_char(*at))
            continue;
        if (depth <= 0 && strchr(stops, *at))
            break;
        if (*at == '"' || *at == '\'') {
            const char *close = strchr(at + 1, *at);
            at = close ? close : at;
        }
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    }
    return at;
}

/* The text with one space after each comma and between words, and none at its ends. */
static Str tidy(const char *at, const char *end) {
    size_t word = strcspn(at, " \t\n,");
    if (at + word >= end || skip_spaces(at + word) >= end) /* nearly all are one word */
        return str_intern_n(at, at + word < end ? word : (size_t)(end - at));
    AUTO(text_free) Text text = {0};
    while ((at = skip_spaces(at)) < end) {
        if (text.length && !strchr("([", text.bytes[text.length - 1]) && !strchr(",)]?", *at))
            text_add_char(&text, ' ');
        while (at < end && !strchr(" \t\n", *at)) {
            text_add_char(&text, *at);
            if (*at++ == ',')
                break;
        }
    }
    return text_intern(&text);
}

static bool parse_parameter(const char *start, const char *end, Member *parameter) {
    const char *equals = find_outside(start, "=,)"), *name_end = equals;
    while (name_end > start && strchr(" \t\n", name_end[-1]))
        name_end--;
    const char *name = name_end;
    while (name > start && is_identifier_char(name[-1]))
        name--;
    if (name == start || name == name_end || find_outside(start, ":,)") < name)
        return false;
    parameter->name = str_intern_n(name, (size_t)(name_end - name));
    parameter->type = type_named(TYPE_VERBATIM, tidy(start, name));
    parameter->value = equals < end ? tidy(equals + 1, end) : NULL;
    return true;
}

/* Returns what follows the closing parenthesis, or NULL. */
static const char *parse_parameters(const char *at, MemberVec *parameters) {
    Flags kind = NO_FLAGS;
    for (at = skip_spaces(at); *at != ')';) {
        const char *end = find_outside(at, ",)");
        Member parameter = {.kind = MEMBER_PARAMETER, .flags = kind};
        if (!*end)
            return NULL;
        if (*at == '*' && skip_spaces(at + 1) == end)
            kind = FLAGS(FLAG_KEYWORD_ONLY);
        else if (starts_with(at, "..."))
            VEC_PUSH(parameters, (Member){.kind = MEMBER_PARAMETER,
                                          .name = str_intern("args"),
                                          .flags = FLAGS(FLAG_VAR_POSITIONAL)});
        else if (parse_parameter(at, end, &parameter))
            VEC_PUSH(parameters, parameter);
        else
            return NULL;
        at = skip_spaces(end + (*end == ','));
    }
    return at + 1;
}

/* "(Tensor)" and "Tensor" are the same result. */
static Str parse_results(const char *at) {
    const char *end = find_outside(at, ":;{%");
    if (*end || at == end)
        return NULL;
    const char *first_end = *at == '(' ? find_outside(at + 1, ",)") : end;
    bool is_wrapped =
        *first_end == ')' && first_end != skip_spaces(at + 1) && !*skip_spaces(first_end + 1);
    return is_wrapped ? tidy(at + 1, first_end) : tidy(at, end);
}

bool operator_parse(const char *schema, Entity *entity, MemberVec *parameters) {
    const char *name = skip_spaces(schema), *name_end = skip_identifier(name);
    if (starts_with(name_end, "::"))
        name_end = skip_identifier(name_end + 2);
    const char *overload_end = *name_end == '.' ? skip_identifier(name_end + 1) : name_end;
    const char *at = skip_spaces(overload_end);
    parameters->count = 0;
    if (!is_identifier_start(*name) || *at != '(' || !(at = parse_parameters(at + 1, parameters)))
        return false;
    at = skip_spaces(at);
    Str results = starts_with(at, "->") ? parse_results(skip_spaces(at + 2)) : NULL;
    if (!results)
        return false;
    entity->kind = ENTITY_FUNCTION;
    entity->name = str_intern_n(name, (size_t)(name_end - name));
    entity->overload = overload_end > name_end + 1
                           ? str_intern_n(name_end + 1, (size_t)(overload_end - name_end - 1))
                           : NULL;
    entity->type = type_named(TYPE_VERBATIM, results);
    entity->members = (MemberList){parameters->items, parameters->count};
    return true;
}

Str operator_namespace(Str name) {
    const char *end = strstr(name, "::");
    return end ? str_intern_n(name, (size_t)(end - name)) : NULL;
}

Str operator_overload_name(const Entity *entity) {
    return entity->overload ? str_format("%s.%s", entity->name, entity->overload) : entity->name;
}

Str spell_operator(const Entity *entity) {
    if (entity->kind != ENTITY_FUNCTION)
        return str_format("namespace %s", entity->name);
    if (!entity->type)
        return operator_overload_name(entity);
    AUTO(text_free) Text text = {0};
    bool starred = false;
    FOR_EACH (parameter, entity->members) {
        text_add(&text, text.length ? ", " : "");
        text_add(&text, HAS(parameter, KEYWORD_ONLY) && !starred ? "*, " : "");
        starred |= HAS(parameter, KEYWORD_ONLY);
        if (parameter->type)
            text_printf(&text, "%s %s", parameter->type->name, parameter->name);
        else
            text_add(&text, "...");
        if (parameter->value)
            text_printf(&text, "=%s", parameter->value);
    }
    return str_format("%s(%s) -> %s", operator_overload_name(entity), text_string(&text),
                      entity->type->name);
}

bool operator_is_result_type(Str word) {
    return word_row_has(word_table_row("operators.txt", "results"), word);
}

bool operator_type_takes(Str declared, Str given) {
    return word_row_has(word_table_row("operators.txt", declared), given);
}
