#include "analyzer/elf/object_file.h"

#include "packages/file_kind.h"
#include "support/file.h"
#include "support/map.h"

#include <ar.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

typedef struct Reader {
    int descriptor;
    Dynamic *out;
    Map numbers; /* a symbol's name -> 1 + its index */
    ObjectVisitor *visit;
    void *context;
} Reader;

static void reader_free(Reader *reader) {
    descriptor_close(&reader->descriptor);
    map_free(&reader->numbers);
}

static void elf_release(Elf **elf) {
    elf_end(*elf);
}

/* As for the linker, a definition beats an import, and a strong symbol a weak one. */
static int strength_of(const DynamicSymbol *symbol) {
    return 2 * !symbol->imported + !HAS(symbol, WEAK);
}

static void add_symbol(Reader *reader, DynamicSymbol symbol) {
    size_t *number = map_counter(&reader->numbers, symbol.name);
    if (!*number) {
        VEC_PUSH(&reader->out->symbols, symbol);
        *number = reader->out->symbols.count;
    } else if (strength_of(&symbol) > strength_of(&reader->out->symbols.items[*number - 1])) {
        reader->out->symbols.items[*number - 1] = symbol;
    }
}

static EntityKind kind_of(const ElfFile *object, const GElf_Sym *symbol) {
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    GElf_Shdr section;
    bool is_code = type == STT_NOTYPE
                       ? symbol->st_shndx == SHN_UNDEF ||
                             (gelf_getshdr(elf_getscn(object->elf, symbol->st_shndx), &section) &&
                              section.sh_flags & SHF_EXECINSTR)
                       : type == STT_FUNC || type == STT_GNU_IFUNC;
    return is_code ? ENTITY_FUNCTION : ENTITY_VARIABLE;
}

static Error *read_object(Reader *reader, Elf *elf) {
    AUTO(elf_file_close) ElfFile object = {0};
    TRY(elf_file_adopt(elf, &object));
    if (object.header.e_type != ET_REL || object.header.e_machine == EM_CUDA)
        return error_new("not an object file of host code");
    SymbolTable table;
    TRY(elf_file_symbol_table(&object, &table));
    GElf_Sym raw;
    for (int i = 1; gelf_getsym(table.data, i, &raw); i++) {
        if (GELF_ST_BIND(raw.st_info) == STB_LOCAL)
            continue;
        const char *name = elf_strptr(elf, table.names, raw.st_name);
        if (!name)
            return error_new("damaged symbol table");
        if (str_equal(name, "__gnu_lto_slim"))
            return error_new("GCC's LTO code, which sigtrail does not read");
        /* A dot or a dollar marks what a compiler made up, and a single @ a retired version. */
        size_t length = identifier_length(name);
        if (!length || (name[length] && !starts_with(name + length, "@@")) ||
            is_linker_artefact(name))
            continue;
        unsigned visibility = GELF_ST_VISIBILITY(raw.st_other);
        DynamicSymbol symbol = {.name = str_intern_n(name, length),
                                .kind = kind_of(&object, &raw),
                                .imported = raw.st_shndx == SHN_UNDEF,
                                .flags = elf_symbol_flags(&raw),
                                .size = raw.st_size};
        flags_set_if(&symbol.flags, FLAG_PRIVATE,
                     !symbol.imported && (visibility == STV_HIDDEN || visibility == STV_INTERNAL));
        add_symbol(reader, symbol);
    }
    reader->visit(reader->context, &object, reader->descriptor, (uint64_t)elf_getbase(elf));
    return NULL;
}

/* Takes over the handle. The index of symbols, and text such as a licence, are passed over. */
static Error *read_member(Reader *reader, Elf *member) {
    if (elf_kind(member) == ELF_K_ELF)
        return read_object(reader, member);
    AUTO(elf_release) Elf *other = member;
    char head[64];
    const Elf_Arhdr *header = elf_getarhdr(other);
    size_t size = (uint64_t)header->ar_size < sizeof head ? (size_t)header->ar_size : sizeof head;
    if (*header->ar_name == '/' || starts_with(header->ar_name, "__.SYMDEF") ||
        (pread(reader->descriptor, head, size, elf_getbase(other)) == (ssize_t)size &&
         !memchr(head, '\0', size)))
        return NULL;
    const char *format = foreign_format_of(head, size);
    return error_new("%s, which sigtrail does not read", format ? format : "code that is not ELF");
}

static Error *read_members(Reader *reader, Elf *archive) {
    uint64_t end = SARMAG, size = (uint64_t)lseek(reader->descriptor, 0, SEEK_END);
    while (end < size) {
        Elf *member = elf_rand(archive, end) == end
                          ? elf_begin(reader->descriptor, ELF_C_READ_MMAP, archive)
                          : NULL;
        const Elf_Arhdr *header = elf_getarhdr(member);
        if (!header || !header->ar_name || header->ar_size < 0) {
            elf_end(member);
            return error_new("a damaged or truncated static library");
        }
        end += sizeof(struct ar_hdr) + (uint64_t)header->ar_size;
        end += end % 2;
        Str name = str_intern(header->ar_name);
        TRY(error_in(name, read_member(reader, member)));
    }
    return NULL;
}

Error *object_file_read(const char *path, Dynamic *linkable, ObjectVisitor *visit, void *context) {
    AUTO(reader_free)
    Reader reader = {open(path, O_RDONLY | O_CLOEXEC), linkable, {0}, visit, context};
    char magic[SARMAG] = {0};
    if (reader.descriptor < 0 || pread(reader.descriptor, magic, sizeof magic, 0) < 0)
        return error_from_errno(NULL);
    /* Its members are paths, which could lead anywhere. */
    if (memcmp(magic, "!<thin>\n", SARMAG) == 0)
        return error_new("a thin archive, which holds no code; give its object files");
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(reader.descriptor, ELF_C_READ_MMAP, NULL);
    if (elf_kind(elf) != ELF_K_AR)
        return read_object(&reader, elf);
    AUTO(elf_release) Elf *archive = elf;
    return read_members(&reader, archive);
}
