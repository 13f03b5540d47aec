/* Splits a CMake file into commands and their arguments. */
#pragma once

#include "support/str.h"

#include <stdint.h>

typedef struct CMakeArgument {
    Str text; /* without its quotes; variables are not expanded */
    uint32_t line;
} CMakeArgument;

typedef VEC(CMakeArgument) CMakeArguments;

typedef struct CMakeCursor {
    const char *at; /* in text with \n line ends */
    uint32_t line;
} CMakeCursor;

/* Returns the next command's name in lower case and replaces `arguments`; NULL at the end. */
Str cmake_next_command(CMakeCursor *cursor, CMakeArguments *arguments);
