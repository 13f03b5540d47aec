/* What the loader sees of an ELF file. It is read as the loader does, so needs no sections. */
#pragma once

#include "analyzer/elf/elf_file.h"
#include "signatures/entity.h"

typedef struct DynamicSymbol {
    Str name;
    Str node;           /* its version, if it has one */
    Str provider;       /* the soname that an import's node is asked of */
    Str qualified_name; /* of a C++ export; see libraries/cxx_symbols.h */
    EntityKind kind;
    bool imported;
    Flags flags;
    uint64_t address, size;
} DynamicSymbol;

typedef struct Dynamic {
    Str soname;
    MemberVec members;          /* needed libraries, run paths, version nodes and requirements */
    VEC(DynamicSymbol) symbols; /* without those that linkers add to every library */
} Dynamic;

/* An error gives the cause alone. Free `dynamic` either way. */
MUST_CHECK Error *dynamic_read(const ElfFile *file, Dynamic *dynamic);

void dynamic_free(Dynamic *dynamic);
