/* Evaluates #if conditions when not every macro is known. */
#pragma once

#include "consumers/c/sources.h"

/* In order of uncertainty. An operation takes that of its least certain operand. */
typedef enum Certainty {
    CERTAIN,
    UP_TO_BUILD,   /* it depends on macros that have nothing to do with the package */
    UP_TO_VERSION, /* it depends on the package's version, in a way that is not known */
} Certainty;

typedef struct CValue {
    Certainty certainty;
    int64_t number;
} CValue;

typedef struct CMeaning {
    Certainty certainty;
    const CMacro *macro; /* NULL if it is undefined */
} CMeaning;

typedef struct CEnvironment {
    CMeaning (*meaning)(void *context, Str name);
    CValue (*has_header)(void *context, Str name);
    void *context;
} CEnvironment;

CValue c_evaluate(CWordList condition, const CEnvironment *environment);
