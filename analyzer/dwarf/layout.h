/* Sizes, alignments and offsets. DWARF states an alignment only where the source asked for one. */
#pragma once

#include "analyzer/dwarf/definitions.h"
#include "analyzer/dwarf/outline.h"

typedef struct Layouts {
    DebugInfo *info;
    const ElfFile *file;
    Definitions *definitions;
    Outlines outlines;
    Map record_alignments;
} Layouts;

/* In bytes; 0 if it is unknown. */
uint64_t layout_size(const Layouts *layouts, DieRef type);

/* The alignment of a struct or union; 0 if a member's type is not defined anywhere. Packing is
 * detected only where it moved a member or shrank the size. */
uint32_t layout_alignment(Layouts *layouts, const Die *record);

/* In bits from the start of the member's own record. */
uint64_t layout_bit_offset(const Layouts *layouts, const Die *member);

/* The length of one array dimension; 0 if it is flexible or variable. */
uint64_t layout_length(const Die *subrange);

/* The entry behind any typedefs and qualifiers. */
Die layout_underlying(DebugInfo *info, DieRef type);

void layouts_free(Layouts *layouts);
