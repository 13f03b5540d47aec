/* Thousands of methods may have the name that an error gives, such as "forward". Their signatures
 * alone tell which are worth trying with every release. */
#pragma once

#include "workflows/explain/candidates.h"

/* One signature of a callee, and the first release that has it. */
typedef struct Attempt {
    ReleaseView release;
    const Entity *callee;
    Fit fit;
} Attempt;

typedef VEC(Attempt) AttemptVec;

/* Sets how the failing call fits each of one callee's signatures. */
typedef void SignatureFit(const Failure *failure, AttemptVec *attempts);

/* If many definitions have this last name, adds the paths of all but the likeliest to `unlikely`.
 */
void shortlist_callees(CauseSearch *search, Str leaf, SignatureFit *fit, Map *unlikely);
