/* The types that a compiler provides. */
#pragma once

#include "support/str.h"

typedef enum Arithmetic {
    ARITHMETIC_NONE,
    ARITHMETIC_BOOL,
    ARITHMETIC_SIGNED,
    ARITHMETIC_UNSIGNED,
    ARITHMETIC_FLOAT,
} Arithmetic;

typedef struct Builtin {
    const char *name;
    Arithmetic arithmetic;
    unsigned size; /* 0: as wide as a pointer */
} Builtin;

/* One spelling for each type, whatever the compiler or language called it. */
Str builtin_canonical_name(const char *spelling);

/* Looks up a canonical name; NULL if it is not a known built-in type. */
const Builtin *builtin_find(const char *name);
