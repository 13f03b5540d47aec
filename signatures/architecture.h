/* What a processor's usual Linux ABI makes of the types that C leaves open. */
#pragma once

#include "support/str.h"

typedef struct Architecture {
    const char *name;     /* a library's `target` */
    const char *synonyms; /* as distributions spell it, between spaces */
    const char *triple;
    unsigned word_size; /* of a pointer and of long */
    bool big_endian, char_is_signed;
    const char *long_double_format;
    unsigned long_double_size;
} Architecture;

/* The one that a text such as "arm64" or "cuda12-aarch64" names; NULL for NULL or if none. */
const Architecture *architecture_named(const char *text);
