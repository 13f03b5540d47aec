#include "analyzer/bindings/shape.h"

bool is_binding_namespace(Str word) {
    return word && word_in(word, "py pybind11 nb nanobind");
}

/* 0 if the tokens may stand for any number of parameters, or are an argument. */
static char letter_of(Tokens parameter) {
    for (const Token *at = parameter.at; at < parameter.end;) {
        if (token_is(at, "..."))
            return 0;
        at = skip_template_arguments((at->closer ? at->closer : at) + 1, parameter.end);
    }
    const Token *first = parameter.at;
    const Token *after = token_opens_call(first + 1) ? first[1].closer + 1 : first + 1;
    if (first->kind == C_NUMBER || first->kind == C_STRING ||
        (after == parameter.end && token_is_macro_like(first)))
        return 0;
    first += token_is(first, "const");
    QualifiedName type = qualified_name_at(first, parameter.end);
    if (!type.name || !word_in(type.name, "args kwargs Args KWArgs"))
        return SHAPE_PLAIN;
    if (!is_binding_namespace(type.scope)) /* theirs under another name, or the library's own */
        return is_upper(*type.name) ? SHAPE_PLAIN : 0;
    return word_in(type.name, "args Args") ? SHAPE_ARGS : SHAPE_KWARGS;
}

Shape shape_of(Tokens parameters) {
    if (parameters.at + 1 == parameters.end && token_is(parameters.at, "void"))
        return str_intern("");
    for (const Token *at = parameters.at; at <= parameters.end; at++)
        if (at->follows_directive)
            return NULL;
    AUTO(text_free) Text shape = {0};
    for (Tokens parameter; tokens_next_argument(&parameters, &parameter);) {
        char letter = letter_of(parameter);
        if (!letter)
            return NULL;
        text_add_char(&shape, letter);
    }
    return text_intern(&shape);
}

Shape shape_with_this(Shape shape) {
    return shape ? str_format("%c%s", SHAPE_PLAIN, shape) : NULL;
}
