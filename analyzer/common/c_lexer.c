#include "analyzer/common/c_lexer.h"

#include "support/text.h"

#include <string.h>
#include <xxhash.h>

static const char *skip_line_comment(const char *at) {
    for (;; at++) {
        at = strchrnul(at, '\n');
        if (!*at || at[-1] != '\\')
            return at;
    }
}

static const char *skip_blanks(const char *at, bool stop_at_newline) {
    for (;;) {
        if (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\f' || *at == '\v' ||
            (*at == '\n' && !stop_at_newline)) {
            at++;
        } else if (at[0] == '\\' && at[1 + strspn(at + 1, " \t\r")] == '\n') {
            at = strchrnul(at, '\n') + 1;
        } else if (at[0] == '/' && at[1] == '/') {
            at = skip_line_comment(at);
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

/* An unclosed quote, as in the prose of an #error, ends with its line. */
static const char *skip_quoted(const char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static const char *skip_raw_string(const char *quote) {
    enum { LONGEST_DELIMITER = 16 }; /* the C++ standard's limit */
    size_t length = strcspn(quote + 1, "( \n\"");
    if (quote[1 + length] != '(' || length > LONGEST_DELIMITER)
        return skip_quoted(quote);
    for (const char *at = quote + 1 + length; (at = strchr(at, ')')); at++)
        if (strncmp(at + 1, quote + 1, length) == 0 && at[1 + length] == '"')
            return at + length + 2;
    return quote + strlen(quote);
}

static const char *skip_number(const char *at) {
    for (at++;; at++) {
        bool signed_exponent = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        bool separator = *at == '\'' && is_identifier_char(at[1]);
        if (!is_identifier_char(*at) && *at != '.' && !signed_exponent && !separator)
            return at;
    }
}

static const char *skip_punctuator(const char *at) {
    if (at[0] == '.' && at[1] == '.' && at[2] == '.')
        return at + 3;
    bool doubled = (at[0] == ':' || at[0] == '#') && at[1] == at[0];
    return at + 1 + (doubled || (at[0] == '-' && at[1] == '>'));
}

CToken c_lexer_next(CLexer *lexer) {
    const char *start = skip_blanks(lexer->at, lexer->in_directive), *end = start;
    CTokenKind kind;
    if (!*start) {
        kind = C_END;
    } else if (is_identifier_start(*start)) {
        while (is_identifier_char(*end) || *end == '$')
            end++;
        bool raw = *end == '"' && end[-1] == 'R' && end - start <= 3;
        kind = raw ? C_STRING : C_IDENTIFIER;
        end = raw ? skip_raw_string(end) : end;
    } else if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
        kind = C_NUMBER;
        end = skip_number(start);
    } else if (*start == '"' || *start == '\'') {
        kind = C_STRING;
        end = skip_quoted(start);
    } else if (*start == '\n' || (*start == '#' && !lexer->in_directive)) {
        lexer->in_directive = *start == '#';
        kind = lexer->in_directive ? C_DIRECTIVE : C_NEWLINE;
        end++;
    } else {
        kind = C_PUNCTUATOR;
        end = skip_punctuator(start);
    }
    lexer->at = end;
    return (CToken){kind, start, (size_t)(end - start)};
}

Str c_tokens_respace(CLexer *lexer, const char *end) {
    AUTO(text_free) Text text = {0};
    CToken previous = {.kind = C_END, .start = ""};
    for (CToken token;
         !c_token_ends_line(token = c_lexer_next(lexer)) && (!end || token.start < end);
         previous = token) {
        bool words = previous.kind != C_PUNCTUATOR && token.kind != C_PUNCTUATOR;
        if (text.length && (words || c_token_in(previous, ", ;")))
            text_add_char(&text, ' ');
        text_add_n(&text, token.start, token.length);
    }
    return text.length ? text_intern(&text) : NULL;
}

/* The words are short and most differ in their first letter, so calling libc would cost more. */
bool c_token_in(CToken token, const char *words) {
    while (*words) {
        size_t length = 0;
        while (length < token.length && words[length] == token.start[length] &&
               words[length] != ' ')
            length++;
        words += length;
        if (length == token.length && (!*words || *words == ' '))
            return true;
        while (*words && *words++ != ' ')
            continue;
    }
    return false;
}

uint64_t c_token_hash(const CLexer *lexer, CToken token, uint64_t hash) {
    return token.kind == C_NEWLINE
               ? hash
               : XXH3_64bits_withSeed(token.start, token.length, hash + lexer->in_directive);
}

uint64_t c_text_hash(const char *text) {
    uint64_t hash = 0;
    CLexer lexer = {.at = text};
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END;)
        hash = c_token_hash(&lexer, token, hash);
    return hash;
}
