/* The debug sections of one file as plain bytes, decompressed and with their pieces
 * concatenated. */
#pragma once

#include "analyzer/elf/elf_file.h"

/* The sections that are read, without the ".debug_" prefix and a split file's ".dwo" suffix. */
#define DEBUG_SECTIONS(X)                                                                          \
    X(SECTION_INFO, "info")                                                                        \
    X(SECTION_TYPES, "types")                                                                      \
    X(SECTION_ABBREV, "abbrev")                                                                    \
    X(SECTION_STR, "str")                                                                          \
    X(SECTION_STR_OFFSETS, "str_offsets")                                                          \
    X(SECTION_LINE, "line")                                                                        \
    X(SECTION_LINE_STR, "line_str")                                                                \
    X(SECTION_ADDR, "addr")                                                                        \
    X(SECTION_RANGES, "ranges")                                                                    \
    X(SECTION_RNGLISTS, "rnglists")                                                                \
    X(SECTION_CU_INDEX, "cu_index")                                                                \
    X(SECTION_TU_INDEX, "tu_index")

#define AS_SECTION_ID(id, name) id,
typedef enum SectionId { DEBUG_SECTIONS(AS_SECTION_ID) SECTION_COUNT } SectionId;

typedef struct Section {
    Str name; /* the uncompressed (.debug_*) name; NULL if the file lacks the section */
    unsigned char *bytes;
    size_t size;
    bool owned;
} Section;

typedef struct Sections {
    ElfFile elf;
    Section items[SECTION_COUNT];
} Sections;

/* Fills zeroed sections, from a .dwo or .dwp file if `split`. Free them even on failure. */
MUST_CHECK Error *sections_load(Sections *sections, const char *path, bool split);
void sections_free(Sections *sections);

/* Reads numbers from a section. Reads past the end return 0. */
typedef struct SectionReader {
    const Sections *sections;
    SectionId id;
    uint64_t offset;
} SectionReader;

uint64_t section_read(SectionReader *reader, size_t size);
uint64_t section_read_leb128(SectionReader *reader);
