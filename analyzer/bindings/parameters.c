#include "analyzer/bindings/parameters.h"

#include <string.h>

/* None, True and False in Python's spelling; any other default as C++ spells it. */
static Str default_value(Tokens value) {
    if (value.at >= value.end)
        return str_intern("...");
    const Token *word = skip_qualifiers(value.at);
    if (word_in(word->text, "none nullptr nullopt"))
        return str_intern("None");
    if (word + 1 == value.end && word_in(word->text, "true false"))
        return str_intern(token_is(word, "true") ? "True" : "False");
    return tokens_spell(value);
}

/* Reads py::arg("x"), py::arg_v("x", 1) or "x"_a, with any .noconvert() and "= default". One
 * without a name is positional-only; if its name is computed, it has neither. */
static bool read_annotation(Tokens argument, Member *parameter) {
    const Token *at = skip_qualifiers(argument.at);
    if (at->kind == C_STRING && token_is(at + 1, "_a")) {
        parameter->name = tokens_string((Tokens){at, at + 1});
        if (token_is(at, "\"\""))
            parameter->flags = FLAGS(FLAG_POSITIONAL_ONLY);
        at += 2;
    } else if (word_in(at->text, "arg arg_v") && at[1].closer) {
        Tokens inside = tokens_inside(at + 1), part;
        if (tokens_next_argument(&inside, &part))
            parameter->name = tokens_string(part);
        else
            parameter->flags = FLAGS(FLAG_POSITIONAL_ONLY);
        if (tokens_next_argument(&inside, &part))
            parameter->value = default_value(part);
        at = at[1].closer + 1;
    } else {
        return false;
    }
    while (at < argument.end && !token_is(at, "="))
        at = at->closer ? at->closer + 1 : at + 1;
    if (at < argument.end)
        parameter->value = default_value((Tokens){at + 1, argument.end});
    return true;
}

/* Whether an argument of def() surely names no parameter, as a variable or a macro might. */
static bool is_docstring_or_policy(Tokens argument) {
    const Token *first = argument.at + token_is(argument.at, "::");
    if (first->kind == C_STRING || is_binding_namespace(first->text) ||
        word_in(first->text, "return_value_policy rv_policy call_guard keep_alive is_operator"))
        return true;
    for (const Token *at = first; at < argument.end; at++)
        if (strcasestr(at->text, "doc") || token_is(at, "c_str"))
            return true;
    return false;
}

static Str positional_name(size_t position) {
    return str_format("arg%zu", position);
}

/* False if the names cannot be told. */
static bool read_annotations(Tokens extras, MemberVec *annotated) {
    Flags kind = NO_FLAGS;
    size_t positional_only = 0;
    bool may_hide_names = false;
    for (Tokens argument; tokens_next_argument(&extras, &argument);) {
        Member parameter = {.kind = MEMBER_PARAMETER, .flags = kind};
        const Token *word = skip_qualifiers(argument.at);
        if (token_is(word, "kw_only")) {
            kind = FLAGS(FLAG_KEYWORD_ONLY);
        } else if (token_is(word, "pos_only")) {
            positional_only = annotated->count;
        } else if (read_annotation(argument, &parameter)) {
            if (HAS(&parameter, POSITIONAL_ONLY)) {
                parameter.name = positional_name(annotated->count);
                positional_only = annotated->count + 1;
            }
            if (!parameter.name)
                return false;
            VEC_PUSH(annotated, parameter);
        } else {
            may_hide_names |= !is_docstring_or_policy(argument);
        }
    }
    for (size_t i = 0; i < positional_only; i++)
        annotated->items[i].flags = FLAGS(FLAG_POSITIONAL_ONLY);
    return annotated->count || !may_hide_names;
}

static Member variadic(char letter) {
    bool is_args = letter == SHAPE_ARGS;
    return (Member){.kind = MEMBER_PARAMETER,
                    .name = str_intern(is_args ? "args" : "kwargs"),
                    .flags = is_args ? FLAGS(FLAG_VAR_POSITIONAL) : FLAGS(FLAG_VAR_KEYWORD)};
}

/* nanobind annotates the variadic parameters too, and pybind11 does not. */
static void merge(const char *shape, const MemberVec *annotated, MemberVec *parameters) {
    bool annotates_all = annotated->count == strlen(shape), is_past_args = false;
    size_t next = 0;
    for (; *shape; shape++) {
        Member parameter = {.kind = MEMBER_PARAMETER,
                            .name = positional_name(parameters->count),
                            .flags = FLAGS(FLAG_POSITIONAL_ONLY)};
        if (next < annotated->count && (annotates_all || *shape == SHAPE_PLAIN))
            parameter = annotated->items[next++];
        if (is_past_args)
            parameter.flags = FLAGS(FLAG_KEYWORD_ONLY);
        VEC_PUSH(parameters, *shape == SHAPE_PLAIN ? parameter : variadic(*shape));
        is_past_args |= *shape == SHAPE_ARGS;
    }
}

bool binding_parameters(CallableSite site, Tokens callable, Tokens extras, MemberVec *parameters) {
    AUTO_VEC MemberVec annotated = {0};
    if (!read_annotations(extras, &annotated))
        return false;
    site.stays_local = annotated.count > 0;
    bool constructs = is_constructor(callable);
    const char *shape =
        constructs ? constructor_shape(&site, callable) : callable_shape(&site, callable);
    if (shape && site.own_class && !constructs && *shape == SHAPE_PLAIN)
        shape++;
    if (shape && (!annotated.count || annotated.count == strlen(shape) ||
                  annotated.count == count_char(shape, SHAPE_PLAIN))) {
        merge(shape, &annotated, parameters);
        return true;
    }
    FOR_EACH (parameter, annotated)
        VEC_PUSH(parameters, *parameter);
    for (; shape && *shape; shape++)
        if (*shape != SHAPE_PLAIN)
            VEC_PUSH(parameters, variadic(*shape));
    return annotated.count > 0;
}
