/* One translation unit over a batch of headers. It lives in a worker, which never frees it. */
#pragma once

#include "analyzer/headers/header_set.h"
#include "analyzer/headers/libclang.h"

/* Where the compiler sees the files that exist only in memory. */
#define VIRTUAL_ROOT "/sigtrail-virtual"

typedef struct Batch {
    const HeaderSet *set;
    const StrVec *arguments; /* for the compiler, beside the language */
    Str standard;            /* NULL: the default */
    Language language;
    HeaderVec headers; /* included in this order */
    bool may_repair;   /* it is cheap enough to parse again */
} Batch;

typedef struct CompileError {
    const Header *header; /* NULL outside the package */
    unsigned line;        /* 0: at its end */
    Str message;
    const char *text; /* the source from where the error is, if it can be had */
} CompileError;

typedef struct Unit {
    const Batch *batch;
    CXTranslationUnit parsed;
    Map files;    /* CXFile -> Header, or NULL */
    Map contents; /* CXFile -> Text */
    Map fences;   /* an offset in the main file -> the Header that ends there */
    VEC(CompileError) errors;
    Map error_counts;   /* by Header */
    Map missing_types;  /* names that only a placeholder of ours declares */
    HeaderVec included; /* every header of the package that the compiler read */
    bool has_strayed;   /* it also read what it must not */
} Unit;

/* Where a cursor or error is, after macro expansion. */
typedef struct Place {
    CXFile file;
    const Header *header; /* NULL outside the package */
    unsigned line, offset;
} Place;

/*
 * After the headers, the unit declares variables that make the compiler tell about each macro
 * that is still defined: PROBE_TEXT "NAME" is its expansion, PROBE_VALUE "NAME" its value.
 */
#define PROBE_DEFINED "__sigtrail_defined_"
#define PROBE_TEXT "__sigtrail_text_"
#define PROBE_VALUE "__sigtrail_value_"

/* Parses the batch; again if naming the types of missing headers gives a better result. */
MUST_CHECK Error *unit_parse(Unit *unit, const Batch *batch);

Place unit_place(Unit *unit, CXSourceLocation location);

/* The source text from a place on; "" if it cannot be had. */
const char *unit_text_at(Unit *unit, Place place);

/* Whether the compiler had to guess at a declaration. */
bool unit_has_error_in(Unit *unit, CXCursor declaration);
bool unit_has_error_between(const Unit *unit, Place start, unsigned last_line);
