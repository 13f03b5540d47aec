/* Where each struct, class, union and enum is defined, since a unit may only declare it. */
#pragma once

#include "analyzer/dwarf/declaration.h"

/* One unit's entry for a record, which may hold nested types. */
typedef struct Occurrence {
    DieRef die;
    size_t previous; /* 1-based index of the previous occurrence of this name; 0 if none */
} Occurrence;

/* Names are qualified, as the compiler wrote them. Start zeroed, with `info` set. */
typedef struct Definitions {
    DebugInfo *info;
    Scopes scopes;
    Map first;      /* name -> its first definition */
    Map unsearched; /* name -> its last occurrence; reset once searched for nested types */
    VEC(Occurrence) occurrences;
} Definitions;

enum { TAG_ATTRIBUTES = ATTRIBUTES_NAME | ATTRIBUTES_ORIGIN | ATTRIBUTES_DECLARATION };

/* Records a struct, class, union or enum entry found in `scope`. Only TAG_ATTRIBUTES need be read.
 */
void definitions_note(Definitions *definitions, const Die *tag, Str scope);

/* If `die` is only a declaration, returns its definition if any unit has one. Otherwise `die`. */
Die definitions_find(Definitions *definitions, Die die);

void definitions_free(Definitions *definitions);
