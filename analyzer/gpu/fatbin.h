/* CUDA's fat binaries: sequences of containers, each with the code of one compiled file for several
 * targets. Errors do not name the file. */
#pragma once

#include "signatures/model/gpu_target.h"
#include "support/error.h"

#include <stdint.h>

/* Part of an open file. It is read with pread: through a mapping, each header would fault in its
 * neighbouring pages, and fat binaries hold hundreds of megabytes. */
typedef struct FileRange {
    int descriptor;
    uint64_t start, end;
} FileRange;

/* The code for one target: a cubin or PTX, perhaps compressed. */
typedef struct FatbinEntry {
    GpuTarget target;
    FileRange stored;
    uint64_t size; /* when unpacked */
    uint64_t flags;
} FatbinEntry;

typedef VEC(FatbinEntry) FatbinEntries;

/* Moves `rest` past its next container, whose PTX and machine code replace `entries`. There are
 * none in padding, or in a container of other code such as LTO IR. */
MUST_CHECK Error *fatbin_next_container(FileRange *rest, FatbinEntries *entries);

/* Replaces `code` with the entry's unpacked bytes. */
MUST_CHECK Error *fatbin_unpack(const FatbinEntry *entry, Text *code);
