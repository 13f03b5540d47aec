/* Python's rules for calls, which operators follow too. */
#pragma once

#include "signatures/diff/comparison.h"

/* Two definitions, and the name that their changes go by. */
typedef struct Subject {
    const Entity *old, *new;
    Str name;
    bool is_public;
} Subject;

/* What calls accept, and the function or dataclass that says so; NULL for object's constructor. */
typedef struct Statement {
    const Entity *author;
    MemberVec parameters;
} Statement;

static inline void statement_free(Statement *statement) {
    VEC_FREE(&statement->parameters);
}

/* Records a change to the subject. Its texts are left to the caller. */
Change *subject_record(Comparison *comparison, ChangeKind kind, Subject subject);

/* Compares two lists, and may rewrite the new one. */
void compare_parameter_lists(Comparison *comparison, Subject subject, Statement *before,
                             Statement *after);
