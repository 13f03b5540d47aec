#include "analyzer/elf/dynamic.h"

#include "support/map.h"

#include <string.h>

enum { VERSION_HIDDEN = 0x8000 };
enum { TAG_RELR_SIZE = 35 }; /* DT_RELRSZ, which older systems lack */

typedef struct Version {
    Str node, provider;
} Version;

typedef struct DynamicView {
    const ElfFile *file;
    Dynamic *out;
    VEC(GElf_Dyn) entries;
    const char *strings;
    size_t strings_size;
    VEC(Version) versions; /* by version index */
} DynamicView;

/* Reads a field of a version record, whose layout is the same in ELF32 and ELF64. */
#define FIELD(view, bytes, Record, field)                                                          \
    elf_file_number((view)->file, (bytes) + offsetof(Record, field), sizeof(((Record *)0)->field))

static void view_free(DynamicView *view) {
    VEC_FREE(&view->entries);
    VEC_FREE(&view->versions);
}

static Error *damaged(const char *what) {
    return error_new("damaged %s", what);
}

static uint64_t entry_value(const DynamicView *view, int64_t tag) {
    FOR_EACH (entry, view->entries)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

static Error *read_string(const DynamicView *view, uint64_t offset, Str *string) {
    const char *end = offset < view->strings_size
                          ? memchr(view->strings + offset, 0, view->strings_size - offset)
                          : NULL;
    if (!end)
        return damaged("string table: a name lies outside it");
    *string = str_intern_n(view->strings + offset, (size_t)(end - view->strings) - offset);
    return NULL;
}

static Error *read_entries(DynamicView *view) {
    const ElfFile *file = view->file;
    Elf_Data *data = NULL;
    FOR_EACH (segment, file->segments)
        if (segment->p_type == PT_DYNAMIC && segment->p_filesz)
            data = elf_getdata_rawchunk(file->elf, (int64_t)segment->p_offset, segment->p_filesz,
                                        ELF_T_DYN);
    if (!data)
        return error_new("not a shared library: it has no dynamic section");
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
        VEC_PUSH(&view->entries, entry);
    view->strings_size = entry_value(view, DT_STRSZ);
    view->strings =
        (const char *)elf_file_bytes_at(file, entry_value(view, DT_STRTAB), view->strings_size);
    return view->strings && view->strings_size ? NULL : damaged("dynamic section");
}

static void add_member(DynamicView *view, MemberKind kind, Str name, Str soname) {
    VEC_PUSH(&view->out->members, (Member){.kind = kind, .name = name, .soname = soname});
}

static Error *read_names(DynamicView *view) {
    Str name = NULL, run_path = NULL;
    FOR_EACH (entry, view->entries) {
        if (entry->d_tag == DT_SONAME) {
            TRY(read_string(view, entry->d_un.d_val, &name));
            view->out->soname = str_length(name) ? name : NULL;
        } else if (entry->d_tag == DT_NEEDED) {
            TRY(read_string(view, entry->d_un.d_val, &name));
            add_member(view, MEMBER_NEEDED, name, NULL);
        } else if (entry->d_tag == DT_RUNPATH || (entry->d_tag == DT_RPATH && !run_path)) {
            TRY(read_string(view, entry->d_un.d_val, &run_path));
            view->out->passes_run_path_on = entry->d_tag == DT_RPATH;
        }
    }
    for (const char *at = run_path; at && *at; at += *at == ':') {
        size_t length = strcspn(at, ":");
        if (length)
            add_member(view, MEMBER_RUN_PATH, str_intern_n(at, length), NULL);
        at += length;
    }
    return NULL;
}

static void set_version(DynamicView *view, uint64_t index, Version version) {
    index %= VERSION_HIDDEN;
    while (view->versions.count <= index)
        VEC_PUSH(&view->versions, (Version){0});
    view->versions.items[index] = version;
}

/* Version records are chains of forward offsets, where zero ends the chain. */
static uint64_t next_record(uint64_t address, uint64_t step) {
    return step ? address + step : 0;
}

static Error *read_definitions(DynamicView *view) {
    for (uint64_t at = entry_value(view, DT_VERDEF); at;) {
        const unsigned char *record = elf_file_bytes_at(view->file, at, sizeof(GElf_Verdef));
        const unsigned char *name =
            record ? elf_file_bytes_at(view->file, at + FIELD(view, record, GElf_Verdef, vd_aux),
                                       sizeof(GElf_Verdaux))
                   : NULL;
        if (!name)
            return damaged("version definitions");
        if (!(FIELD(view, record, GElf_Verdef, vd_flags) & VER_FLG_BASE)) {
            Version version = {0};
            TRY(read_string(view, FIELD(view, name, GElf_Verdaux, vda_name), &version.node));
            set_version(view, FIELD(view, record, GElf_Verdef, vd_ndx), version);
            add_member(view, MEMBER_VERSION_NODE, version.node, NULL);
        }
        at = next_record(at, FIELD(view, record, GElf_Verdef, vd_next));
    }
    return NULL;
}

static Error *read_required_nodes(DynamicView *view, uint64_t at, Str provider) {
    while (at) {
        const unsigned char *record = elf_file_bytes_at(view->file, at, sizeof(GElf_Vernaux));
        if (!record || view->out->members.count > VERSION_HIDDEN)
            return damaged("version requirements");
        Version version = {.provider = provider};
        TRY(read_string(view, FIELD(view, record, GElf_Vernaux, vna_name), &version.node));
        set_version(view, FIELD(view, record, GElf_Vernaux, vna_other), version);
        add_member(view, MEMBER_REQUIREMENT, version.node, provider);
        at = next_record(at, FIELD(view, record, GElf_Vernaux, vna_next));
    }
    return NULL;
}

static int compare_requirements(const void *left_slot, const void *right_slot) {
    const Member *left = left_slot, *right = right_slot;
    int order = str_compare(left->soname, right->soname);
    return order ? order : strverscmp(left->name, right->name);
}

static Error *read_requirements(DynamicView *view) {
    MemberVec *members = &view->out->members;
    size_t first = members->count;
    for (uint64_t at = entry_value(view, DT_VERNEED); at;) {
        const unsigned char *record = elf_file_bytes_at(view->file, at, sizeof(GElf_Verneed));
        if (!record)
            return damaged("version requirements");
        Str provider = NULL;
        TRY(read_string(view, FIELD(view, record, GElf_Verneed, vn_file), &provider));
        TRY(read_required_nodes(view, at + FIELD(view, record, GElf_Verneed, vn_aux), provider));
        at = next_record(at, FIELD(view, record, GElf_Verneed, vn_next));
    }
    /* Sort, because linkers list requirements in the order of their internal hash tables. */
    if (members->count > first)
        vec_sort(members->items + first, members->count - first, sizeof(Member),
                 compare_requirements);
    return NULL;
}

/* The number at a virtual address; zero if the file has no bytes there. */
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
static uint64_t count_symbols(const DynamicView *view, size_t symbol_size) {
    const ElfFile *file = view->file;
    GElf_Shdr section;
    if (gelf_getshdr(elf_file_section(file, ".dynsym"), &section))
        return section.sh_size / symbol_size;
    uint64_t hash = entry_value(view, DT_HASH), gnu_hash = entry_value(view, DT_GNU_HASH);
    size_t word = file->header.e_machine == EM_S390 ? elf_file_pointer_size(file) : 4;
    if (hash)
        return number_at(file, hash + word, word);
    uint64_t count = gnu_hash ? count_in_gnu_hash(file, gnu_hash) : 0;
    if (count)
        return count;
    /* A file with only imports hashes no symbols. Assume that the table ends at the next table. */
    static const int64_t neighbours[] = {DT_STRTAB, DT_VERSYM, DT_VERNEED, DT_GNU_HASH};
    uint64_t start = entry_value(view, DT_SYMTAB), end = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        uint64_t address = entry_value(view, neighbours[i]);
        end = address > start && address < end ? address : end;
    }
    return (end - start) / symbol_size;
}

bool is_linker_artefact(const char *name) {
    static const char names[] =
        "_init _fini _edata _end _etext __etext __bss_start __bss_start__ __bss_end__ _bss_end__ "
        "__end__ __data_start _DYNAMIC _GLOBAL_OFFSET_TABLE_ _PROCEDURE_LINKAGE_TABLE_ _SDA_BASE_ "
        "_SDA2_BASE_ __exidx_start __exidx_end __dso_handle __gmon_start__ __TMC_END__ _fbss "
        "_fdata _ftext _gp __gnu_local_gp __ehdr_start __executable_start __global_pointer$ "
        "_ITM_registerTMCloneTable _ITM_deregisterTMCloneTable _Jv_RegisterClasses";
    return starts_with(name, "_") && !starts_with(name, "_Z") && word_in(name, names);
}

static EntityKind kind_of(const DynamicView *view, const GElf_Sym *symbol) {
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    if (type != STT_NOTYPE)
        return type == STT_FUNC || type == STT_GNU_IFUNC ? ENTITY_FUNCTION : ENTITY_VARIABLE;
    const GElf_Phdr *segment = elf_file_segment_at(view->file, symbol->st_value);
    bool code = symbol->st_shndx != SHN_ABS && segment && (segment->p_flags & PF_X);
    return code || symbol->st_shndx == SHN_UNDEF ? ENTITY_FUNCTION : ENTITY_VARIABLE;
}

Flags elf_symbol_flags(const GElf_Sym *symbol) {
    unsigned binding = GELF_ST_BIND(symbol->st_info), type = GELF_ST_TYPE(symbol->st_info);
    return FLAGS_UNION(
        flag_if(FLAG_WEAK, binding == STB_WEAK), flag_if(FLAG_UNIQUE, binding == STB_GNU_UNIQUE),
        flag_if(FLAG_THREAD_LOCAL, type == STT_TLS), flag_if(FLAG_INDIRECT, type == STT_GNU_IFUNC),
        flag_if(FLAG_PROTECTED, GELF_ST_VISIBILITY(symbol->st_other) == STV_PROTECTED));
}

static Error *add_symbol(DynamicView *view, const GElf_Sym *raw, uint64_t version_index,
                         bool is_copy) {
    unsigned visibility = GELF_ST_VISIBILITY(raw->st_other);
    if (GELF_ST_BIND(raw->st_info) == STB_LOCAL || visibility == STV_HIDDEN ||
        visibility == STV_INTERNAL)
        return NULL;
    uint64_t index = version_index % VERSION_HIDDEN;
    Version version = index < view->versions.count ? view->versions.items[index] : (Version){0};
    DynamicSymbol symbol = {
        .node = version.node,
        .provider = version.provider,
        .kind = kind_of(view, raw),
        /* A program defines its copy of a library's variable under the library's version. */
        .imported = raw->st_shndx == SHN_UNDEF || version.provider,
        .is_untyped = GELF_ST_TYPE(raw->st_info) == STT_NOTYPE,
        .is_copy = is_copy,
        .flags = elf_symbol_flags(raw),
        .address = raw->st_value,
        .size = raw->st_size,
    };
    TRY(read_string(view, raw->st_name, &symbol.name));
    bool marks_node = raw->st_shndx == SHN_ABS && symbol.name == symbol.node;
    if (!str_length(symbol.name) || marks_node || is_linker_artefact(symbol.name))
        return NULL;
    if ((version_index & VERSION_HIDDEN) && !symbol.imported)
        flags_set(&symbol.flags, FLAG_OLD_VERSION);
    VEC_PUSH(&view->out->symbols, symbol);
    return NULL;
}

/* The types of relocation that matter here. */
typedef struct RelocationTypes {
    unsigned machine, copy;
    unsigned thread_offset; /* from the thread pointer, which only static TLS has */
} RelocationTypes;

static const RelocationTypes *relocation_types(const ElfFile *file) {
    static const RelocationTypes known[] = {{EM_X86_64, R_X86_64_COPY, R_X86_64_TPOFF64},
                                            {EM_386, R_386_COPY, R_386_TLS_TPOFF},
                                            {EM_AARCH64, R_AARCH64_COPY, R_AARCH64_TLS_TPREL},
                                            {EM_ARM, R_ARM_COPY, R_ARM_TLS_TPOFF32},
                                            {EM_PPC64, R_PPC64_COPY, R_PPC64_TPREL64},
                                            {EM_PPC, R_PPC_COPY, R_PPC_TPREL32},
                                            {EM_S390, R_390_COPY, R_390_TLS_TPOFF},
                                            {EM_RISCV, R_RISCV_COPY, R_RISCV_TLS_TPREL64}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].machine == file->header.e_machine)
            return &known[i];
    return NULL;
}

/* Adds 1 + the index of each symbol that has a relocation of the `wanted` type. */
static void find_relocated(const DynamicView *view, unsigned wanted, Map *symbols) {
    static const struct {
        int64_t table, size, relative_count;
        size_t words;
    } tables[] = {{DT_RELA, DT_RELASZ, DT_RELACOUNT, 3}, {DT_REL, DT_RELSZ, DT_RELCOUNT, 2}};
    const ElfFile *file = view->file;
    size_t word = elf_file_pointer_size(file);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        uint64_t size = entry_value(view, tables[i].size), step = word * tables[i].words;
        const unsigned char *bytes =
            size ? elf_file_bytes_at(file, entry_value(view, tables[i].table), size) : NULL;
        /* Relative relocations come first, and are most of the table. */
        for (uint64_t n = entry_value(view, tables[i].relative_count); bytes && n < size / step;
             n++) {
            uint64_t info = elf_file_number(file, bytes + n * step + word, word);
            if ((word == 8 ? ELF64_R_TYPE(info) : ELF32_R_TYPE(info)) == wanted)
                map_slot(symbols, 1 + (word == 8 ? ELF64_R_SYM(info) : ELF32_R_SYM(info)));
        }
    }
}

static Error *read_symbols(DynamicView *view) {
    const ElfFile *file = view->file;
    size_t symbol_size = gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT);
    uint64_t count = count_symbols(view, symbol_size);
    const unsigned char *bytes =
        count && count < INT32_MAX
            ? elf_file_bytes_at(file, entry_value(view, DT_SYMTAB), count * symbol_size)
            : NULL;
    Elf_Data *table =
        bytes ? elf_getdata_rawchunk(file->elf, bytes - file->bytes, count * symbol_size, ELF_T_SYM)
              : NULL;
    if (!table)
        return damaged("symbol table");
    uint64_t versions_at = entry_value(view, DT_VERSYM);
    const unsigned char *versions =
        versions_at ? elf_file_bytes_at(file, versions_at, 2 * count) : NULL;
    if (versions_at && !versions)
        return damaged("symbol versions");
    AUTO(map_free) Map copies = {0}, fixed = {0};
    const RelocationTypes *types = relocation_types(file);
    if (types && view->out->is_program)
        find_relocated(view, types->copy, &copies);
    /* DF_STATIC_TLS is only a fallback: some linkers omit it, and it is also set for the use of
     * another library's data. A local variable's relocation has the symbol 0. */
    if (types && elf_file_segment_of_type(file, PT_TLS))
        find_relocated(view, types->thread_offset, &fixed);
    view->out->has_static_tls =
        types ? map_find(&fixed, 1) != NULL : (entry_value(view, DT_FLAGS) & DF_STATIC_TLS) != 0;
    for (size_t i = 1; i < count; i++) {
        GElf_Sym symbol;
        if (!gelf_getsym(table, (int)i, &symbol))
            return damaged("symbol table");
        view->out->has_static_tls |= symbol.st_shndx != SHN_UNDEF && map_find(&fixed, 1 + i);
        TRY(add_symbol(view, &symbol, versions ? elf_file_number(file, versions + 2 * i, 2) : 0,
                       map_find(&copies, 1 + i) != NULL));
    }
    return NULL;
}

Error *dynamic_read(const ElfFile *file, Dynamic *dynamic) {
    AUTO(view_free) DynamicView view = {.file = file, .out = dynamic};
    TRY(read_entries(&view));
    TRY(read_names(&view));
    TRY(read_definitions(&view));
    TRY(read_requirements(&view));
    dynamic->has_packed_relocations = entry_value(&view, TAG_RELR_SIZE) != 0;
    dynamic->refuses_dlopen = entry_value(&view, DT_FLAGS_1) & DF_1_NOOPEN;
    return read_symbols(&view);
}

void dynamic_free(Dynamic *dynamic) {
    VEC_FREE(&dynamic->members);
    VEC_FREE(&dynamic->symbols);
}
