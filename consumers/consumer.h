/* The files of a program that uses the stored packages. */
#pragma once

#include "packages/inventory.h"

typedef enum ConsumerFileKind {
    CONSUMER_PYTHON,
    CONSUMER_NOTEBOOK,
    CONSUMER_CYTHON,
    CONSUMER_C,
    CONSUMER_BINARY,
    CONSUMER_REQUIREMENTS,
    CONSUMER_SCRIPT, /* of a build, other than in Python */
} ConsumerFileKind;

typedef struct ConsumerFile {
    ConsumerFileKind kind; /* CONSUMER_C: C, C++ and CUDA, sources and headers */
    Str path;              /* on disk */
    Str name;              /* for reports */
    bool is_program;       /* a binary that starts a process, rather than being loaded into one */
    bool is_optional;      /* among the tests, examples or scripts of the folder that was given */
} ConsumerFile;

typedef struct Consumer {
    VEC(ConsumerFile) files; /* each path's files sorted by name */
    StrList excluded;        /* patterns for the paths to leave out of folders */
    Inventory archives;      /* holds what was unpacked */
} Consumer;

/* Adds a file, a folder, or anything else that is an input, such as a wheel. */
MUST_CHECK Error *consumer_add(Consumer *consumer, const char *path);
/* Adds the files of an installed package, without its tests. `names` lead from `root`. */
void consumer_add_installed(Consumer *consumer, Str root, StrList names);
void consumer_free(Consumer *consumer);

bool named_like_cmake(const char *path);
