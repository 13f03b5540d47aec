#include "analyzer/dwarf/layout.h"

static uint64_t smaller(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

static uint64_t larger(uint64_t left, uint64_t right) {
    return left > right ? left : right;
}

/* The largest power of two that divides `number`; UINT64_MAX for zero. */
static uint64_t power_in(uint64_t number) {
    return number ? number & -number : UINT64_MAX;
}

static bool is_transparent(unsigned tag) {
    return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
           tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

Die layout_underlying(DebugInfo *info, DieRef type) {
    Die die = die_read(info, type);
    for (unsigned depth = 0; is_transparent(die.tag) && debug_info_may_descend(info, depth);
         depth++)
        die = die_read(info, die.type);
    return die;
}

uint64_t layout_length(const Die *subrange) {
    if (subrange->count.known)
        return subrange->count.negative ? 0 : subrange->count.bits;
    /* The last index of an empty array is -1, at the target's width. */
    bool has_last = subrange->upper_bound.known && subrange->upper_bound.bits != UINT32_MAX;
    return has_last ? subrange->upper_bound.bits + 1 : 0;
}

uint64_t layout_size(const Layouts *layouts, DieRef type) {
    Die die = layout_underlying(layouts->info, type);
    if (die.byte_size || !die.vector)
        return die.byte_size;
    uint64_t size = layout_underlying(layouts->info, die.type).byte_size;
    FOR_EACH_CHILD (child, layouts->info, die.ref) {
        Die subrange = die_at(&child);
        size *= layout_length(&subrange);
    }
    return size;
}

uint64_t layout_bit_offset(const Layouts *layouts, const Die *member) {
    uint64_t start = 8 * member->byte_offset;
    if (!member->bit_offset.known)
        return start + member->data_bit_offset;
    /* DW_AT_bit_offset counts from the most significant bit of the storage unit. */
    if (elf_file_is_big_endian(layouts->file))
        return start + member->bit_offset.bits;
    uint64_t unit = member->byte_size ? member->byte_size : layout_size(layouts, member->type);
    return start + 8 * unit - member->bit_offset.bits - member->bit_size;
}

static uint64_t scalar_alignment(const ElfFile *file, uint64_t size) {
    uint64_t natural = size ? power_in(size) : 1;
    if (file->header.e_machine == EM_386)
        return natural == 8 ? 4 : natural;
    bool at_most_eight = file->header.e_machine == EM_ARM || file->header.e_machine == EM_S390;
    return at_most_eight ? smaller(natural, 8) : natural;
}

static uint64_t record_alignment(Layouts *layouts, const Die *record, unsigned depth);

static uint64_t type_alignment(Layouts *layouts, DieRef type, unsigned depth) {
    if (!debug_info_may_descend(layouts->info, depth))
        return 1;
    Die die = die_read(layouts->info, type);
    if (tag_is_record(die.tag)) {
        die = definitions_find(layouts->definitions, die);
        return die.declaration ? 0 : record_alignment(layouts, &die, depth + 1);
    }
    if (die.alignment)
        return die.alignment;
    if (die.vector)
        return power_in(larger(layout_size(layouts, type), 1));
    if (is_transparent(die.tag) || die.tag == DW_TAG_array_type)
        return type_alignment(layouts, die.type, depth + 1);
    if (die.tag != DW_TAG_base_type && die.tag != DW_TAG_enumeration_type)
        return elf_file_pointer_size(layouts->file);
    bool complex = die.encoding == DW_ATE_complex_float;
    return scalar_alignment(layouts->file, complex ? die.byte_size / 2 : die.byte_size);
}

static uint64_t record_alignment(Layouts *layouts, const Die *record, unsigned depth) {
    const MapValue *known = map_find(&layouts->record_alignments, record->ref);
    if (known)
        return known->number;
    uint64_t natural = 1, packing = power_in(record->byte_size), requested = 0;
    bool unknown = false;
    DieList parts = outline_of(&layouts->outlines, record->ref).parts;
    FOR_EACH (part, parts) {
        uint64_t own =
            part->alignment ? part->alignment : type_alignment(layouts, part->type, depth + 1);
        unknown |= !own;
        natural = larger(natural, own);
        requested = larger(requested, part->alignment);
        if (!part->bit_size && power_in(part->byte_offset) < own)
            packing = smaller(packing, power_in(part->byte_offset));
    }
    /* A member's explicit alignment applies even in a packed record. Only gcc repeats it on the
     * record. */
    uint64_t alignment = record->alignment ? record->alignment : smaller(natural, packing);
    alignment = larger(alignment, smaller(requested, power_in(record->byte_size)));
    if (unknown && !record->alignment)
        alignment = 0;
    map_slot(&layouts->record_alignments, record->ref)->number = alignment;
    return alignment;
}

uint32_t layout_alignment(Layouts *layouts, const Die *record) {
    return (uint32_t)record_alignment(layouts, record, 0);
}

void layouts_free(Layouts *layouts) {
    outlines_free(&layouts->outlines);
    map_free(&layouts->record_alignments);
}
