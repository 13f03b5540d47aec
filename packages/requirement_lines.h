/* Splits a requirements file into lines as pip does. */
#pragma once

#include "support/str.h"

#include <stdint.h>

typedef struct RequirementLine {
    Str text; /* an option, or a requirement without its options such as --hash */
    uint32_t line;
} RequirementLine;

typedef VEC(RequirementLine) RequirementLines;

/* Joins continued lines, and leaves out comments and blank lines. */
void requirement_lines(const char *content, RequirementLines *lines);
