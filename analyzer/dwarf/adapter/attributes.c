/* Iterates over an entry's attributes and decodes string, flag, constant and reference forms. */
#include "analyzer/dwarf/adapter/state.h"

#include <string.h>

const char *as_string(const Attribute *attribute) {
    char *string = NULL;
    return CALL(attribute->info, dwarf_formstring, attribute->raw, &string) && *string ? string
                                                                                       : NULL;
}

bool as_flag(const Attribute *attribute) {
    Dwarf_Bool flag = false;
    return CALL(attribute->info, dwarf_formflag, attribute->raw, &flag) && flag;
}

static uint64_t as_offset(const Attribute *attribute) {
    Dwarf_Off offset = 0;
    return CALL(attribute->info, dwarf_global_formref, attribute->raw, &offset) ? offset : 0;
}

Constant as_constant(const Attribute *attribute) {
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
    case DW_FORM_rnglistx:
        known = CALL(attribute->info, dwarf_formudata, attribute->raw, &bits);
        return (Constant){known, false, bits};
    case DW_FORM_sec_offset:
        return (Constant){true, false, as_offset(attribute)};
    default:
        return (Constant){0};
    }
}

static DieRef type_with_signature(const Attribute *attribute) {
    Dwarf_Sig8 signature = {0};
    uint64_t id = 0;
    CALL(attribute->info, dwarf_formsig8, attribute->raw, &signature);
    memcpy(&id, &signature, sizeof id);
    const MapValue *type = id ? map_find(&attribute->info->types, id) : NULL;
    if (!type)
        info_fail(attribute->info, "a type unit is missing");
    return type ? type->number : 0;
}

/* For forms that the libdwarf of 2021 can step over, but not read. */
static uint64_t as_bytes(const Attribute *attribute, size_t size) {
    Dwarf_Off offset = 0;
    CALL(attribute->info, dwarf_attr_offset, attribute->entry, attribute->raw, &offset);
    SectionReader reader = {&file_of(attribute->info, attribute->ref)->sections,
                            ref_in_types(attribute->ref) ? SECTION_TYPES : SECTION_INFO, offset};
    return section_read(&reader, size);
}

DieRef as_reference(const Attribute *attribute) {
    size_t file = ref_file(attribute->ref);
    switch (attribute->form) {
    case DW_FORM_ref_sig8:
        return type_with_signature(attribute);
    case DW_FORM_GNU_ref_alt:
        return ref_make(SUPPLEMENT_FILE, false, as_offset(attribute));
    case DW_FORM_ref_sup4:
        return ref_make(SUPPLEMENT_FILE, false, as_bytes(attribute, 4));
    case DW_FORM_ref_sup8:
        return ref_make(SUPPLEMENT_FILE, false, as_bytes(attribute, 8));
    case DW_FORM_ref_addr:
        return ref_make(file, false, as_offset(attribute));
    default:
        return ref_make(file, ref_in_types(attribute->ref), as_offset(attribute));
    }
}

void attributes_read(DebugInfo *info, DieRef ref, Dwarf_Die entry,
                     void (*store)(const Attribute *, void *), void *target) {
    Dwarf_Attribute *list = NULL;
    Dwarf_Signed count = 0;
    if (!CALL(info, dwarf_attrlist, entry, &list, &count))
        return;
    for (Dwarf_Signed i = 0; i < count; i++) {
        Attribute attribute = {.info = info, .ref = ref, .entry = entry, .raw = list[i]};
        if (CALL(info, dwarf_whatattr, list[i], &attribute.name) &&
            CALL(info, dwarf_whatform, list[i], &attribute.form))
            store(&attribute, target);
        dwarf_dealloc_attribute(list[i]);
    }
    dwarf_dealloc(file_of(info, ref)->dwarf, list, DW_DLA_LIST);
}

void attribute_read(const DieCursor *cursor, Dwarf_Half name,
                    void (*store)(const Attribute *, void *), void *target) {
    DebugInfo *info = cursor->info;
    Attribute attribute = {.info = info, .ref = cursor->ref, .entry = cursor->entry, .name = name};
    if (!CALL(info, dwarf_attr, cursor->entry, name, &attribute.raw))
        return;
    if (CALL(info, dwarf_whatform, attribute.raw, &attribute.form))
        store(&attribute, target);
    dwarf_dealloc_attribute(attribute.raw);
}
