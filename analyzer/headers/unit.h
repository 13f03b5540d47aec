/* One translation unit over a batch of headers. It lives in a worker, which never frees it. */
#pragma once

#include "analyzer/headers/configuration.h"
#include "analyzer/headers/parse_trace.h"

/* The folder in which the compiler sees in-memory files. */
#define VIRTUAL_ROOT "/sigtrail-virtual"

typedef struct ParseCache ParseCache;

typedef struct Batch {
    const HeaderSet *set;
    const StrVec *arguments; /* the compiler options that all configurations share */
    Configuration configuration;
    Map ignored;        /* headers whose declarations are not wanted */
    Map read_elsewhere; /* headers of which only the conditional code is wanted */
    HeaderVec headers;  /* included in this order */
    bool may_repair;    /* the batch is cheap enough to parse again with repairs */
    ParseCache *cache;  /* NULL if the result is not cached */
    ParseTrace *trace;  /* likewise; the worker fills it */
} Batch;

typedef struct CompileError {
    const Header *header; /* NULL outside the package */
    unsigned line;        /* 0: at the end of the header */
    Str message;
    const char *text; /* the source from the error onwards; "" if unavailable */
} CompileError;

typedef struct UndeclaredName {
    const Header *header;
    Str name;
} UndeclaredName;

typedef struct Unit {
    const Batch *batch;
    CXTranslationUnit parsed;
    Map files;    /* CXFile -> Header, or NULL */
    Map contents; /* CXFile -> Text */
    Map fences;   /* an offset in the main file -> the Header that ends there */
    VEC(CompileError) errors;
    Map error_counts;               /* Header -> its number of errors */
    Map missing_types;              /* type names declared only by a placeholder from repairs.c */
    VEC(UndeclaredName) undeclared; /* the uses of all names that repairs.c supplied */
    HeaderVec included;             /* every header of the package that the compiler read */
    bool read_outside_allowlist;    /* the compiler read a file outside the allowlist */
} Unit;

/* Where a cursor or error is, after macro expansion. */
typedef struct Place {
    CXFile file;
    const Header *header; /* NULL outside the package */
    unsigned line, offset;
} Place;

/* After the headers, the unit declares probe variables for each macro that is still defined. The
 * prefix plus the macro's name gives its expansion (PROBE_TEXT) and its value (PROBE_VALUE). An
 * unsafe macro gets only PROBE_DEFINED. */
#define PROBE_DEFINED "__sigtrail_defined_"
#define PROBE_TEXT "__sigtrail_text_"
#define PROBE_VALUE "__sigtrail_value_"

bool batch_probes_macro(const Batch *batch, Str macro);

/* Parses the batch. If `may_repair`, parses again after declaring unknown types (repairs.h). */
MUST_CHECK Error *unit_parse(Unit *unit, const Batch *batch);

Place unit_place(Unit *unit, CXSourceLocation location);

/* The source text from `place` onwards; "" if it is unavailable. */
const char *unit_text_at(Unit *unit, Place place);

/* Whether the declaration is invalid or has a compile error on its lines. */
bool unit_has_error_in(Unit *unit, CXCursor declaration);
bool unit_has_error_between(const Unit *unit, Place start, unsigned last_line);
