/* The values of string and number tokens. */
#pragma once

#include "support/text.h"

typedef struct PyStringValue {
    Text text;
    bool double_backslashes; /* input: write each literal backslash twice */
    bool kept_escape;        /* output: an escape was left undecoded; see PY_ESCAPED */
} PyStringValue;

/* Appends the value of a string token, given from quote to quote. False for a malformed escape. */
bool py_decode_string(const char *token, size_t length, unsigned prefix, PyStringValue *value);

/* A number as Python would print it, so that 0x10 is 16 and 1e3 is 1000.0. NULL if malformed. */
Str py_canonical_number(const char *token, size_t length);
