/* Follows the types of the consumer's expressions with one release, and asks about each use. */
#pragma once

#include "signatures/resolve/c_lookup.h"
#include "workflows/compat/c_names.h"

/* One package, at one release. */
typedef struct CProvider {
    CNames *names;
    const ReleaseView *release;
} CProvider;

typedef struct CAnswer {
    CReference reference; /* what the resolver was asked */
    CLookup found;
    const ReleaseView *release;
} CAnswer;

/* Set the providers in a zeroed one. */
typedef struct CTrace {
    CProvider own;
    struct {
        const CProvider *items;
        size_t count;
    } others;    /* a value of the package's type may come from one of these, or go to it */
    Map answers; /* a use -> its CAnswer, or NULL */
    Map types;   /* an expression -> its type */
    int depth;
    Arena arena;
} CTrace;

/* NULL if no provider has the name, or if the type of a member's object is not evident. */
const CAnswer *c_trace_use(CTrace *trace, const CFile *file, const CUse *use);
void c_trace_free(CTrace *trace);
