/* Which of one package's names a name in the consumer's source may mean. */
#pragma once

#include "workflows/compat/c_regions.h"

typedef struct CCandidate {
    Str name;   /* qualified from the global namespace */
    Str opened; /* the namespace that a header must open at global scope for this; or NULL */
} CCandidate;

typedef struct CCandidates {
    const CCandidate *items; /* the innermost scope's first */
    size_t count;
} CCandidates;

typedef struct CNames {
    CUnits units;
    StrVec opened;  /* by the headers that the consumer includes, in any release */
    Map scopes;     /* a file -> what it and its headers bring into scope */
    Map existing;   /* a name -> whether it is the package's */
    Map candidates; /* a file, namespace and name -> CCandidates */
    Arena arena;
} CNames;

CNames c_names_of(const CSources *sources, const History *history);
void c_names_free(CNames *names);

/* The meanings that any release has for a use that is no member. None if it is the consumer's. */
CCandidates c_candidates(CNames *names, const CFile *file, const CUse *use);

/* Such as `min`, `size_t` or a compiler's `__builtin`, which may well come from elsewhere. */
bool c_is_common_word(const char *name);
