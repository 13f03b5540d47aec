/* One type or namespace in the place of another, in demangled text. */
#pragma once

#include "support/str.h"

/* Qualified names without template arguments. */
typedef struct Substitution {
    Str before, after;
} Substitution;

typedef VEC(Substitution) SubstitutionVec;

/*
 * If the texts differ in names alone, appends what may explain that: for "a::v1::T" against
 * "a::v2::T", both that and "a::v1" against "a::v2".
 */
void substitutions_between(const char *before, const char *after, SubstitutionVec *found);

/* Whether the text names what was replaced, or something inside it. */
bool substitution_applies(Substitution substitution, const char *text);

Str substitution_apply(Substitution substitution, Str text);
