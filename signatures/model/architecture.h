/* The implementation-defined C types of each processor's usual Linux ABI. */
#pragma once

#include "support/str.h"

typedef struct Architecture {
    const char *name;     /* as in a library's `architecture` */
    const char *synonyms; /* distributions' names for it, separated by spaces */
    const char *triple;
    unsigned word_size; /* of a pointer and of long */
    bool big_endian, char_is_signed;
    const char *long_double_format;
    unsigned long_double_size;
} Architecture;

/* The architecture named in text such as "arm64" or "cuda12-aarch64"; NULL for NULL or no match. */
const Architecture *architecture_named(const char *text);
