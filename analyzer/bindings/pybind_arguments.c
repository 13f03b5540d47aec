#include "analyzer/bindings/pybind_arguments.h"

const Token *skip_qualifiers(const Token *token) {
    token += token_is(token, "::");
    while (token->kind == C_IDENTIFIER && token_is(token + 1, "::"))
        token += 2;
    return token;
}

/* As Python would show it where that is plain, else as C++ spells it. */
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

/* Reads py::arg("x"), py::arg_v("x", 1) or "x"_a, with any .noconvert() and "= default". */
static bool read_parameter(Tokens argument, Member *parameter) {
    const Token *at = skip_qualifiers(argument.at);
    if (at->kind == C_STRING && token_is(at + 1, "_a")) {
        parameter->name = tokens_string((Tokens){at, at + 1});
        at += 2;
    } else if (word_in(at->text, "arg arg_v") && token_opens_call(at + 1)) {
        Tokens inside = tokens_inside(at + 1), part;
        if (tokens_next_argument(&inside, &part))
            parameter->name = tokens_string(part);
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

/* A lambda's py::args and py::kwargs, which take no py::arg. */
static void add_variadics(Tokens arguments, MemberVec *parameters) {
    for (const Token *at = arguments.at; at < arguments.end; at++) {
        if (token_is(at, "{") && at->closer)
            at = at->closer;
        else if (token_is(at, "::") && word_in(at[1].text, "args kwargs"))
            VEC_PUSH(parameters, (Member){.kind = MEMBER_PARAMETER,
                                          .name = at[1].text,
                                          .flags = token_is(at + 1, "args") ? FLAG(VAR_POSITIONAL)
                                                                            : FLAG(VAR_KEYWORD)});
    }
}

bool pybind_parameters(Tokens arguments, MemberVec *parameters) {
    Flags kind = 0;
    for (Tokens rest = arguments, argument; tokens_next_argument(&rest, &argument);) {
        Member parameter = {.kind = MEMBER_PARAMETER, .flags = kind};
        const Token *word = skip_qualifiers(argument.at);
        if (token_is(word, "kw_only")) {
            kind = FLAG(KEYWORD_ONLY);
        } else if (token_is(word, "pos_only")) {
            FOR_EACH (earlier, *parameters)
                earlier->flags = FLAG(POSITIONAL_ONLY);
        } else if (read_parameter(argument, &parameter)) {
            if (!parameter.name) {
                parameters->count = 0;
                return false;
            }
            VEC_PUSH(parameters, parameter);
        }
    }
    if (parameters->count)
        add_variadics(arguments, parameters);
    return parameters->count > 0;
}
