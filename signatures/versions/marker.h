/* PEP 508's environment markers, evaluated for CPython on Linux. */
#pragma once

#include "support/str.h"

typedef struct MarkerContext {
    Str python;  /* "3.11" or "3.11.2"; NULL if unknown */
    Str machine; /* as uname spells it; NULL if unknown */
    Str extra;   /* the one that was asked for; NULL for none */
    Str groups;  /* a lock file's chosen dependency groups, separated by spaces; may be NULL */
} MarkerContext;

/* In this order, "and" takes the lesser of two and "or" the greater. */
typedef enum MarkerResult { MARKER_FAILS, MARKER_UNKNOWN, MARKER_HOLDS } MarkerResult;

/* A NULL or empty marker holds, and a malformed one is unknown. */
MarkerResult marker_evaluate(const char *marker, const MarkerContext *context);
