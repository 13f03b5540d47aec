/* Reads what links an ELF file to its debug files: build id, .gnu_debuglink, .gnu_debugaltlink and
 * .debug_sup. Ids are hexadecimal strings. */
#pragma once

#include "analyzer/elf/elf_file.h"

/* `name` is NULL if there is no link. */
typedef struct DebugLink {
    Str name;
    Str id;            /* of a dwz file */
    uint32_t checksum; /* of a detached debug file */
} DebugLink;

/* The build id, or the .debug_sup checksum of a DWARF 5 supplementary file; NULL if neither
 * exists. */
Str debug_links_id(const ElfFile *file);

DebugLink debug_links_detached(const ElfFile *file);
DebugLink debug_links_supplement(const ElfFile *file);

/* The CRC-32 of the whole file. */
uint32_t debug_links_checksum(const ElfFile *file);
