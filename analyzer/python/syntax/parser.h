/* Parses Python 3.8 to 3.14, source and stubs, and Cython. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "support/arena.h"
#include "support/error.h"
#include "support/text.h"

typedef enum PyDepth { PY_SKIP_BODIES, PY_PARSE_BODIES } PyDepth;

typedef struct PyModule {
    PyNode *statements; /* after a syntax error, the statements before it */
    Str error;          /* "line 12: expected ':'"; NULL if there is none */
} PyModule;

/* Reads a file as UTF-8 with \n line ends, honouring a byte-order mark or a coding line. */
MUST_CHECK Error *py_read_source(const char *path, Text *source);

/* The same for the bytes of a file that has been read. `path` is for errors. */
MUST_CHECK Error *py_decode_source(const char *path, Text *source);

/* `source` is NUL-terminated, and must outlive any PY_SKIPPED node. */
PyModule py_parse(const char *source, PyDepth depth, Arena *arena);

/* The same for a .pyx, .pxd or .pxi file, with bodies skipped. */
PyModule py_parse_cython(const char *source, Arena *arena);

/* The statements of a function, parsed now if they were skipped; NULL if they have an error. The
 * result is remembered, so the arena must last as long as the function's tree. */
const PyNode *py_function_body(const PyNode *function, Arena *arena);

/* Drops what py_function_body parsed, so that its arena may end before the tree's. */
void py_forget_body(const PyNode *function);

/* A text search that avoids parsing bodies needlessly. Always true if a def was not skipped. */
bool py_mentions(const PyNode *function, const char *text);
/* The same for the three texts joined. */
bool py_mentions_name(const PyNode *function, const char *before, Str name, const char *after);

/* For annotations written as strings; NULL unless the text is one expression. */
const PyNode *py_parse_expression(const char *source, Arena *arena);
