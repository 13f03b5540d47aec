#include "analyzer/elf/dynamic.h"

#include <string.h>

enum { VERSION_HIDDEN = 0x8000 };

typedef struct Version {
    Str node, provider;
} Version;

typedef struct Reader {
    const ElfFile *file;
    Dynamic *out;
    VEC(GElf_Dyn) entries;
    const char *strings;
    size_t strings_size;
    VEC(Version) versions; /* by version index */
} Reader;

/* A field of a version record. Their layout is the same in both classes. */
#define FIELD(reader, bytes, Record, field)                                                        \
    elf_file_number((reader)->file, (bytes) + offsetof(Record, field), sizeof(((Record *)0)->field))

static void reader_free(Reader *reader) {
    VEC_FREE(&reader->entries);
    VEC_FREE(&reader->versions);
}

static Error *damaged(const char *what) {
    return error_new("damaged %s", what);
}

static uint64_t entry_value(const Reader *reader, int64_t tag) {
    FOR_EACH (entry, reader->entries)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

static Error *read_string(const Reader *reader, uint64_t offset, Str *string) {
    const char *end = offset < reader->strings_size
                          ? memchr(reader->strings + offset, 0, reader->strings_size - offset)
                          : NULL;
    if (!end)
        return damaged("string table: a name lies outside it");
    *string = str_intern_n(reader->strings + offset, (size_t)(end - reader->strings) - offset);
    return NULL;
}

static Error *read_entries(Reader *reader) {
    const ElfFile *file = reader->file;
    Elf_Data *data = NULL;
    FOR_EACH (segment, file->segments)
        if (segment->p_type == PT_DYNAMIC && segment->p_filesz)
            data = elf_getdata_rawchunk(file->elf, (int64_t)segment->p_offset, segment->p_filesz,
                                        ELF_T_DYN);
    if (!data)
        return error_new("not a shared library: it has no dynamic section");
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
        VEC_PUSH(&reader->entries, entry);
    reader->strings_size = entry_value(reader, DT_STRSZ);
    reader->strings =
        (const char *)elf_file_bytes_at(file, entry_value(reader, DT_STRTAB), reader->strings_size);
    return reader->strings && reader->strings_size ? NULL : damaged("dynamic section");
}

static void add_member(Reader *reader, MemberKind kind, Str name, Str value) {
    VEC_PUSH(&reader->out->members, (Member){.kind = kind, .name = name, .value = value});
}

static Error *read_names(Reader *reader) {
    Str name = NULL, run_path = NULL;
    FOR_EACH (entry, reader->entries) {
        if (entry->d_tag == DT_SONAME) {
            TRY(read_string(reader, entry->d_un.d_val, &name));
            reader->out->soname = str_length(name) ? name : NULL;
        } else if (entry->d_tag == DT_NEEDED) {
            TRY(read_string(reader, entry->d_un.d_val, &name));
            add_member(reader, MEMBER_NEEDED, name, NULL);
        } else if (entry->d_tag == DT_RUNPATH || (entry->d_tag == DT_RPATH && !run_path)) {
            TRY(read_string(reader, entry->d_un.d_val, &run_path));
        }
    }
    for (const char *at = run_path; at && *at; at += *at == ':') {
        size_t length = strcspn(at, ":");
        if (length)
            add_member(reader, MEMBER_RUN_PATH, str_intern_n(at, length), NULL);
        at += length;
    }
    return NULL;
}

static void set_version(Reader *reader, uint64_t index, Version version) {
    index %= VERSION_HIDDEN;
    while (reader->versions.count <= index)
        VEC_PUSH(&reader->versions, (Version){0});
    reader->versions.items[index] = version;
}

/* Version records are chains of forward offsets, where zero ends the chain. */
static uint64_t next_record(uint64_t address, uint64_t step) {
    return step ? address + step : 0;
}

static Error *read_definitions(Reader *reader) {
    for (uint64_t at = entry_value(reader, DT_VERDEF); at;) {
        const unsigned char *record = elf_file_bytes_at(reader->file, at, sizeof(GElf_Verdef));
        const unsigned char *name =
            record
                ? elf_file_bytes_at(reader->file, at + FIELD(reader, record, GElf_Verdef, vd_aux),
                                    sizeof(GElf_Verdaux))
                : NULL;
        if (!name)
            return damaged("version definitions");
        if (!(FIELD(reader, record, GElf_Verdef, vd_flags) & VER_FLG_BASE)) {
            Version version = {0};
            TRY(read_string(reader, FIELD(reader, name, GElf_Verdaux, vda_name), &version.node));
            set_version(reader, FIELD(reader, record, GElf_Verdef, vd_ndx), version);
            add_member(reader, MEMBER_VERSION_NODE, version.node, NULL);
        }
        at = next_record(at, FIELD(reader, record, GElf_Verdef, vd_next));
    }
    return NULL;
}

static Error *read_required_nodes(Reader *reader, uint64_t at, Str provider) {
    while (at) {
        const unsigned char *record = elf_file_bytes_at(reader->file, at, sizeof(GElf_Vernaux));
        if (!record || reader->out->members.count > VERSION_HIDDEN)
            return damaged("version requirements");
        Version version = {.provider = provider};
        TRY(read_string(reader, FIELD(reader, record, GElf_Vernaux, vna_name), &version.node));
        set_version(reader, FIELD(reader, record, GElf_Vernaux, vna_other), version);
        add_member(reader, MEMBER_REQUIREMENT, version.node, provider);
        at = next_record(at, FIELD(reader, record, GElf_Vernaux, vna_next));
    }
    return NULL;
}

static int compare_requirements(const void *left_slot, const void *right_slot) {
    const Member *left = left_slot, *right = right_slot;
    int order = str_compare(left->value, right->value);
    return order ? order : strverscmp(left->name, right->name);
}

static Error *read_requirements(Reader *reader) {
    MemberVec *members = &reader->out->members;
    size_t first = members->count;
    for (uint64_t at = entry_value(reader, DT_VERNEED); at;) {
        const unsigned char *record = elf_file_bytes_at(reader->file, at, sizeof(GElf_Verneed));
        if (!record)
            return damaged("version requirements");
        Str provider = NULL;
        TRY(read_string(reader, FIELD(reader, record, GElf_Verneed, vn_file), &provider));
        TRY(read_required_nodes(reader, at + FIELD(reader, record, GElf_Verneed, vn_aux),
                                provider));
        at = next_record(at, FIELD(reader, record, GElf_Verneed, vn_next));
    }
    /* Linkers list them in the order of their hash tables. */
    if (members->count > first)
        vec_sort(members->items + first, members->count - first, sizeof(Member),
                 compare_requirements);
    return NULL;
}

/* Zero if the file does not hold it. */
static uint64_t number_at(const ElfFile *file, uint64_t address, size_t size) {
    const unsigned char *bytes = elf_file_bytes_at(file, address, size);
    return bytes ? elf_file_number(file, bytes, size) : 0;
}

/* One past the end of the last chain; zero if no symbol is hashed. */
static uint64_t count_in_gnu_hash(const ElfFile *file, uint64_t table) {
    uint64_t bucket_count = number_at(file, table, 4), first = number_at(file, table + 4, 4);
    uint64_t buckets = table + 16 + number_at(file, table + 8, 4) * elf_file_pointer_size(file);
    if (!elf_file_bytes_at(file, buckets, 4 * bucket_count))
        return 0;
    uint64_t last = 0;
    for (uint64_t i = 0; i < bucket_count; i++) {
        uint64_t start = number_at(file, buckets + 4 * i, 4);
        last = start > last ? start : last;
    }
    if (!last || last < first)
        return 0;
    uint64_t link = buckets + 4 * (bucket_count + last - first);
    for (; elf_file_bytes_at(file, link, 4) && !(number_at(file, link, 4) & 1); link += 4)
        last++;
    return last + 1;
}

/* The dynamic section does not say how many symbols there are. */
static uint64_t count_symbols(const Reader *reader, size_t symbol_size) {
    const ElfFile *file = reader->file;
    GElf_Shdr section;
    if (gelf_getshdr(elf_file_section(file, ".dynsym"), &section))
        return section.sh_size / symbol_size;
    uint64_t hash = entry_value(reader, DT_HASH), gnu_hash = entry_value(reader, DT_GNU_HASH);
    size_t word = file->header.e_machine == EM_S390 ? elf_file_pointer_size(file) : 4;
    if (hash)
        return number_at(file, hash + word, word);
    uint64_t count = gnu_hash ? count_in_gnu_hash(file, gnu_hash) : 0;
    if (count)
        return count;
    /* With imports alone, the table ends where the next one starts. */
    static const int64_t neighbours[] = {DT_STRTAB, DT_VERSYM, DT_VERNEED, DT_GNU_HASH};
    uint64_t start = entry_value(reader, DT_SYMTAB), end = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        uint64_t address = entry_value(reader, neighbours[i]);
        end = address > start && address < end ? address : end;
    }
    return (end - start) / symbol_size;
}

static bool is_linker_artefact(const char *name) {
    static const char names[] =
        "_init _fini _edata _end _etext __etext __bss_start __bss_start__ __bss_end__ _bss_end__ "
        "__end__ __data_start _DYNAMIC _GLOBAL_OFFSET_TABLE_ _PROCEDURE_LINKAGE_TABLE_ _SDA_BASE_ "
        "_SDA2_BASE_ __exidx_start __exidx_end __dso_handle __gmon_start__ __TMC_END__ _fbss "
        "_fdata _ftext _gp __gnu_local_gp __ehdr_start __executable_start __global_pointer$ "
        "_ITM_registerTMCloneTable _ITM_deregisterTMCloneTable _Jv_RegisterClasses";
    return starts_with(name, "_") && !starts_with(name, "_Z") && word_in(name, names);
}

static EntityKind kind_of(const Reader *reader, const GElf_Sym *symbol) {
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    if (type != STT_NOTYPE)
        return type == STT_FUNC || type == STT_GNU_IFUNC ? ENTITY_FUNCTION : ENTITY_VARIABLE;
    const GElf_Phdr *segment = elf_file_segment_at(reader->file, symbol->st_value);
    bool code = symbol->st_shndx != SHN_ABS && segment && (segment->p_flags & PF_X);
    return code || symbol->st_shndx == SHN_UNDEF ? ENTITY_FUNCTION : ENTITY_VARIABLE;
}

static Flags flags_of(const GElf_Sym *symbol) {
    unsigned binding = GELF_ST_BIND(symbol->st_info), type = GELF_ST_TYPE(symbol->st_info);
    return (binding == STB_WEAK ? FLAG(WEAK) : 0) | (binding == STB_GNU_UNIQUE ? FLAG(UNIQUE) : 0) |
           (type == STT_TLS ? FLAG(THREAD_LOCAL) : 0) |
           (type == STT_GNU_IFUNC ? FLAG(INDIRECT) : 0) |
           (GELF_ST_VISIBILITY(symbol->st_other) == STV_PROTECTED ? FLAG(PROTECTED) : 0);
}

static Error *add_symbol(Reader *reader, const GElf_Sym *raw, uint64_t version_index) {
    unsigned visibility = GELF_ST_VISIBILITY(raw->st_other);
    if (GELF_ST_BIND(raw->st_info) == STB_LOCAL || visibility == STV_HIDDEN ||
        visibility == STV_INTERNAL)
        return NULL;
    uint64_t index = version_index % VERSION_HIDDEN;
    Version version = index < reader->versions.count ? reader->versions.items[index] : (Version){0};
    DynamicSymbol symbol = {
        .node = version.node,
        .provider = version.provider,
        .kind = kind_of(reader, raw),
        /* A program defines its copy of a library's variable under the library's version. */
        .imported = raw->st_shndx == SHN_UNDEF || version.provider,
        .flags = flags_of(raw),
        .address = raw->st_value,
        .size = raw->st_size,
    };
    TRY(read_string(reader, raw->st_name, &symbol.name));
    bool marks_node = raw->st_shndx == SHN_ABS && symbol.name == symbol.node;
    if (!str_length(symbol.name) || marks_node || is_linker_artefact(symbol.name))
        return NULL;
    if ((version_index & VERSION_HIDDEN) && !symbol.imported)
        symbol.flags |= FLAG(OLD_VERSION);
    VEC_PUSH(&reader->out->symbols, symbol);
    return NULL;
}

static Error *read_symbols(Reader *reader) {
    const ElfFile *file = reader->file;
    size_t symbol_size = gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT);
    uint64_t count = count_symbols(reader, symbol_size);
    const unsigned char *bytes =
        count && count < INT32_MAX
            ? elf_file_bytes_at(file, entry_value(reader, DT_SYMTAB), count * symbol_size)
            : NULL;
    Elf_Data *table =
        bytes ? elf_getdata_rawchunk(file->elf, bytes - file->bytes, count * symbol_size, ELF_T_SYM)
              : NULL;
    if (!table)
        return damaged("symbol table");
    uint64_t versions_at = entry_value(reader, DT_VERSYM);
    const unsigned char *versions =
        versions_at ? elf_file_bytes_at(file, versions_at, 2 * count) : NULL;
    if (versions_at && !versions)
        return damaged("symbol versions");
    for (size_t i = 1; i < count; i++) {
        GElf_Sym symbol;
        if (!gelf_getsym(table, (int)i, &symbol))
            return damaged("symbol table");
        TRY(add_symbol(reader, &symbol, versions ? elf_file_number(file, versions + 2 * i, 2) : 0));
    }
    return NULL;
}

Error *dynamic_read(const ElfFile *file, Dynamic *dynamic) {
    AUTO(reader_free) Reader reader = {.file = file, .out = dynamic};
    TRY(read_entries(&reader));
    TRY(read_names(&reader));
    TRY(read_definitions(&reader));
    TRY(read_requirements(&reader));
    return read_symbols(&reader);
}

void dynamic_free(Dynamic *dynamic) {
    VEC_FREE(&dynamic->members);
    VEC_FREE(&dynamic->symbols);
}
