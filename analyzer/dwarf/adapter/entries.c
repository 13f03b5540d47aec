/* Decodes entries into Die values, iterates over their children and records failures. */
#include "analyzer/dwarf/adapter/state.h"
#include "support/limits.h"

void info_fail(DebugInfo *info, const char *cause) {
    if (!info->failure)
        info->failure = error_new("damaged debug info (%s)", cause);
}

bool info_found(DebugInfo *info, int status) {
    if (status == DW_DLV_ERROR) {
        Error *error = debug_file_error(info->files.items[MAIN_FILE]->dwarf, &info->error);
        info->failure = info->failure ? info->failure : error;
    }
    return status == DW_DLV_OK;
}

Error *debug_info_failure(const DebugInfo *info) {
    return info->failure;
}

bool debug_info_may_descend(DebugInfo *info, unsigned depth) {
    if (limit_is_exceeded(LIMIT_NESTING, depth))
        info_fail(info, str_format("entries refer to each other in a loop, or are %s",
                                   limit_refusal(LIMIT_NESTING)));
    return !info->failure;
}

void entry_release(Dwarf_Die *entry) {
    if (*entry)
        dwarf_dealloc_die(*entry);
    *entry = NULL;
}

Dwarf_Die entry_at(DebugInfo *info, DieRef ref) {
    Dwarf_Die entry = NULL;
    if (ref && !info->failure &&
        (ref_file(ref) >= info->files.count ||
         !CALL(info, dwarf_offdie_b, file_of(info, ref)->dwarf, ref_offset(ref), !ref_in_types(ref),
               &entry)))
        info_fail(info, "a reference leads nowhere");
    return entry;
}

KeptEntry *entry_keep(DebugInfo *info, DieRef ref) {
    if (!ref || info->failure)
        return NULL;
    MapValue *known = map_slot(&unit_state_of(info, ref)->kept, ref);
    if (!known->pointer) {
        KeptEntry kept = {.entry = entry_at(info, ref), .previous = info->last_kept};
        known->pointer = info->last_kept = arena_copy(&info->arena, &kept, sizeof kept);
    }
    return known->pointer;
}

/* X(attribute, field of Die, its value) */
#define DIE_FIELDS(X)                                                                              \
    X(DW_AT_name, name, as_string(attribute))                                                      \
    X(DW_AT_linkage_name, linkage_name, as_string(attribute))                                      \
    X(DW_AT_GNU_template_name, template_name, as_string(attribute))                                \
    X(DW_AT_type, type, as_reference(attribute))                                                   \
    X(DW_AT_abstract_origin, abstract_origin, as_reference(attribute))                             \
    X(DW_AT_specification, specification, as_reference(attribute))                                 \
    X(DW_AT_decl_line, line, as_constant(attribute).bits)                                          \
    X(DW_AT_low_pc, address, as_address(attribute))                                                \
    X(DW_AT_ranges, address, as_first_range(attribute))                                            \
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
    X(DW_AT_containing_type, containing_type, as_reference(attribute))                             \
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

void store_in_die(const Attribute *attribute, void *target) {
    Die *die = target;
    switch (attribute->name == DW_AT_MIPS_linkage_name ? DW_AT_linkage_name : attribute->name) {
        DIE_FIELDS(AS_CASE)
    case DW_AT_decl_file:
        die->file = as_constant(attribute).bits;
        die->file_holder = attribute->ref;
        break;
    case DW_AT_signature:
        die->ref = as_reference(attribute);
        break;
    default:
        break;
    }
}

/* Moves the cursor to `entry`, which it then owns. */
static bool move_to(DieCursor *cursor, Dwarf_Die entry) {
    DebugInfo *info = cursor->info;
    Dwarf_Off offset = 0;
    Dwarf_Half tag = 0;
    die_cursor_free(cursor);
    cursor->entry = entry;
    cursor->started = true;
    if (!entry || !CALL(info, dwarf_dieoffset, entry, &offset) ||
        !CALL(info, dwarf_tag, entry, &tag))
        return false;
    DieRef ref = cursor->ref - ref_offset(cursor->ref) + offset;
    if (ref <= cursor->ref)
        info_fail(info, "an entry's sibling precedes it");
    cursor->ref = ref;
    cursor->tag = tag;
    return !info->failure;
}

DieCursor die_children(DebugInfo *info, DieRef parent) {
    const KeptEntry *kept = entry_keep(info, parent);
    return (DieCursor){.ref = parent, .info = info, .entry = kept ? kept->entry : NULL};
}

bool die_next(DieCursor *cursor) {
    DebugInfo *info = cursor->info;
    Dwarf_Die next = NULL;
    if (!cursor->entry || info->failure)
        return false;
    if (cursor->started)
        CALL(info, dwarf_siblingof_b, file_of(info, cursor->ref)->dwarf, cursor->entry,
             !ref_in_types(cursor->ref), &next);
    else
        CALL(info, dwarf_child, cursor->entry, &next);
    return move_to(cursor, next);
}

static Die read_entry(DebugInfo *info, DieRef ref, Dwarf_Die entry) {
    Dwarf_Half tag = 0;
    if (!entry || !CALL(info, dwarf_tag, entry, &tag))
        return (Die){0};
    Die die = {.ref = ref, .tag = tag};
    attributes_read(info, ref, entry, store_in_die, &die);
    return info->failure ? (Die){0} : die;
}

/* An entry that only gives the signature of a type reads as that type. */
static Die read_through_signature(DebugInfo *info, DieRef ref, Dwarf_Die entry) {
    Die die = read_entry(info, ref, entry);
    if (die.ref == ref)
        return die;
    AUTO(entry_release) Dwarf_Die type = entry_at(info, die.ref);
    return read_entry(info, die.ref, type);
}

Die die_at(const DieCursor *cursor) {
    return read_through_signature(cursor->info, cursor->ref, cursor->entry);
}

Die die_read(DebugInfo *info, DieRef ref) {
    KeptEntry *kept = entry_keep(info, ref);
    if (kept && !kept->die) {
        Die die = read_through_signature(info, ref, kept->entry);
        kept->die = arena_copy(&info->arena, &die, sizeof die);
    }
    return kept ? *kept->die : (Die){0};
}

void die_cursor_free(DieCursor *cursor) {
    if (cursor->started)
        entry_release(&cursor->entry);
}
