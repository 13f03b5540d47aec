#include "analyzer/elf/elf_file.h"

#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

static bool holds(const ElfFile *file, uint64_t offset, uint64_t size) {
    return offset <= file->size && size <= file->size - offset;
}

static Error *read_segments(ElfFile *file) {
    const GElf_Ehdr *header = &file->header;
    if (!holds(file, header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize))
        return error_new("truncated: the program headers end past the end of the file");
    for (int i = 0; i < header->e_phnum; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(file->elf, i, &segment))
            return error_new("damaged program headers (%s)", elf_errmsg(-1));
        bool is_mapped = segment.p_type == PT_LOAD || segment.p_type == PT_DYNAMIC;
        if (is_mapped && segment.p_filesz && !holds(file, segment.p_offset, segment.p_filesz))
            return error_new("truncated: a segment ends past the end of the file");
        VEC_PUSH(&file->segments, segment);
    }
    return NULL;
}

static Error *cannot_map(void) {
    return error_new("cannot be mapped (%s)", elf_errmsg(-1));
}

static Error *open_image(Elf *elf, ElfFile *file) {
    *file = (ElfFile){.elf = elf};
    if (!elf || !gelf_getehdr(elf, &file->header))
        return error_new("not an ELF file, or truncated within its header");
    file->bytes = (const unsigned char *)elf_rawfile(elf, &file->size);
    return file->bytes ? NULL : cannot_map();
}

Error *elf_file_open_sections(const char *path, ElfFile *file) {
    *file = (ElfFile){0};
    AUTO(descriptor_close) int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(NULL);
    elf_version(EV_CURRENT);
    TRY(open_image(elf_begin(descriptor, ELF_C_READ_MMAP, NULL), file));
    return elf_cntl(file->elf, ELF_C_FDDONE) == 0 ? NULL : cannot_map();
}

static Error *check_section_table(const ElfFile *file) {
    const GElf_Ehdr *header = &file->header;
    if (header->e_shnum &&
        !holds(file, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize))
        return error_new("truncated: the section table ends past the end of the file");
    return NULL;
}

Error *elf_file_adopt(Elf *elf, ElfFile *file) {
    TRY(open_image(elf, file));
    return check_section_table(file);
}

Error *elf_file_open(const char *path, ElfFile *file) {
    TRY(elf_file_open_sections(path, file));
    TRY(read_segments(file));
    return check_section_table(file);
}

void elf_file_close(ElfFile *file) {
    elf_end(file->elf);
    VEC_FREE(&file->segments);
    *file = (ElfFile){0};
}

Str elf_file_architecture(const ElfFile *file) {
    /* A zero class or byte order matches any. */
    static const struct {
        unsigned machine, class, byte_order;
        const char *name;
    } known[] = {
        {EM_X86_64, ELFCLASS64, 0, "x86_64"},
        {EM_X86_64, ELFCLASS32, 0, "x32"},
        {EM_386, 0, 0, "i386"},
        {EM_AARCH64, 0, ELFDATA2LSB, "aarch64"},
        {EM_AARCH64, 0, ELFDATA2MSB, "aarch64_be"},
        {EM_ARM, 0, ELFDATA2LSB, "arm"},
        {EM_ARM, 0, ELFDATA2MSB, "armeb"},
        {EM_PPC64, 0, ELFDATA2LSB, "ppc64le"},
        {EM_PPC64, 0, ELFDATA2MSB, "ppc64"},
        {EM_PPC, 0, 0, "ppc"},
        {EM_S390, ELFCLASS64, 0, "s390x"},
        {EM_S390, ELFCLASS32, 0, "s390"},
        {EM_RISCV, ELFCLASS64, 0, "riscv64"},
        {EM_RISCV, ELFCLASS32, 0, "riscv32"},
        {EM_MIPS, ELFCLASS64, ELFDATA2LSB, "mips64el"},
        {EM_MIPS, ELFCLASS64, ELFDATA2MSB, "mips64"},
        {EM_MIPS, ELFCLASS32, ELFDATA2LSB, "mipsel"},
        {EM_MIPS, ELFCLASS32, ELFDATA2MSB, "mips"},
        {EM_SPARCV9, 0, 0, "sparc64"},
        {258 /* EM_LOONGARCH, which older systems lack */, ELFCLASS64, 0, "loongarch64"},
    };
    const unsigned char *ident = file->header.e_ident;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].machine == file->header.e_machine &&
            (!known[i].class || known[i].class == ident[EI_CLASS]) &&
            (!known[i].byte_order || known[i].byte_order == ident[EI_DATA]))
            return str_intern(known[i].name);
    return str_format("machine%u", file->header.e_machine);
}

Elf_Scn *elf_file_section(const ElfFile *file, const char *name) {
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS && header.sh_size &&
            str_equal(elf_strptr(file->elf, names, header.sh_name), name))
            return section;
    }
    return NULL;
}

Error *elf_file_symbol_table(const ElfFile *file, SymbolTable *table) {
    *table = (SymbolTable){0};
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
            *table = (SymbolTable){elf_getdata(section, NULL), header.sh_link};
            return table->data ? NULL : error_new("damaged symbol table");
        }
    }
    return NULL;
}

const GElf_Phdr *elf_file_segment_of_type(const ElfFile *file, unsigned type) {
    FOR_EACH (segment, file->segments)
        if (segment->p_type == type)
            return segment;
    return NULL;
}

const GElf_Phdr *elf_file_segment_at(const ElfFile *file, uint64_t address) {
    FOR_EACH (segment, file->segments)
        if (segment->p_type == PT_LOAD && address >= segment->p_vaddr &&
            address - segment->p_vaddr < segment->p_filesz)
            return segment;
    return NULL;
}

const unsigned char *elf_file_bytes_at(const ElfFile *file, uint64_t address, uint64_t size) {
    const GElf_Phdr *segment = elf_file_segment_at(file, address);
    if (!segment || size > segment->p_filesz - (address - segment->p_vaddr))
        return NULL;
    return file->bytes + segment->p_offset + (address - segment->p_vaddr);
}

uint64_t elf_file_number(const ElfFile *file, const unsigned char *bytes, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[elf_file_is_big_endian(file) ? i : size - 1 - i];
    return number;
}
