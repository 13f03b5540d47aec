/* Decodes address, location and range attributes. Parses .debug_addr and the range lists directly,
 * since libdwarf's releases disagree on them for split units. */
#include "analyzer/dwarf/adapter/state.h"

#include <string.h>

static const Sections *main_sections(const DebugInfo *info) {
    return &info->files.items[MAIN_FILE]->sections;
}

static uint64_t indexed_address(const Attribute *attribute, uint64_t index) {
    const UnitState *unit = unit_state_of(attribute->info, attribute->ref);
    SectionReader table = {main_sections(attribute->info), SECTION_ADDR,
                           unit->bases.address_table + index * unit->address_size};
    return section_read(&table, unit->address_size);
}

uint64_t as_address(const Attribute *attribute) {
    Dwarf_Unsigned value = 0;
    if (attribute->form == DW_FORM_addr)
        return CALL(attribute->info, dwarf_formaddr, attribute->raw, &value) ? value : 0;
    return CALL(attribute->info, dwarf_get_debug_addr_index, attribute->raw, &value)
               ? indexed_address(attribute, value)
               : 0;
}

uint64_t as_location(const Attribute *attribute) {
    DebugInfo *info = attribute->info;
    const ElfFile *elf = &main_sections(info)->elf;
    unsigned char bytes[16] = {0};
    Dwarf_Unsigned length = 0;
    Dwarf_Ptr data = NULL;
    Dwarf_Block *block = NULL;
    if (attribute->form == DW_FORM_exprloc) {
        CALL(info, dwarf_formexprloc, attribute->raw, &length, &data);
    } else if (attribute->form == DW_FORM_block1 &&
               CALL(info, dwarf_formblock, attribute->raw, &block)) {
        length = block->bl_len;
        data = block->bl_data;
        dwarf_dealloc(file_of(info, attribute->ref)->dwarf, block, DW_DLA_BLOCK);
    }
    if (!data || length < 2 || length > sizeof bytes)
        return 0;
    memcpy(bytes, data, length);
    if (bytes[0] == DW_OP_addr)
        return length == 1 + elf_file_pointer_size(elf)
                   ? elf_file_number(elf, bytes + 1, length - 1)
                   : 0;
    uint64_t operand = 0;
    for (size_t i = length - 1; i > 0; i--) {
        if ((bytes[i] >= 0x80) == (i == length - 1))
            return 0; /* more than one LEB128 number */
        operand = operand << 7 | (bytes[i] & 0x7FU);
    }
    if (bytes[0] == DW_OP_addrx || bytes[0] == DW_OP_GNU_addr_index)
        return indexed_address(attribute, operand);
    return bytes[0] == DW_OP_plus_uconst || bytes[0] == DW_OP_constu ? operand : 0;
}

static uint64_t first_in_range_list(const Attribute *attribute, const UnitState *unit) {
    SectionReader list = {&file_of(attribute->info, attribute->ref)->sections, SECTION_RNGLISTS,
                          as_constant(attribute).bits};
    if (attribute->form == DW_FORM_rnglistx) {
        list.offset = unit->bases.range_lists + list.offset * unit->offset_size;
        list.offset = unit->bases.range_lists + section_read(&list, unit->offset_size);
    }
    for (uint64_t base = unit->bases.address;;) {
        switch (section_read(&list, 1)) {
        case DW_RLE_base_address:
            base = section_read(&list, unit->address_size);
            break;
        case DW_RLE_base_addressx:
            base = indexed_address(attribute, section_read_leb128(&list));
            break;
        case DW_RLE_offset_pair:
            return base + section_read_leb128(&list);
        case DW_RLE_start_end:
        case DW_RLE_start_length:
            return section_read(&list, unit->address_size);
        case DW_RLE_startx_endx:
        case DW_RLE_startx_length:
            return indexed_address(attribute, section_read_leb128(&list));
        default:
            return 0;
        }
    }
}

uint64_t as_first_range(const Attribute *attribute) {
    const UnitState *unit = unit_state_of(attribute->info, attribute->ref);
    if (unit->version >= 5)
        return first_in_range_list(attribute, unit);
    SectionReader list = {main_sections(attribute->info), SECTION_RANGES,
                          unit->bases.ranges + as_constant(attribute).bits};
    uint64_t selects_base = unit->address_size == 8 ? UINT64_MAX : UINT32_MAX;
    for (uint64_t base = unit->bases.address;;) {
        uint64_t start = section_read(&list, unit->address_size);
        uint64_t end = section_read(&list, unit->address_size);
        if (start != selects_base)
            return start || end ? base + start : 0;
        base = end;
    }
}
