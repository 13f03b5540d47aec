/* A kernel is a symbol marked as an entry point. Its parameters are attributes in the section
 * ".nv.info.SYMBOL". */
#include "analyzer/gpu/cubin.h"

#include "analyzer/elf/elf_file.h"

#include <string.h>

enum { ENTRY_POINT = 0x10 }; /* in st_other */

/* An attribute starts with its format, its kind and 16 bits: the value, or the size of the data
 * that follows. */
enum { ATTRIBUTE_HEADER_SIZE = 4, FORMAT_WITH_DATA = 4 };
enum { INFO_PARAMETER = 0x17, INFO_LARGE_PARAMETER = 0x45, COMPAT_ONE_ARCHITECTURE = 9 };

typedef struct Attribute {
    unsigned kind;
    uint64_t value;
    const unsigned char *data;
    size_t size;
} Attribute;

/* Reads the attribute at `*at` and moves past it. False at the end, or where one is cut short. */
static bool next_attribute(const Elf_Data *section, size_t *at, Attribute *attribute) {
    if (!section || !section->d_buf || section->d_size - *at < ATTRIBUTE_HEADER_SIZE)
        return false;
    const unsigned char *bytes = (const unsigned char *)section->d_buf + *at;
    *attribute = (Attribute){bytes[1], little_endian(bytes + 2, 2), bytes + 4, 0};
    attribute->size = bytes[0] == FORMAT_WITH_DATA ? attribute->value : 0;
    if (attribute->size > section->d_size - *at - ATTRIBUTE_HEADER_SIZE)
        return false;
    *at += ATTRIBUTE_HEADER_SIZE + attribute->size;
    return true;
}

typedef struct Parameter {
    uint64_t ordinal, offset, size;
} Parameter;

static int compare_ordinals(const void *left, const void *right) {
    return ORDER_OF(((const Parameter *)left)->ordinal, ((const Parameter *)right)->ordinal);
}

static Error *read_layout(Elf_Scn *section, Kernel *kernel) {
    enum { RECORD_SIZE = 12, SIZE_SHIFT = 18 };
    const Elf_Data *info = elf_rawdata(section, NULL);
    AUTO_VEC VEC(Parameter) parameters = {0};
    size_t at = 0;
    for (Attribute it; next_attribute(info, &at, &it);) {
        if ((it.kind != INFO_PARAMETER && it.kind != INFO_LARGE_PARAMETER) || it.size < RECORD_SIZE)
            continue;
        uint64_t size = it.kind == INFO_PARAMETER ? little_endian(it.data + 8, 4) >> SIZE_SHIFT
                                                  : little_endian(it.data + 8, 2);
        VEC_PUSH(&parameters,
                 (Parameter){little_endian(it.data + 4, 2), little_endian(it.data + 6, 2), size});
    }
    if (!info || at != info->d_size)
        return error_new("damaged attributes of the kernel %s", kernel->symbol);
    VEC_SORT(&parameters, compare_ordinals);
    AUTO(text_free) Text layout = {0};
    FOR_EACH (parameter, parameters)
        kernel_layout_add(&layout, parameter->size, parameter->offset);
    kernel->layout = layout.length ? text_intern(&layout) : NULL;
    return NULL;
}

/* The header's flags were rearranged in version 8 of the format. CUDA 13 then moved the mark of
 * code for one architecture into a section. Code for a family has no mark, and needs none: it runs
 * where plain code does. */
static GpuTarget target_of(const ElfFile *file) {
    enum { REARRANGED = 8, OLD_MARK = 0x800, NEW_MARK = 0x8 };
    bool is_old = file->header.e_ident[EI_ABIVERSION] < REARRANGED;
    unsigned flags = file->header.e_flags;
    bool is_marked = flags & (is_old ? OLD_MARK : NEW_MARK);
    const Elf_Data *compat = elf_rawdata(elf_file_section(file, ".nv.compat"), NULL);
    size_t at = 0;
    for (Attribute it; next_attribute(compat, &at, &it);)
        is_marked |= it.kind == COMPAT_ONE_ARCHITECTURE && it.value;
    return (GpuTarget){.capability = (is_old ? flags : flags >> 8) & 0xFF,
                       .reach = is_marked ? GPU_ONE_ARCHITECTURE : GPU_PORTABLE};
}

/* Maps each symbol to the section with its attributes. */
static Map index_attributes(const ElfFile *file) {
    static const char prefix[] = ".nv.info.";
    Map sections = {0};
    size_t names = 0;
    elf_getshdrstrndx(file->elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(file->elf, names, header.sh_name) : NULL;
        if (name && starts_with(name, prefix))
            map_put(&sections, str_intern(name + strlen(prefix)), section);
    }
    return sections;
}

Error *cubin_read(Text *image, GpuTarget *target, KernelVec *kernels) {
    AUTO(elf_file_close) ElfFile file = {0};
    elf_version(EV_CURRENT);
    TRY(elf_file_adopt(elf_memory(image->bytes, image->length), &file));
    *target = target_of(&file);
    SymbolTable table;
    TRY(elf_file_symbol_table(&file, &table));
    AUTO(map_free) Map attributes = index_attributes(&file);
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(table.data, i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !(symbol.st_other & ENTRY_POINT) ||
            symbol.st_shndx == SHN_UNDEF)
            continue;
        Kernel kernel = {.symbol = str_intern(elf_strptr(file.elf, table.names, symbol.st_name))};
        if (!kernel.symbol || !*kernel.symbol)
            return error_new("damaged symbol table");
        Elf_Scn *section = map_get(&attributes, kernel.symbol);
        if (section)
            TRY(read_layout(section, &kernel));
        map_put(&attributes, kernel.symbol, NULL); /* so that repeated symbols cost nothing */
        VEC_PUSH(kernels, kernel);
    }
    return NULL;
}
