#include "analyzer/dwarf/adapter/debug_file.h"

#include <dwarf.h>
#include <string.h>

#if defined(DW_LIBDWARF_VERSION_MAJOR) &&                                                          \
    (DW_LIBDWARF_VERSION_MAJOR || DW_LIBDWARF_VERSION_MINOR >= 7)
typedef Dwarf_Unsigned SectionIndex;
#else
typedef Dwarf_Half SectionIndex;
#endif

/* As in ELF, section 0 is empty. Sections that the file lacks are empty too. */
static Section section_at(const Sections *sections, SectionIndex index) {
    bool present = index && index <= SECTION_COUNT && sections->items[index - 1].name;
    return present ? sections->items[index - 1] : (Section){.name = ""};
}

static Dwarf_Unsigned section_count(void *sections) {
    (void)sections;
    return SECTION_COUNT + 1;
}

static Dwarf_Small pointer_size(void *sections) {
    return (Dwarf_Small)elf_file_pointer_size(&((Sections *)sections)->elf);
}

static int load_section(void *sections, SectionIndex index, Dwarf_Small **bytes, int *error) {
    *error = DW_DLE_NE;
    *bytes = section_at(sections, index).bytes;
    return *bytes ? DW_DLV_OK : DW_DLV_NO_ENTRY;
}

#ifdef DW_LIBDWARF_VERSION_MAJOR

static int describe(void *sections, SectionIndex index, Dwarf_Obj_Access_Section_a *out,
                    int *error) {
    Section section = section_at(sections, index);
    *out = (Dwarf_Obj_Access_Section_a){
        .as_name = section.name, .as_type = SHT_PROGBITS, .as_size = section.size};
    *error = DW_DLE_NE;
    return DW_DLV_OK;
}

static Dwarf_Small byte_order(void *sections) {
    return elf_file_is_big_endian(&((Sections *)sections)->elf) ? DW_END_big : DW_END_little;
}

/* libdwarf refuses a section larger than the file, so count the decompressed sizes too. */
static Dwarf_Unsigned file_size(void *sections) {
    Dwarf_Unsigned size = ((Sections *)sections)->elf.size;
    for (SectionIndex index = 1; index <= SECTION_COUNT; index++)
        size += section_at(sections, index).size;
    return size;
}

static const Dwarf_Obj_Access_Methods_a methods = {
    .om_get_section_info = describe,
    .om_get_byte_order = byte_order,
    .om_get_length_size = pointer_size,
    .om_get_pointer_size = pointer_size,
    .om_get_filesize = file_size,
    .om_get_section_count = section_count,
    .om_load_section = load_section,
};

static void finish(Dwarf_Debug dwarf) {
    dwarf_object_finish(dwarf);
}

#else

static int describe(void *sections, SectionIndex index, Dwarf_Obj_Access_Section *out, int *error) {
    Section section = section_at(sections, index);
    *out = (Dwarf_Obj_Access_Section){
        .name = section.name, .type = SHT_PROGBITS, .size = section.size};
    *error = DW_DLE_NE;
    return DW_DLV_OK;
}

static Dwarf_Endianness byte_order(void *sections) {
    return elf_file_is_big_endian(&((Sections *)sections)->elf) ? DW_OBJECT_MSB : DW_OBJECT_LSB;
}

static const Dwarf_Obj_Access_Methods methods = {
    .get_section_info = describe,
    .get_byte_order = byte_order,
    .get_length_size = pointer_size,
    .get_pointer_size = pointer_size,
    .get_section_count = section_count,
    .load_section = load_section,
};

static void finish(Dwarf_Debug dwarf) {
    dwarf_object_finish(dwarf, NULL);
}

#endif

Error *debug_file_error(Dwarf_Debug dwarf, Dwarf_Error *error) {
    const char *message = *error ? dwarf_errmsg(*error) : "incomplete";
    Error *worded = error_new("damaged debug info (%.*s)", (int)strcspn(message, " :("), message);
    if (*error)
        dwarf_dealloc_error(dwarf, *error);
    *error = NULL;
    return worded;
}

Error *debug_file_open(const char *path, bool split, DebugFile **result) {
    DebugFile *file = *result = memory_zeroed(1, sizeof *file);
    file->split = split;
    file->access = (ObjectAccess){&file->sections, &methods};
    TRY(sections_load(&file->sections, path, split));
    /* We free everything ourselves, and libdwarf's allocation tracking would double the run
     * time. */
    dwarf_set_de_alloc_flag(0);
    Dwarf_Error error = NULL;
    int status =
        dwarf_object_init_b(&file->access, NULL, NULL, DW_GROUPNUMBER_ANY, &file->dwarf, &error);
    return status == DW_DLV_OK ? NULL : debug_file_error(NULL, &error);
}

void debug_file_close(DebugFile *file) {
    if (file->dwarf)
        finish(file->dwarf);
    sections_free(&file->sections);
    memory_release(&file);
}
