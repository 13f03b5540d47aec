/* A mapped ELF file of any class and byte order. Only the pages that are read get loaded. */
#pragma once

#include "support/error.h"
#include "support/little_endian.h"

#include <gelf.h>

typedef struct ElfFile {
    Elf *elf;
    GElf_Ehdr header;
    const unsigned char *bytes;
    size_t size;
    VEC(GElf_Phdr) segments;
} ElfFile;

/* Also checks that the file is not truncated. Errors here do not name the file. */
MUST_CHECK Error *elf_file_open(const char *path, ElfFile *file);

/* Skips the segments, for a detached debug file, whose program headers may describe another
 * file. */
MUST_CHECK Error *elf_file_open_sections(const char *path, ElfFile *file);

/* Takes over a handle for an archive's member or an image in memory, and skips the segments. */
MUST_CHECK Error *elf_file_adopt(Elf *elf, ElfFile *file);

/* Also accepts a zeroed ElfFile, or one that failed to open. */
void elf_file_close(ElfFile *file);

/* A name such as "x86_64" or "ppc64le". */
Str elf_file_architecture(const ElfFile *file);

static inline unsigned elf_file_pointer_size(const ElfFile *file) {
    return file->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
}

static inline bool elf_file_is_big_endian(const ElfFile *file) {
    return file->header.e_ident[EI_DATA] == ELFDATA2MSB;
}

/* The section with this name, or NULL. Ignores empty and SHT_NOBITS sections. */
Elf_Scn *elf_file_section(const ElfFile *file, const char *name);

/* The symbols of a file that is not linked yet, or of a cubin. A file may have none. */
typedef struct SymbolTable {
    Elf_Data *data;
    size_t names; /* the index of its string table */
} SymbolTable;

MUST_CHECK Error *elf_file_symbol_table(const ElfFile *file, SymbolTable *table);

/* The first segment of this type, such as PT_TLS, or NULL. */
const GElf_Phdr *elf_file_segment_of_type(const ElfFile *file, unsigned type);

/* The loaded segment whose bytes in the file include `address`, or NULL. */
const GElf_Phdr *elf_file_segment_at(const ElfFile *file, uint64_t address);

/* The `size` bytes that are loaded at `address`; NULL unless the file holds them all. */
const unsigned char *elf_file_bytes_at(const ElfFile *file, uint64_t address, uint64_t size);

/* An unsigned number of `size` bytes, in the file's byte order. */
uint64_t elf_file_number(const ElfFile *file, const unsigned char *bytes, size_t size);
