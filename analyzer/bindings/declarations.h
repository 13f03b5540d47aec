/* Finds the declaration of a C++ function in a release's source, to learn what it takes. */
#pragma once

#include "analyzer/bindings/declaration_scan.h"

typedef struct CxxFile CxxFile;

/* Set `inventory` and `sources`. Files are read on first need. */
typedef struct Declarations {
    const Inventory *inventory;
    const Sources *sources;
    VEC(CxxFile *) files;
    Map by_path, by_basename;
    DeclarationIndex index;
    size_t steps; /* work done, which is bounded */
    bool is_listed, tried_the_rest, has_read_all;
} Declarations;

void declarations_free(Declarations *declarations);

/* A function as an expression names it: "outer::scope::name". */
typedef struct CxxName {
    Str outer, scope, name; /* the first two may be NULL */
    uint32_t line;
    Shape overload;   /* the written parameters, if a cast chooses among overloads; else NULL */
    bool stays_local; /* look only in the source and what it includes */
} CxxName;

/* The parameters, starting with `this` for a method. NULL unless all declarations agree. */
Shape declarations_find(Declarations *declarations, const Source *source, CxxName name);
