/* A mapped ELF file of any class and byte order. Only the pages that are read get loaded. */
#pragma once

#include "support/error.h"

#include <gelf.h>

typedef struct ElfFile {
    Elf *elf;
    GElf_Ehdr header;
    const unsigned char *bytes;
    size_t size;
    VEC(GElf_Phdr) segments;
} ElfFile;

/* Checks that the file is whole. Errors here give the cause alone: the caller names the file. */
MUST_CHECK Error *elf_file_open(const char *path, ElfFile *file);

/* Checks less, for a detached debug file, whose segments may be those of another file. */
MUST_CHECK Error *elf_file_open_sections(const char *path, ElfFile *file);

/* Also takes a zeroed file, or one that failed to open. */
void elf_file_close(ElfFile *file);

/* As "x86_64" or "ppc64le". */
Str elf_file_architecture(const ElfFile *file);

static inline unsigned elf_file_pointer_size(const ElfFile *file) {
    return file->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
}

static inline bool elf_file_is_big_endian(const ElfFile *file) {
    return file->header.e_ident[EI_DATA] == ELFDATA2MSB;
}

/* The section with this name, or NULL. One that takes no room in the file does not count. */
Elf_Scn *elf_file_section(const ElfFile *file, const char *name);

/* The loaded segment whose bytes in the file include `address`, or NULL. */
const GElf_Phdr *elf_file_segment_at(const ElfFile *file, uint64_t address);

/* The `size` bytes that are loaded at `address`; NULL unless the file holds them all. */
const unsigned char *elf_file_bytes_at(const ElfFile *file, uint64_t address, uint64_t size);

/* An unsigned number of `size` bytes, in the file's byte order. */
uint64_t elf_file_number(const ElfFile *file, const unsigned char *bytes, size_t size);
