#include "analyzer/python/syntax/scanner.h"

#include <limits.h>
#include <string.h>

enum { MAX_FIELD_NESTING = 150, TAB_WIDTH = 8 };

static const char UNTERMINATED[] = "unterminated string";
static const char UNCLOSED_FIELD[] = "expected '}' in f-string";

typedef struct Literal {
    char quote;
    size_t quote_length;
    unsigned prefix;
    int nesting;
    PyCursorVec *fields;
} Literal;

static const char *scan_literal(PyCursor *cursor, unsigned prefix, int nesting,
                                PyCursorVec *fields);
static const char *scan_field(PyCursor *cursor, Literal literal);

static unsigned prefix_letter(char letter) {
    switch (letter | ('a' - 'A')) {
    case 'r':
        return PY_PREFIX_RAW;
    case 'b':
        return PY_PREFIX_BYTES;
    case 'f':
    case 't':
        return PY_PREFIX_FORMAT;
    case 'u':
        return PY_PREFIX_UNICODE;
    default:
        return 0;
    }
}

unsigned py_string_prefix(const char *letters, size_t length) {
    if (length != 2)
        return length == 1 ? prefix_letter(letters[0]) : 0;
    unsigned both = prefix_letter(letters[0]) | prefix_letter(letters[1]);
    bool valid =
        both == (PY_PREFIX_RAW | PY_PREFIX_BYTES) || both == (PY_PREFIX_RAW | PY_PREFIX_FORMAT);
    return valid ? both : 0;
}

static unsigned prefix_before(const char *quote, const char *start) {
    const char *word = quote;
    while (word > start && is_identifier_char(word[-1]))
        word--;
    return py_string_prefix(word, (size_t)(quote - word));
}

static bool closes(const char *at, const Literal *literal) {
    return *at == literal->quote && (literal->quote_length == 1 || py_quote_length(at) == 3);
}

static void skip_escape(PyCursor *cursor, unsigned prefix) {
    const char *at = cursor->at + 1;
    if (prefix == PY_PREFIX_FORMAT && at[0] == 'N' && at[1] == '{') {
        at += 2 + strcspn(at + 2, "}\n'\"");
        at += *at == '}';
    } else if (*at && *at != '{' && *at != '}') {
        cursor->line += *at++ == '\n';
    }
    cursor->at = at;
}

/* Scans from after the colon of "{value:spec}" past the closing brace. */
static const char *scan_format_spec(PyCursor *cursor, const Literal *literal) {
    while (*cursor->at && !closes(cursor->at, literal)) {
        if (*cursor->at == '\\') {
            skip_escape(cursor, literal->prefix);
            continue;
        }
        char c = *cursor->at++;
        cursor->line += c == '\n';
        if (c == '}')
            return NULL;
        const char *problem = c == '{' ? scan_field(cursor, *literal) : NULL;
        if (problem)
            return problem;
    }
    return UNCLOSED_FIELD;
}

/* Scans from after a field's opening brace past its closing brace. */
static const char *scan_field(PyCursor *cursor, Literal literal) {
    if (++literal.nesting > MAX_FIELD_NESTING)
        return "nested too deeply";
    if (literal.fields)
        VEC_PUSH(literal.fields, *cursor);
    const char *start = cursor->at;
    for (ptrdiff_t brackets = 0; *cursor->at;) {
        char c = *cursor->at;
        if (c == '"' || c == '\'') {
            const char *problem =
                scan_literal(cursor, prefix_before(cursor->at, start), literal.nesting, NULL);
            if (problem)
                return problem;
            continue;
        }
        cursor->at = c == '#' ? strchrnul(cursor->at, '\n') : cursor->at + 1;
        cursor->line += c == '\n';
        if (!brackets && c == ':')
            return scan_format_spec(cursor, &literal);
        if (!brackets && c == '}')
            return NULL;
        brackets += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
    }
    return UNCLOSED_FIELD;
}

/* Stops at a quote, a backslash, a field, and the end of the text or of a one-line literal. */
static void skip_plain_text(PyCursor *cursor, const Literal *literal) {
    unsigned char brace = literal->prefix & PY_PREFIX_FORMAT ? '{' : 0;
    unsigned char line_end = literal->quote_length == 1 ? '\n' : 0;
    PyCursor next = *cursor;
    for (;; next.at += CHUNK_SIZE) {
        Chunk chunk = chunk_of_text(next.at);
        unsigned length = marks_first((chunk == (unsigned char)literal->quote) | (chunk == '\\') |
                                      (chunk == brace) | (chunk == line_end) | (chunk == 0));
        next.line += (uint32_t)-marks_sum((chunk == '\n') & marks_before(length));
        if (length < CHUNK_SIZE) {
            *cursor = (PyCursor){next.at + length, next.line};
            return;
        }
    }
}

static const char *scan_literal(PyCursor *cursor, unsigned prefix, int nesting,
                                PyCursorVec *fields) {
    Literal literal = {*cursor->at, py_quote_length(cursor->at), prefix, nesting, fields};
    cursor->at += literal.quote_length;
    for (;;) {
        skip_plain_text(cursor, &literal);
        char c = *cursor->at;
        if (closes(cursor->at, &literal)) {
            cursor->at += literal.quote_length;
            return NULL;
        }
        if (!c || c == '\n')
            return UNTERMINATED;
        if (c == '\\') {
            skip_escape(cursor, prefix);
            continue;
        }
        cursor->at++;
        if (c == '{' && *cursor->at == '{') {
            cursor->at++;
        } else if (c == '{') {
            const char *problem = scan_field(cursor, literal);
            if (problem)
                return problem;
        }
    }
}

const char *py_scan_string(PyCursor *cursor, unsigned prefix, PyCursorVec *fields) {
    PyCursor start = *cursor;
    const char *problem = scan_literal(cursor, prefix, 0, fields);
    if (problem)
        *cursor = start;
    return problem;
}

const char *py_skip_string(PyCursor *cursor, const char *start) {
    return py_scan_string(cursor, prefix_before(cursor->at, start), NULL);
}

PyIndent py_scan_any_indentation(PyCursor *cursor) {
    const char *at = cursor->at;
    /* a continuation backslash fixes the column, unless it is 0 */
    size_t column = 0, continued = 0, from_tabs = 0;
    for (;; at++) {
        const char *spaces = at;
        at = py_after_spaces(at);
        column += (size_t)(at - spaces);
        if (*at == '#')
            at = strchrnul(at, '\n');
        if (*at == '\n') {
            cursor->line++;
            column = continued = from_tabs = 0;
        } else if (*at == '\t') {
            from_tabs += TAB_WIDTH - 1 - column % TAB_WIDTH;
            column += TAB_WIDTH - column % TAB_WIDTH;
        } else if (*at == '\f') {
            column = from_tabs = 0;
        } else if (*at == '\\' && at[1] == '\n') {
            continued = continued ? continued : column;
            cursor->line++;
            at++;
        } else {
            cursor->at = at;
            size_t characters = continued ? continued : column - from_tabs;
            column = continued ? continued : column;
            return (PyIndent){*at ? (int)(column & INT_MAX) : PY_NO_MORE_LINES,
                              (int)(characters & INT_MAX)};
        }
    }
}
