#include "analyzer/python/syntax/lexer.h"

#include "analyzer/python/syntax/runs.h"

#include <ctype.h>
#include <string.h>

static PyToken invalid(PyLexer *lexer, const char *problem) {
    lexer->problem = problem;
    return TOKEN_INVALID;
}

static void skip_space(PyLexer *lexer) {
    for (const char *at = lexer->end.at;; at++) {
        if (*at == ' ')
            at = py_after_spaces(at);
        if (*at == '#')
            at = strchrnul(at, '\n');
        if (*at == '\n' && lexer->brackets) {
            lexer->end.line++;
        } else if (*at == '\\' && at[1] == '\n') {
            lexer->end.line++;
            at++;
        } else if (*at != '\t' && *at != '\f') {
            lexer->end.at = at;
            return;
        }
    }
}

static PyToken lex_string(PyLexer *lexer, unsigned prefix) {
    lexer->prefix = prefix;
    lexer->prefix_length = py_token_length(lexer);
    lexer->start = lexer->end;
    lexer->problem = py_scan_string(&lexer->end, prefix, NULL);
    return lexer->problem ? TOKEN_INVALID : TOKEN_STRING;
}

static PyToken lex_word(PyLexer *lexer) {
    const char *at = lexer->end.at = py_after_name(lexer->end.at);
    size_t length = py_token_length(lexer);
    unsigned prefix = *at == '"' || *at == '\'' ? py_string_prefix(lexer->start.at, length) : 0;
    if (prefix)
        return lex_string(lexer, prefix);
    PyToken keyword = py_token_find(lexer->start.at, length);
    return keyword ? keyword : TOKEN_NAME;
}

static const char *after_digits(const char *at) {
    while (is_digit(*at) || (*at == '_' && is_digit(at[1])))
        at++;
    return at;
}

static const char *after_number(const char *at) {
    if (at[0] == '0' && at[1] && strchr("xXoObB", at[1])) {
        const char *digits = tolower(at[1]) == 'x'   ? "_0123456789abcdefABCDEF"
                             : tolower(at[1]) == 'o' ? "_01234567"
                                                     : "_01";
        size_t length = strspn(at + 2, digits);
        return length ? at + 2 + length : at + 1;
    }
    at = after_digits(at);
    if (*at == '.')
        at = after_digits(at + 1);
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        if (is_digit(*exponent))
            at = after_digits(exponent);
    }
    return at + (*at == 'j' || *at == 'J');
}

static bool may_continue_operator(char c) {
    static const bool CONTINUES[256] = {
        ['='] = true, ['*'] = true, ['/'] = true, ['<'] = true, ['>'] = true, ['.'] = true};
    return CONTINUES[(unsigned char)c];
}

static PyToken lex_operator(PyLexer *lexer) {
    const char *at = lexer->end.at;
    size_t length = 1;
    while (length < 3 && may_continue_operator(at[length]))
        length++;
    PyToken token;
    while (!(token = py_token_find(at, length)))
        if (--length == 0)
            return invalid(lexer, "invalid character");
    lexer->end.at += length;
    if (token >= TOKEN_OPEN_PAREN && token <= TOKEN_OPEN_BRACE) {
        if (lexer->brackets++ == 0)
            lexer->bracket_line = lexer->start.line;
    } else if (token >= TOKEN_CLOSE_PAREN && token <= TOKEN_CLOSE_BRACE) {
        if (!lexer->brackets)
            return invalid(lexer, "unmatched closing bracket");
        lexer->brackets--;
    } else if (at[length] == '=' && py_token_level(token) >= LEVEL_BIT_OR && token != TOKEN_DOT) {
        lexer->end.at++;
        return TOKEN_AUGMENT;
    }
    return token;
}

static PyToken lex_token(PyLexer *lexer) {
    const char *at = lexer->end.at;
    if (is_identifier_start(*at))
        return lex_word(lexer);
    if (*at == '"' || *at == '\'')
        return lex_string(lexer, 0);
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        lexer->end.at = after_number(at);
        return TOKEN_NUMBER;
    }
    if (*at && *at != '\n')
        return lex_operator(lexer);
    if (lexer->brackets) {
        lexer->start.line = lexer->bracket_line;
        return invalid(lexer, "bracket is never closed");
    }
    return lexer->indent == PY_NO_MORE_LINES ? TOKEN_END : TOKEN_NEWLINE;
}

/* Most tokens are a word or plain punctuation. Reads one at `at`, or returns false. Of the tokens
 * of one character, the brackets come first, and then ". , : ; =". */
__attribute__((always_inline)) static inline bool lex_common(PyLexer *lexer, const char *at) {
    const char *end = at + 1;
    PyToken token = py_token_table.by_character[(unsigned char)*at];
    if (!token) {
        if (!is_identifier_start(*at))
            return false;
        end = py_after_name(at);
        if (*end == '"' || *end == '\'')
            return false;
        token = py_token_find(at, (size_t)(end - at));
        token = token ? token : TOKEN_NAME;
    } else if (token <= TOKEN_OPEN_BRACE) {
        lexer->bracket_line = lexer->brackets++ ? lexer->bracket_line : lexer->end.line;
    } else if (token <= TOKEN_CLOSE_BRACE) {
        if (!lexer->brackets)
            return false;
        lexer->brackets--;
    } else if (token > TOKEN_ASSIGN || *end == '=' || *end == '.' || is_digit(*end)) {
        return false;
    }
    lexer->token = token;
    lexer->start = (PyCursor){at, lexer->end.line};
    lexer->end.at = end;
    return true;
}

__attribute__((noinline)) static void lex_any(PyLexer *lexer) {
    if (lexer->token == TOKEN_NEWLINE) {
        PyIndent indent = py_scan_indentation(&lexer->end);
        lexer->indent = indent.column;
        lexer->indent_characters = indent.characters;
    } else {
        skip_space(lexer);
    }
    if (lex_common(lexer, lexer->end.at))
        return;
    /* A copy of the whole struct would wait for the stores to its fields. */
    lexer->start.at = lexer->end.at;
    lexer->start.line = lexer->end.line;
    lexer->token = lex_token(lexer);
}

void py_lex(PyLexer *lexer) {
    if (lexer->token == TOKEN_NEWLINE ||
        !lex_common(lexer, lexer->end.at + (*lexer->end.at == ' ')))
        lex_any(lexer);
}
