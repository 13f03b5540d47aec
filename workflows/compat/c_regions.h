/* Which parts of a consumer's C source get compiled with each release. */
#pragma once

#include "consumers/c/sources.h"
#include "signatures/resolve/release_view.h"

/* Ordered: a region has the best reach that any translation unit gives it. */
typedef enum CReach { C_REACH_NEVER, C_REACH_DOUBTFUL, C_REACH_POSSIBLE } CReach;

/* The translation units that include a package's headers. */
typedef struct CUnits {
    const CSources *sources;
    const History *history;
    VEC(const CFile *) roots;
    Map files;     /* all that they reach */
    Map headers;   /* the package's that they name */
    StrVec titles; /* those headers and the package, which its macros are named after */
} CUnits;

/* Whether any release has it. */
bool history_has_header(const History *history, Str name);

/* The header that the file's compiler includes by itself, as nvcc does; or NULL. */
Str c_implicit_header(const CFile *file);

CUnits c_units_find(const CSources *sources, const History *history);
void c_units_free(CUnits *units);

/* Whether the word is part of any title, in any case. */
bool c_units_mention(const CUnits *units, Str word);

/* Returns the reach of each region, for the caller to free. */
CReach *c_units_reach(const CUnits *units, const ReleaseView *release);
