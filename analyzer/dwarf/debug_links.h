/* What ties an ELF file to another that holds its debug info. Ids are in hexadecimal. */
#pragma once

#include "analyzer/elf/elf_file.h"

/* `name` is NULL if there is no link. */
typedef struct DebugLink {
    Str name;
    Str id;            /* of a dwz file */
    uint32_t checksum; /* of a detached debug file */
} DebugLink;

/* The build id, or what stands for it in a supplementary file of DWARF 5; NULL if it has none. */
Str debug_links_id(const ElfFile *file);

DebugLink debug_links_detached(const ElfFile *file);
DebugLink debug_links_supplement(const ElfFile *file);

/* The CRC-32 of the whole file. */
uint32_t debug_links_checksum(const ElfFile *file);
