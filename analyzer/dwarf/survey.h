/* One pass over each unit's namespace-level entries, to find exports and type definitions. */
#pragma once

#include "analyzer/dwarf/definitions.h"
#include "analyzer/dwarf/spelling.h"
#include "analyzer/elf/dynamic.h"

/* How well an entry matches a symbol, from worst to best. */
typedef enum Match {
    MATCH_NONE,
    MATCH_DECLARATION, /* by name, but the entry defines nothing */
    MATCH_RESOLVER,    /* the entry is the resolver of an IFUNC symbol */
    MATCH_ELSEWHERE,   /* by name, at another address: a clone, or via a function descriptor */
    MATCH_ADDRESS,     /* by address only: an alias or a symbol version */
    MATCH_NAME,        /* a definition without an address: inlined, folded or thread-local */
    MATCH_EXACT,
} Match;

typedef struct Export {
    const DynamicSymbol *symbol;
    uint64_t address;
    bool several_versions;
    bool is_superseded;   /* another version of the name is the default, or is newer */
    struct Export *alias; /* the next export at this address */
    Match match;
    DieRef die;
} Export;

typedef struct Survey {
    DebugInfo *info;
    VEC(Export) exports; /* sorted by name, with the default version first */
    Map by_name, by_address;
    bool has_mangled, is_standard_library;
    Definitions definitions;
    Spelling spelling;
    Map typed_units; /* the roots of the units that describe types */
} Survey;

/* Fills a zeroed survey, which then points into `dynamic`. */
void survey_run(Survey *survey, DebugInfo *info, const ElfFile *file, const Dynamic *dynamic);

/* Whether the unit of `ref` has type information. With -g1, every function looks like void f(). */
bool survey_has_types(const Survey *survey, DieRef ref);

void survey_free(Survey *survey);
