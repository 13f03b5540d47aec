/* Compares parameter lists by Python's binding rules, which PyTorch operators follow too. */
#pragma once

#include "signatures/diff/folding.h"

/* Two versions of a definition, and the name to report their changes under. */
typedef struct Subject {
    const Entity *old, *new;
    Str name;
    bool is_public;
} Subject;

/* The parameters that calls bind to. `declarer` is the function or dataclass that declares them, or
 * NULL for object's constructor. */
typedef struct Signature {
    const Entity *declarer;
    MemberVec parameters;
} Signature;

static inline void signature_free(Signature *signature) {
    VEC_FREE(&signature->parameters);
}

/* Records a change to the subject. The caller sets `before` and `after`. */
Change *subject_record(Comparison *comparison, ChangeKind kind, Subject subject);

/* Records the differences between two parameter lists. May modify `after`. */
void compare_parameter_lists(Comparison *comparison, Subject subject, Signature *before,
                             Signature *after);
