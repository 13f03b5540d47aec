/* The files under data/, built into the program by cmake/embed.cmake. */
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *name; /* below data/ */
    const char *content;
    size_t length;
} EmbeddedFile;

/* Sorted by name; ends with a NULL name. */
extern const EmbeddedFile embedded_files[];
