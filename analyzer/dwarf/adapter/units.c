/* Reads unit headers, root entries and file name tables, and finds the unit that contains an
 * entry. */
#include "analyzer/dwarf/adapter/state.h"
#include "support/path.h"

#include <string.h>

static void store_in_unit(const Attribute *attribute, void *target) {
    UnitState *state = target;
    switch (attribute->name) {
    case DW_AT_language:
        state->unit.language = (unsigned)as_constant(attribute).bits;
        break;
    case DW_AT_comp_dir:
        state->unit.folder = as_string(attribute);
        break;
    case DW_AT_producer:
        state->unit.producer = as_string(attribute);
        break;
    case DW_AT_dwo_name:
    case DW_AT_GNU_dwo_name:
        state->split_name = ref_file(attribute->ref) == MAIN_FILE ? as_string(attribute) : NULL;
        break;
    case DW_AT_GNU_dwo_id:
        state->id = as_constant(attribute).bits;
        break;
    case DW_AT_addr_base:
    case DW_AT_GNU_addr_base:
        state->bases.address_table = as_constant(attribute).bits;
        break;
    case DW_AT_GNU_ranges_base:
        state->bases.ranges = as_constant(attribute).bits;
        break;
    case DW_AT_rnglists_base:
        state->bases.range_lists = as_constant(attribute).bits;
        break;
    case DW_AT_stmt_list:
        state->line_table = as_constant(attribute);
        break;
    default:
        break;
    }
}

/* A second pass, since DW_AT_low_pc may be an index that needs a later DW_AT_addr_base. */
static void store_base_address(const Attribute *attribute, void *target) {
    if (attribute->name == DW_AT_low_pc && ref_file(attribute->ref) == MAIN_FILE)
        ((UnitState *)target)->bases.address = as_address(attribute);
}

/* A split unit's range lists follow the header of its contribution to the section. */
static uint64_t split_range_lists(DebugInfo *info, Dwarf_Die root, const UnitState *state) {
    Dwarf_Debug_Fission_Per_CU shares = {0};
    CALL(info, dwarf_get_debugfission_for_die, root, &shares);
    return shares.pcu_offset[DW_SECT_RNGLISTS] + (state->offset_size == 8 ? 20 : 12);
}

static bool read_next_unit(DebugInfo *info, size_t index, bool in_types) {
    const DebugFile *file = info->files.items[index];
    Dwarf_Half version = 0, address_size = 0, offset_size = 0, type = 0, tag = 0;
    Dwarf_Unsigned type_offset = 0, next = 0;
    Dwarf_Off root = 0, root_in_unit = 0;
    Dwarf_Sig8 signature = {0};
    AUTO(entry_release) Dwarf_Die entry = NULL;
    if (!CALL(info, dwarf_next_cu_header_d, file->dwarf, !in_types, NULL, &version, NULL,
              &address_size, &offset_size, NULL, &signature, &type_offset, &next, &type) ||
        !CALL(info, dwarf_siblingof_b, file->dwarf, NULL, !in_types, &entry) ||
        !CALL(info, dwarf_die_offsets, entry, &root, &root_in_unit) ||
        !CALL(info, dwarf_tag, entry, &tag))
        return false;
    DieRef ref = ref_make(index, in_types, root);
    if (info->units.count && ref <= VEC_LAST(info->units).unit.root)
        info_fail(info, "units overlap");
    VEC_PUSH(&info->units,
             (UnitState){.unit.root = ref,
                         .tag = tag,
                         .version = version,
                         .address_size = address_size,
                         .offset_size = offset_size,
                         .type = tag == DW_TAG_type_unit ? ref - root_in_unit + type_offset : 0,
                         .line_table_owner = ref});
    UnitState *state = &VEC_LAST(info->units);
    memcpy(&state->id, &signature, sizeof state->id);
    attributes_read(info, ref, entry, store_in_unit, state);
    attributes_read(info, ref, entry, store_base_address, state);
    if (file->split && version >= 5)
        state->bases.range_lists = split_range_lists(info, entry, state);
    return !info->failure;
}

void units_read(DebugInfo *info, size_t file) {
    const Section *sections = info->files.items[file]->sections.items;
    while (sections[SECTION_INFO].size && !info->failure && read_next_unit(info, file, false))
        continue;
    while (sections[SECTION_TYPES].size && !info->failure && read_next_unit(info, file, true))
        continue;
}

/* libdwarf finds an offset's unit by a linear search from the unit whose header it read last. */
void debug_info_enter(DebugInfo *info, const Unit *unit) {
    while (info->units_entered < info->units.count && !info->failure) {
        DieRef root = info->units.items[info->units_entered].unit.root;
        if (root > unit->root)
            return;
        Dwarf_Unsigned next = 0;
        CALL(info, dwarf_next_cu_header_d, file_of(info, root)->dwarf, !ref_in_types(root), NULL,
             NULL, NULL, NULL, NULL, NULL, NULL, NULL, &next, NULL);
        info->units_entered++;
    }
}

static bool unit_holds(const DebugInfo *info, size_t index, DieRef ref) {
    const UnitState *units = info->units.items;
    return index < info->units.count && units[index].unit.root <= ref &&
           (index + 1 == info->units.count || ref < units[index + 1].unit.root);
}

static size_t search_units(const DebugInfo *info, DieRef ref) {
    size_t low = 0, high = info->units.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(info->units.items[middle].unit.root <= ref ? &low : &high) = middle;
    }
    return low;
}

UnitState *unit_state_of(DebugInfo *info, DieRef ref) {
    if (!unit_holds(info, info->recent_unit, ref))
        info->recent_unit = search_units(info, ref);
    return &info->units.items[info->recent_unit];
}

const Unit *debug_info_unit_of(DebugInfo *info, DieRef ref) {
    return &unit_state_of(info, ref)->unit;
}

/* An old assembler may pair a DWARF 5 unit with an older line table. Reads the header directly:
 * libdwarf reports the version only after running the whole line program, which would dominate the
 * run time. */
static uint64_t line_table_version(const DebugFile *file, const UnitState *state) {
    SectionReader header = {&file->sections, SECTION_LINE, state->line_table.bits};
    if (section_read(&header, 4) == UINT32_MAX)
        section_read(&header, 8);
    return section_read(&header, 2);
}

static void read_files(DebugInfo *info, UnitState *state) {
    const DebugFile *file = file_of(info, state->unit.root);
    AUTO(entry_release) Dwarf_Die root = entry_at(info, state->unit.root);
    char **names = NULL;
    Dwarf_Signed count = 0;
    state->files_read = true;
    if (!root || !CALL(info, dwarf_srcfiles, root, &names, &count))
        return;
    if (line_table_version(file, state) < 5)
        VEC_PUSH(&state->files, (SourceFile){0}); /* before DWARF 5, file numbers start at 1 */
    for (Dwarf_Signed i = 0; i < count; i++) {
        const char *written = arena_copy(&info->arena, names[i], strlen(names[i]) + 1);
        VEC_PUSH(&state->files, (SourceFile){.written = written});
        dwarf_dealloc(file->dwarf, names[i], DW_DLA_STRING);
    }
    dwarf_dealloc(file->dwarf, names, DW_DLA_LIST);
}

/* libdwarf prepends the build folder only if the unit has its own DW_AT_comp_dir. */
static Str full_path(const char *written, const char *folder) {
    bool lacks_folder = *written != '/' && folder && *folder == '/';
    return path_normalize(lacks_folder ? path_join(folder, written) : written);
}

Str debug_info_file(DebugInfo *info, const Die *die) {
    if (!die->file_holder)
        return NULL;
    UnitState *owner = unit_state_of(info, unit_state_of(info, die->file_holder)->line_table_owner);
    if (!owner->files_read)
        read_files(info, owner);
    if (die->file >= owner->files.count)
        return NULL;
    SourceFile *file = &owner->files.items[die->file];
    if (file->written && !file->path)
        file->path = full_path(file->written, owner->unit.folder);
    return file->path;
}
