/* Where each struct, class, union and enum is defined, since a unit may only declare it. */
#pragma once

#include "analyzer/dwarf/declaration.h"

/* One unit's entry for a record, which may hold nested types. */
typedef struct Occurrence {
    DieRef die;
    size_t previous; /* of the same name, counting from 1 */
} Occurrence;

/* Names are qualified, as the compiler wrote them. Starts zeroed, but for `info`. */
typedef struct Definitions {
    DebugInfo *info;
    Scopes scopes;
    Map first;      /* name -> its first definition */
    Map unsearched; /* name -> its last occurrence, until its nested types are needed */
    VEC(Occurrence) occurrences;
} Definitions;

enum { TAG_ASPECTS = ASPECT_NAME | ASPECT_ORIGIN | ASPECT_DECLARATION };

/* Notes a tag's entry, which stands in `scope`. Its TAG_ASPECTS are enough. */
void definitions_note(Definitions *definitions, const Die *tag, Str scope);

/* The definition of an entry that only declares a tag, if there is one; else the entry. */
Die definitions_find(Definitions *definitions, Die die);

void definitions_free(Definitions *definitions);
