/* Finds where strings and lines end without making tokens. For the lexer and the body skipper. */
#pragma once

#include "analyzer/python/syntax/runs.h"
#include "support/str.h"

#include <limits.h>
#include <stdint.h>

typedef struct PyCursor {
    const char *at;
    uint32_t line;
} PyCursor;

typedef VEC(PyCursor) PyCursorVec;

enum { PY_PREFIX_RAW = 1, PY_PREFIX_BYTES = 2, PY_PREFIX_FORMAT = 4, PY_PREFIX_UNICODE = 8 };

/* The PY_PREFIX_* bits for the letters before a quote; 0 if they are not a string prefix. */
unsigned py_string_prefix(const char *letters, size_t length);

/* 1 or 3, for an opening quote. */
static inline size_t py_quote_length(const char *quote) {
    return quote[1] == quote[0] && quote[2] == quote[0] ? 3 : 1;
}

/* Moves from an opening quote past the closing quote and returns NULL. On error, returns the
 * message and does not move. `fields`, unless NULL, gets the start of each f-string expression. */
const char *py_scan_string(PyCursor *cursor, unsigned prefix, PyCursorVec *fields);

/* As py_scan_string, but finds the prefix by looking back, no further than `start`. */
const char *py_skip_string(PyCursor *cursor, const char *start);

enum { PY_NO_MORE_LINES = -1 };

typedef struct PyIndent {
    int column;     /* or PY_NO_MORE_LINES */
    int characters; /* the column if a tab were as wide as a space */
} PyIndent;

/* Indentation must mean the same whether a tab is 8 columns wide or 1. */
#define PY_TAB_ERROR "inconsistent use of tabs and spaces in indentation"

/* For py_scan_indentation: any mix of blank lines, comments, tabs, form feeds and continuations. */
PyIndent py_scan_any_indentation(PyCursor *cursor);

/* Moves from the start of a line to the next code. */
static inline PyIndent py_scan_indentation(PyCursor *cursor) {
    const char *line = cursor->at;
    while (*line == '\n')
        line++;
    const char *code = py_after_spaces(line);
    if ((unsigned char)*code < ' ' || *code == '#' || *code == '\\')
        return py_scan_any_indentation(cursor);
    cursor->line += (uint32_t)(line - cursor->at);
    cursor->at = code;
    int column = (int)((code - line) & INT_MAX);
    return (PyIndent){column, column};
}
