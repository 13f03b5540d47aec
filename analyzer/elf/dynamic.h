/* Reads an ELF file's dynamic section, symbols and versions. Like the loader, needs no sections. */
#pragma once

#include "analyzer/elf/elf_file.h"
#include "signatures/model/entity.h"

typedef struct DynamicSymbol {
    Str name;
    Str node;           /* its version, if it has one */
    Str provider;       /* for an import, the soname that must define `node` */
    Str qualified_name; /* of a C++ export; see libraries/cxx_symbols.h */
    EntityKind kind;
    bool imported;
    bool is_untyped; /* STT_NOTYPE, so `kind` is a guess */
    bool is_copy;    /* the target of a copy relocation in a program */
    Flags flags;
    uint64_t address, size;
} DynamicSymbol;

typedef struct Dynamic {
    bool is_program; /* set by the caller: only then are the relocations searched for copies */
    Str soname;
    MemberVec members;          /* needed libraries, run paths, version nodes and requirements */
    VEC(DynamicSymbol) symbols; /* without those that linkers add to every library */
    bool has_static_tls;        /* its own thread-local data lies at a fixed offset */
    bool has_packed_relocations, refuses_dlopen;
    bool passes_run_path_on; /* it is DT_RPATH, not DT_RUNPATH */
} Dynamic;

/* Errors do not name the file. Free `dynamic` even on failure. */
MUST_CHECK Error *dynamic_read(const ElfFile *file, Dynamic *dynamic);

void dynamic_free(Dynamic *dynamic);

/* Whether linkers add the symbol to every library. */
bool is_linker_artefact(const char *name);

Flags elf_symbol_flags(const GElf_Sym *symbol);
