#include "analyzer/dwarf/debug_info.h"

#include "support/file.h"
#include "support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <libdwarf.h>
#include <string.h>

enum { MAX_DEPTH = 200 };

/* What only this file needs of a unit. */
typedef struct UnitTables {
    unsigned version;
    uint64_t base_address;
    Constant line_table;
    bool files_read;
    StrVec files; /* by DW_AT_decl_file */
} UnitTables;

struct DebugInfo {
    const ElfFile *file;
    int descriptor;
    Dwarf_Debug dwarf;
    Dwarf_Error error;
    Error *failure;
    VEC(Unit) units;
    VEC(UnitTables) tables; /* in step with `units` */
};

static void fail(DebugInfo *info, const char *cause) {
    if (!info->failure)
        info->failure = error_new("damaged debug info (%s)", cause);
}

/* Whether a libdwarf call gave a result. An error becomes the failure. */
static bool found(DebugInfo *info, int status) {
    if (status == DW_DLV_ERROR) {
        const char *message = info->error ? dwarf_errmsg(info->error) : "unknown cause";
        fail(info, str_intern_n(message, strcspn(message, " :(")));
        if (info->error)
            dwarf_dealloc_error(info->dwarf, info->error);
        info->error = NULL;
    }
    return status == DW_DLV_OK;
}

#define CALL(info, function, ...) found(info, function(__VA_ARGS__, &(info)->error))

static void release_entry(Dwarf_Die *entry) {
    if (*entry)
        dwarf_dealloc_die(*entry);
    *entry = NULL;
}

static Dwarf_Die entry_at(DebugInfo *info, DieRef ref) {
    Dwarf_Die entry = NULL;
    if (ref && !info->failure && !CALL(info, dwarf_offdie_b, info->dwarf, ref, true, &entry))
        fail(info, "a reference leads nowhere");
    return entry;
}

static UnitTables *tables_of(const DebugInfo *info, DieRef ref) {
    return &info->tables.items[debug_info_unit_of(info, ref) - info->units.items];
}

/* One attribute of an entry. */
typedef struct Attribute {
    DebugInfo *info;
    Dwarf_Die entry;
    Dwarf_Attribute raw;
    Dwarf_Half name, form;
} Attribute;

static const char *as_string(const Attribute *attribute) {
    char *string = NULL;
    return CALL(attribute->info, dwarf_formstring, attribute->raw, &string) && *string ? string
                                                                                       : NULL;
}

static bool as_flag(const Attribute *attribute) {
    Dwarf_Bool flag = false;
    return CALL(attribute->info, dwarf_formflag, attribute->raw, &flag) && flag;
}

static uint64_t as_offset(const Attribute *attribute) {
    Dwarf_Off offset = 0;
    return CALL(attribute->info, dwarf_global_formref, attribute->raw, &offset) ? offset : 0;
}

static uint64_t as_address(const Attribute *attribute) {
    Dwarf_Addr address = 0;
    return CALL(attribute->info, dwarf_formaddr, attribute->raw, &address) ? address : 0;
}

static Constant as_constant(const Attribute *attribute) {
    Dwarf_Signed number = 0;
    Dwarf_Unsigned bits = 0;
    bool known = false;
    switch (attribute->form) {
    case DW_FORM_sdata:
    case DW_FORM_implicit_const:
        known = CALL(attribute->info, dwarf_formsdata, attribute->raw, &number);
        return (Constant){known, number < 0, (uint64_t)number};
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_udata:
        known = CALL(attribute->info, dwarf_formudata, attribute->raw, &bits);
        return (Constant){known, false, bits};
    case DW_FORM_sec_offset:
        return (Constant){true, false, as_offset(attribute)};
    default:
        return (Constant){0};
    }
}

/* The address or offset in a location of one operation; 0 for any other location. */
static uint64_t as_location(const Attribute *attribute) {
    DebugInfo *info = attribute->info;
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
        dwarf_dealloc(info->dwarf, block, DW_DLA_BLOCK);
    }
    if (!data || length < 2 || length > sizeof bytes)
        return 0;
    memcpy(bytes, data, length);
    if (bytes[0] == DW_OP_addr)
        return length == 1 + elf_file_pointer_size(info->file)
                   ? elf_file_number(info->file, bytes + 1, length - 1)
                   : 0;
    uint64_t operand = 0;
    for (size_t i = length - 1; i > 0; i--) {
        if ((bytes[i] >= 0x80) == (i == length - 1))
            return 0; /* more than one LEB128 number */
        operand = operand << 7 | (bytes[i] & 0x7FU);
    }
    Dwarf_Addr address = 0;
    if (bytes[0] == DW_OP_addrx)
        CALL(info, dwarf_debug_addr_index_to_addr, attribute->entry, operand, &address);
    return bytes[0] == DW_OP_plus_uconst || bytes[0] == DW_OP_constu ? operand : address;
}

static uint64_t first_in_range_list(const Attribute *attribute) {
    DebugInfo *info = attribute->info;
    uint64_t list = attribute->form == DW_FORM_rnglistx ? 0 : as_offset(attribute);
    Dwarf_Unsigned index = list, count = 0, offset = 0, start = 0;
    Dwarf_Rnglists_Head head = NULL;
    if (attribute->form == DW_FORM_rnglistx)
        CALL(info, dwarf_formudata, attribute->raw, &index);
    if (!CALL(info, dwarf_rnglists_get_rle_head, attribute->raw, attribute->form, index, &head,
              &count, &offset))
        return 0;
    for (Dwarf_Unsigned i = 0; i < count && !start; i++) {
        unsigned length = 0, kind = 0;
        Dwarf_Unsigned raw_low = 0, raw_high = 0, low = 0, high = 0;
        Dwarf_Bool unavailable = false;
        if (CALL(info, dwarf_get_rnglists_entry_fields_a, head, i, &length, &kind, &raw_low,
                 &raw_high, &unavailable, &low, &high) &&
            kind != DW_RLE_base_address && kind != DW_RLE_base_addressx &&
            kind != DW_RLE_end_of_list)
            start = low;
    }
    dwarf_dealloc_rnglists_head(head);
    return start;
}

/* A function that is split into hot and cold parts starts with its first range. */
static uint64_t as_first_range(const Attribute *attribute, DieRef ref) {
    DebugInfo *info = attribute->info;
    const UnitTables *tables = tables_of(info, ref);
    if (tables->version >= 5)
        return first_in_range_list(attribute);
    Dwarf_Ranges *ranges = NULL;
    Dwarf_Signed count = 0;
    Dwarf_Unsigned size = 0;
    Dwarf_Off offset = 0;
    if (!CALL(info, dwarf_get_ranges_b, info->dwarf, as_offset(attribute), attribute->entry,
              &offset, &ranges, &count, &size))
        return 0;
    uint64_t base = tables->base_address, start = 0;
    for (Dwarf_Signed i = 0; i < count && !start; i++) {
        if (ranges[i].dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = ranges[i].dwr_addr2;
        else if (ranges[i].dwr_type == DW_RANGES_ENTRY)
            start = base + ranges[i].dwr_addr1;
    }
    dwarf_ranges_dealloc(info->dwarf, ranges, count);
    return start;
}

/* X(attribute, field of Die, its value) */
#define DIE_FIELDS(X)                                                                              \
    X(DW_AT_name, name, as_string(attribute))                                                      \
    X(DW_AT_linkage_name, linkage_name, as_string(attribute))                                      \
    X(DW_AT_type, type, as_offset(attribute))                                                      \
    X(DW_AT_abstract_origin, abstract_origin, as_offset(attribute))                                \
    X(DW_AT_specification, specification, as_offset(attribute))                                    \
    X(DW_AT_decl_line, line, as_constant(attribute).bits)                                          \
    X(DW_AT_low_pc, address, as_address(attribute))                                                \
    X(DW_AT_ranges, address, as_first_range(attribute, die->ref))                                  \
    X(DW_AT_location, address, die->tag == DW_TAG_variable ? as_location(attribute) : 0)           \
    X(DW_AT_byte_size, byte_size, as_constant(attribute).bits)                                     \
    X(DW_AT_alignment, alignment, as_constant(attribute).bits)                                     \
    X(DW_AT_encoding, encoding, as_constant(attribute).bits)                                       \
    X(DW_AT_calling_convention, convention, as_constant(attribute).bits)                           \
    X(DW_AT_data_member_location, byte_offset,                                                     \
      as_constant(attribute).bits | as_location(attribute))                                        \
    X(DW_AT_bit_size, bit_size, as_constant(attribute).bits)                                       \
    X(DW_AT_data_bit_offset, data_bit_offset, as_constant(attribute).bits)                         \
    X(DW_AT_bit_offset, bit_offset, as_constant(attribute))                                        \
    X(DW_AT_const_value, value, as_constant(attribute))                                            \
    X(DW_AT_count, count, as_constant(attribute))                                                  \
    X(DW_AT_upper_bound, upper_bound, as_constant(attribute))                                      \
    X(DW_AT_declaration, declaration, as_flag(attribute))                                          \
    X(DW_AT_external, external, as_flag(attribute))                                                \
    X(DW_AT_prototyped, prototyped, as_flag(attribute))                                            \
    X(DW_AT_artificial, artificial, as_flag(attribute))                                            \
    X(DW_AT_GNU_vector, vector, as_flag(attribute))                                                \
    X(DW_AT_containing_type, containing_type, as_offset(attribute))                                \
    X(DW_AT_accessibility, access, as_constant(attribute).bits)                                    \
    X(DW_AT_virtuality, virtuality, as_constant(attribute).bits)                                   \
    X(DW_AT_defaulted, defaulted, as_constant(attribute).bits)                                     \
    X(DW_AT_vtable_elem_location, slot, as_location(attribute))                                    \
    X(DW_AT_export_symbols, exports_names, as_flag(attribute))                                     \
    X(DW_AT_explicit, is_explicit, as_flag(attribute))                                             \
    X(DW_AT_deleted, deleted, as_flag(attribute))                                                  \
    X(DW_AT_reference, lvalue_this, as_flag(attribute))                                            \
    X(DW_AT_rvalue_reference, rvalue_this, as_flag(attribute))                                     \
    X(DW_AT_enum_class, enum_class, as_flag(attribute))

#define AS_CASE(id, field, value)                                                                  \
    case id:                                                                                       \
        die->field = value;                                                                        \
        break;

static void store_in_die(const Attribute *attribute, void *target) {
    Die *die = target;
    switch (attribute->name == DW_AT_MIPS_linkage_name ? DW_AT_linkage_name : attribute->name) {
        DIE_FIELDS(AS_CASE)
    case DW_AT_decl_file:
        die->file = as_constant(attribute).bits;
        die->file_holder = die->ref;
        break;
    default:
        break;
    }
}

static void store_in_unit(const Attribute *attribute, void *target) {
    Unit *unit = target;
    UnitTables *tables = &VEC_LAST(attribute->info->tables);
    if (attribute->name == DW_AT_language)
        unit->language = (unsigned)as_constant(attribute).bits;
    else if (attribute->name == DW_AT_comp_dir)
        unit->folder = as_string(attribute);
    else if (attribute->name == DW_AT_producer)
        unit->producer = as_string(attribute);
    else if (attribute->name == DW_AT_dwo_name || attribute->name == DW_AT_GNU_dwo_name)
        unit->split = true;
    else if (attribute->name == DW_AT_low_pc)
        tables->base_address = as_address(attribute);
    else if (attribute->name == DW_AT_stmt_list)
        tables->line_table = as_constant(attribute);
}

static void read_attributes(DebugInfo *info, Dwarf_Die entry,
                            void (*store)(const Attribute *, void *), void *target) {
    Dwarf_Attribute *list = NULL;
    Dwarf_Signed count = 0;
    if (!CALL(info, dwarf_attrlist, entry, &list, &count))
        return;
    for (Dwarf_Signed i = 0; i < count; i++) {
        Attribute attribute = {.info = info, .entry = entry, .raw = list[i]};
        if (CALL(info, dwarf_whatattr, list[i], &attribute.name) &&
            CALL(info, dwarf_whatform, list[i], &attribute.form))
            store(&attribute, target);
        dwarf_dealloc_attribute(list[i]);
    }
    dwarf_dealloc(info->dwarf, list, DW_DLA_LIST);
}

static bool read_next_unit(DebugInfo *info) {
    Dwarf_Half version = 0, type = 0;
    Dwarf_Unsigned next = 0;
    Dwarf_Off root = 0;
    AUTO(release_entry) Dwarf_Die entry = NULL;
    if (!CALL(info, dwarf_next_cu_header_d, info->dwarf, true, NULL, &version, NULL, NULL, NULL,
              NULL, NULL, NULL, &next, &type) ||
        !CALL(info, dwarf_siblingof_b, info->dwarf, NULL, true, &entry) ||
        !CALL(info, dwarf_dieoffset, entry, &root))
        return false;
    if (info->units.count && root <= VEC_LAST(info->units).root)
        fail(info, "units overlap");
    VEC_PUSH(&info->tables, (UnitTables){.version = version});
    VEC_PUSH(&info->units, (Unit){.root = root, .type_unit = type == DW_UT_type});
    read_attributes(info, entry, store_in_unit, &VEC_LAST(info->units));
    return !info->failure;
}

Error *debug_info_open(const char *path, const ElfFile *file, DebugInfo **result) {
    DebugInfo *info = *result = memory_zeroed(1, sizeof *info);
    info->file = file;
    info->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (info->descriptor < 0)
        return error_new("%s", strerror(errno));
    /* We free all that we get, and libdwarf's own list of it would double the time. */
    dwarf_set_de_alloc_flag(0);
    if (!CALL(info, dwarf_init_b, info->descriptor, DW_DLC_READ, DW_GROUPNUMBER_ANY, NULL, NULL,
              &info->dwarf))
        fail(info, "its sections are incomplete");
    while (!info->failure && read_next_unit(info))
        continue;
    return info->failure;
}

void debug_info_close(DebugInfo **pointer) {
    DebugInfo *info = *pointer;
    if (!info)
        return;
    if (info->dwarf)
        dwarf_finish(info->dwarf, NULL);
    descriptor_close(&info->descriptor);
    FOR_EACH (tables, info->tables)
        VEC_FREE(&tables->files);
    VEC_FREE(&info->tables);
    VEC_FREE(&info->units);
    memory_release(pointer);
}

Error *debug_info_failure(const DebugInfo *info) {
    return info->failure;
}

bool debug_info_may_descend(DebugInfo *info, unsigned depth) {
    if (depth > MAX_DEPTH)
        fail(info, "entries refer to each other in a loop");
    return !info->failure;
}

UnitList debug_info_units(const DebugInfo *info) {
    return (UnitList){info->units.items, info->units.count};
}

const Unit *debug_info_unit_of(const DebugInfo *info, DieRef ref) {
    size_t low = 0, high = info->units.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(info->units.items[middle].root <= ref ? &low : &high) = middle;
    }
    return &info->units.items[low];
}

/*
 * An old assembler gives a new unit an old table. libdwarf tells a table's version only after it
 * has run the whole line program, which would cost more than all the rest.
 */
static uint64_t line_table_version(const DebugInfo *info, const UnitTables *tables) {
    enum { HEADER_SIZE = 14 };
    GElf_Shdr section;
    Elf_Scn *lines = elf_file_section(info->file, ".debug_line");
    const Elf_Data *data = gelf_getshdr(lines, &section) && !(section.sh_flags & SHF_COMPRESSED)
                               ? elf_rawdata(lines, NULL)
                               : NULL;
    if (!data || data->d_size < HEADER_SIZE || tables->line_table.bits > data->d_size - HEADER_SIZE)
        return tables->version;
    const unsigned char *header = (const unsigned char *)data->d_buf + tables->line_table.bits;
    bool wide = elf_file_number(info->file, header, 4) == UINT32_MAX;
    return elf_file_number(info->file, header + (wide ? 12 : 4), 2);
}

static void read_files(DebugInfo *info, const Unit *unit, UnitTables *tables) {
    AUTO(release_entry) Dwarf_Die root = entry_at(info, unit->root);
    char **files = NULL;
    Dwarf_Signed count = 0;
    tables->files_read = true;
    if (!root || !CALL(info, dwarf_srcfiles, root, &files, &count))
        return;
    if (line_table_version(info, tables) < 5)
        VEC_PUSH(&tables->files, NULL); /* files count from 1 */
    for (Dwarf_Signed i = 0; i < count; i++) {
        VEC_PUSH(&tables->files, str_intern(files[i]));
        dwarf_dealloc(info->dwarf, files[i], DW_DLA_STRING);
    }
    dwarf_dealloc(info->dwarf, files, DW_DLA_LIST);
}

Str debug_info_file(DebugInfo *info, const Die *die) {
    if (!die->file_holder)
        return NULL;
    UnitTables *tables = tables_of(info, die->file_holder);
    if (!tables->files_read)
        read_files(info, debug_info_unit_of(info, die->file_holder), tables);
    Str file = die->file < tables->files.count ? tables->files.items[die->file] : NULL;
    return file ? path_normalize(file) : NULL;
}

/* Moves the cursor to `entry`, which it then owns. */
static bool move_to(DieCursor *cursor, Dwarf_Die entry) {
    DebugInfo *info = cursor->info;
    Dwarf_Off offset = 0;
    Dwarf_Half tag = 0;
    release_entry(&cursor->entry);
    cursor->entry = entry;
    if (!entry || !CALL(info, dwarf_dieoffset, entry, &offset) ||
        !CALL(info, dwarf_tag, entry, &tag))
        return false;
    if (offset <= cursor->ref)
        fail(info, "an entry's sibling precedes it");
    cursor->ref = offset;
    cursor->tag = tag;
    return !info->failure;
}

DieCursor die_children(DebugInfo *info, DieRef parent) {
    return (DieCursor){.ref = parent, .info = info, .entry = entry_at(info, parent)};
}

bool die_next(DieCursor *cursor) {
    DebugInfo *info = cursor->info;
    Dwarf_Die next = NULL;
    if (!cursor->entry || info->failure)
        return false;
    if (cursor->started)
        CALL(info, dwarf_siblingof_b, info->dwarf, cursor->entry, true, &next);
    else
        CALL(info, dwarf_child, cursor->entry, &next);
    cursor->started = true;
    return move_to(cursor, next);
}

Die die_at(const DieCursor *cursor) {
    Die die = {.ref = cursor->ref, .tag = cursor->tag};
    read_attributes(cursor->info, cursor->entry, store_in_die, &die);
    return cursor->info->failure ? (Die){0} : die;
}

Die die_read(DebugInfo *info, DieRef ref) {
    AUTO(die_cursor_free) DieCursor cursor = {.info = info};
    return move_to(&cursor, entry_at(info, ref)) ? die_at(&cursor) : (Die){0};
}

void die_cursor_free(DieCursor *cursor) {
    release_entry(&cursor->entry);
}
