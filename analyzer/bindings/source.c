#include "analyzer/bindings/source.h"

#include <limits.h>
#include <string.h>

static void match_brackets(Source *source) {
    static const char openers[] = "([{", closers[] = ")]}";
    AUTO_VEC VEC(Token *) open = {0};
    FOR_EACH (token, source->tokens) {
        if (token->kind != C_PUNCTUATOR)
            continue;
        const char *closer = strchr(closers, *token->text);
        if (strchr(openers, *token->text))
            VEC_PUSH(&open, token);
        else if (closer && open.count && *VEC_LAST(open)->text == openers[closer - closers])
            open.items[--open.count]->closer = token;
        else if (closer)
            source->is_unbalanced = true;
    }
    source->is_unbalanced |= open.count > 0;
}

/* Takes the text after the word "include". */
static void note_include(Source *source, const char *at) {
    at += strspn(at, " \t");
    if (*at == '"' || *at == '<')
        VEC_PUSH(&source->includes, str_before(at + 1, "\">\n"));
}

/* About half of all tokens are one character long. */
static Str text_of(CToken token) {
    static Str known[UCHAR_MAX + 1];
    if (token.length != 1)
        return c_token_text(token);
    Str *slot = &known[(unsigned char)*token.start];
    return *slot = *slot ? *slot : c_token_text(token);
}

void source_tokenize(Source *source, const char *text) {
    CLexer lexer = {.at = text};
    uint32_t line = 1;
    bool follows_directive = false;
    for (CToken token = {.kind = C_NEWLINE}; token.kind != C_END;) {
        token = c_lexer_next(&lexer);
        CLexer ahead = lexer;
        CToken directive = token.kind == C_DIRECTIVE ? c_lexer_next(&ahead) : token;
        if (token.kind == C_DIRECTIVE && !c_token_is(directive, "define")) {
            if (c_token_is(directive, "include"))
                note_include(source, ahead.at);
            follows_directive = true;
            while (!c_token_ends_line(token))
                token = c_lexer_next(&lexer);
            if (token.kind != C_END)
                continue;
        }
        for (; text < token.start; text++)
            line += *text == '\n';
        VEC_PUSH(&source->tokens,
                 (Token){(uint8_t)token.kind, follows_directive, line, text_of(token), NULL});
        follows_directive = false;
    }
    match_brackets(source);
}

void source_free(Source *source) {
    VEC_FREE(&source->tokens);
    VEC_FREE(&source->includes);
}

Tokens source_tokens(const Source *source) {
    return (Tokens){source->tokens.items, &VEC_LAST(source->tokens)};
}

const Token *skip_template_arguments(const Token *token, const Token *end) {
    enum { LONGEST = 512 }; /* avoids quadratic time on a run of "<" comparisons */
    if (!token_is(token, "<"))
        return token;
    int depth = 0;
    for (const Token *at = token; at < end && at - token < LONGEST && !token_is(at, ";"); at++) {
        depth += token_is(at, "<") - token_is(at, ">");
        if (!depth)
            return at + 1;
        at = at->closer ? at->closer : at;
    }
    return token;
}

const Token *skip_qualifiers(const Token *token) {
    token += token_is(token, "::");
    while (token->kind == C_IDENTIFIER && token_is(token + 1, "::"))
        token += 2;
    return token;
}

bool token_is_macro_like(const Token *token) {
    enum { SHORTEST = 4 };
    return token->kind == C_IDENTIFIER && str_length(token->text) >= SHORTEST &&
           !token->text[strspn(token->text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

QualifiedName qualified_name_at(const Token *at, const Token *end) {
    QualifiedName name = {.end = at};
    for (at += token_is(at, "::"); at < end && at->kind == C_IDENTIFIER; at = name.end + 1) {
        const Token *after = skip_template_arguments(at + 1, end);
        Tokens arguments = after > at + 1 ? (Tokens){at + 2, after - 1} : (Tokens){0};
        name = (QualifiedName){name.scope, name.name, at->text, arguments, after};
        if (!token_is(after, "::"))
            break;
    }
    return name;
}

QualifiedName tokens_qualified_name(Tokens tokens) {
    QualifiedName name = qualified_name_at(tokens.at, tokens.end);
    return name.end == tokens.end ? name : (QualifiedName){.end = tokens.at};
}

bool tokens_next_argument(Tokens *list, Tokens *argument) {
    if (list->at >= list->end)
        return false;
    const Token *at = list->at;
    while (at < list->end && !token_is(at, ","))
        at = at->closer ? at->closer + 1 : skip_template_arguments(at + 1, list->end);
    *argument = (Tokens){list->at, at < list->end ? at : list->end};
    list->at = at < list->end ? at + 1 : list->end;
    return true;
}

static void add_literal(Text *out, Str literal) {
    const char *at = strchr(literal, '"'), *end = literal + str_length(literal) - 1;
    if (at > literal) { /* a raw string literal */
        const char *open = strchr(at, '('), *close = strrchr(at, ')');
        if (open && close > open)
            text_add_n(out, open + 1, (size_t)(close - open - 1));
        return;
    }
    for (at++; at < end; at++) {
        at += *at == '\\';
        bool is_blank = at[-1] == '\\' && strchr("nt\n", *at);
        text_add_n(out, is_blank ? " " : at, 1);
    }
}

Str tokens_string(Tokens tokens) {
    AUTO(text_free) Text text = {0};
    for (const Token *at = tokens.at; at < tokens.end; at++) {
        if (at->kind != C_STRING || *at->text == '\'')
            return NULL;
        add_literal(&text, at->text);
    }
    return text.length ? text_intern(&text) : NULL;
}

Str tokens_spell(Tokens tokens) {
    AUTO(text_free) Text text = {0};
    for (const Token *at = tokens.at; at < tokens.end; at++) {
        bool follows_word = at > tokens.at && at[-1].kind != C_PUNCTUATOR;
        if ((follows_word && at->kind != C_PUNCTUATOR) || (at > tokens.at && token_is(at - 1, ",")))
            text_add_char(&text, ' ');
        text_add(&text, at->text);
    }
    return text_intern(&text);
}
