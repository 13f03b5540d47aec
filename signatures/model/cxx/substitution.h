/* Finds and applies replacements of one type or namespace by another in demangled text. */
#pragma once

#include "support/str.h"

/* Qualified names without template arguments. */
typedef struct Substitution {
    Str before, after;
} Substitution;

typedef VEC(Substitution) SubstitutionVec;

/* If the texts differ only in names, appends the substitutions that could explain it. For
 * "a::v1::T" and "a::v2::T", these are that pair and "a::v1" -> "a::v2". */
void substitutions_between(const char *before, const char *after, SubstitutionVec *found);

/* Whether the text mentions `substitution.before`, or a name nested in it. */
bool substitution_applies(Substitution substitution, const char *text);

Str substitution_apply(Substitution substitution, Str text);
