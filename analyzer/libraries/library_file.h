/* What the readers of shared libraries, static libraries and GPU modules have in common. */
#pragma once

#include "analyzer/elf/dynamic.h"
#include "analyzer/gpu/gpu_code.h"
#include "packages/inventory.h"

typedef struct LibraryFile {
    Str file; /* relative to its input */
    Str name;
} LibraryFile;

typedef VEC(LibraryFile *) LibraryFileRefs;

/* Renames the libraries that share a name, in a way that is stable across releases. */
void library_names_make_unique(const LibraryFileRefs *libraries);

/* Adds a library's symbols and imports. They get its flag ARCHIVE. */
void library_add_symbols(const Entity *library, const Dynamic *dynamic, Snapshot *snapshot);

/* Adds its GPU targets and kernels, and a gap for what of them is unread. */
void library_add_gpu_code(const Entity *library, const InputFile *input, const GpuCode *code,
                          Snapshot *snapshot);

/* Marks the library UNREADABLE, and adds a gap. */
void library_add_failure(Entity *library, const InputFile *input, const Error *failure,
                         Snapshot *snapshot);
