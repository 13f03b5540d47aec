/* Lists the functions, bases and aliases that a C++ file declares, without a compiler. */
#pragma once

#include "analyzer/bindings/shape.h"

/* A function, or a link from a name to a base class or to what it is an alias of. */
typedef struct Declaration {
    const void *file;
    uint32_t line;
    Str outer,
        scope;   /* the two innermost scopes of a function, or of a link's target; may be NULL */
    Shape shape; /* without `this` */
    bool has_this, is_alias;
    const struct Declaration *namesake; /* the one found before it */
} Declaration;

typedef struct DeclarationIndex {
    Map functions; /* by declaration_key; one outside classes is also under its bare name */
    Map links;     /* by the name of the class or alias */
    Arena arena;
} DeclarationIndex;

void declaration_index_free(DeclarationIndex *index);

/* `scope` is the innermost class or namespace, or NULL. */
Str declaration_key(Str scope, Str name);

/* Marks each declaration with `file`. `namespaces` gets those that the source opens or uses. */
void declarations_scan(const Source *source, const void *file, DeclarationIndex *index,
                       Map *namespaces);
