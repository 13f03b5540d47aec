/* What a worker's parses took from outside their batch: the paths that libclang asked about, and
 * the macros that were defined. parse_cache.c keeps it with the result. */
#pragma once

#include "analyzer/headers/libclang.h"
#include "support/map.h"

typedef struct Lookup {
    Str path;
    bool is_opened;    /* as opposed to only looked for */
    uint64_t revision; /* see file_revision; from when it was first asked about */
} Lookup;

/* A set of names that may also claim others. */
typedef struct MacroFilter {
    unsigned char bits[8192];
} MacroFilter;

typedef struct ParseTrace {
    VEC(Lookup) lookups;
    Map positions; /* a path -> 1 + its index in `lookups` */
    bool saw_stat; /* if not, this libclang looks for folders in a way that is not traced */
    MacroFilter macros;
} ParseTrace;

void parse_trace_add_path(ParseTrace *trace, const char *path, bool is_opened);

/* Adds the unit's macros and files, including those that were given to it in memory. */
void parse_trace_add_unit(ParseTrace *trace, CXTranslationUnit unit);

/* For a result that depends even on the probes of macros that were not defined. */
void parse_trace_add_all_macros(ParseTrace *trace);

bool macro_filter_has(const MacroFilter *filter, Str name);

/* A number that changes when the path appears, goes or is written to. */
uint64_t file_revision(const char *path);
