#include "analyzer/dwarf/adapter/sections.h"

#include "analyzer/elf/decompress.h"

#include <string.h>

#define AS_SECTION_NAME(id, name) name,
static const char *const short_names[] = {DEBUG_SECTIONS(AS_SECTION_NAME)};

static Str full_name(SectionId id, bool split) {
    bool is_index = id == SECTION_CU_INDEX || id == SECTION_TU_INDEX;
    return str_format(".debug_%s%s", short_names[id], split && !is_index ? ".dwo" : "");
}

static Error *cannot_unpack(const Section *section) {
    return error_new("damaged debug info (%s cannot be decompressed)", section->name);
}

/* Few builds of libelf support zstd. */
static Error *unpack_zstd(const ElfFile *file, const Elf_Data *data, size_t size, Section *part) {
    size_t skip = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
    part->bytes = memory_zeroed(size + 1, 1);
    part->size = size;
    part->owned = true;
    const Error *failure = decompress(COMPRESSION_ZSTD, (const char *)data->d_buf + skip,
                                      data->d_size - skip, (char *)part->bytes, size);
    if (failure && failure->code == ERROR_SYSTEM)
        return error_coded(ERROR_SYSTEM, "its debug info is %s", failure->message);
    return failure ? cannot_unpack(part) : NULL;
}

static Error *read_part(const ElfFile *file, Elf_Scn *source, bool gnu_style, Section *part) {
    enum { COMPRESSED_WITH_ZSTD = 2 };
    GElf_Chdr header;
    bool compressed = gelf_getchdr(source, &header);
    bool zstd = compressed && header.ch_type == COMPRESSED_WITH_ZSTD;
    if (compressed ? !zstd && elf_compress(source, 0, 0) < 0
                   : gnu_style && elf_compress_gnu(source, 0, 0) < 0)
        return cannot_unpack(part);
    const Elf_Data *data = elf_getdata(source, NULL);
    if (!data || !data->d_buf)
        return error_new("damaged debug info (%s is truncated)", part->name);
    if (zstd)
        return unpack_zstd(file, data, header.ch_size, part);
    part->bytes = data->d_buf;
    part->size = data->d_size;
    return NULL;
}

static void section_free(Section *section) {
    if (section->owned)
        memory_release(&section->bytes);
}

/* A .dwo file is never linked, so each of its type units is still in a separate section. */
static void append(Section *section, const Section *part) {
    unsigned char *bytes =
        memory_resize(section->owned ? section->bytes : NULL, section->size + part->size, 1);
    if (!section->owned)
        memcpy(bytes, section->bytes, section->size);
    memcpy(bytes + section->size, part->bytes, part->size);
    *section = (Section){section->name, bytes, section->size + part->size, true};
}

static Error *add_part(Sections *sections, SectionId id, Str name, Elf_Scn *source,
                       bool gnu_style) {
    Section *section = &sections->items[id];
    AUTO(section_free) Section part = {.name = name};
    TRY(read_part(&sections->elf, source, gnu_style, &part));
    if (section->bytes && part.bytes) {
        append(section, &part);
    } else if (part.size) {
        *section = part;
        part.owned = false;
    }
    return NULL;
}

Error *sections_load(Sections *sections, const char *path, bool split) {
    TRY(elf_file_open_sections(path, &sections->elf));
    Elf *elf = sections->elf.elf;
    Str wanted[SECTION_COUNT];
    for (SectionId id = 0; id < SECTION_COUNT; id++)
        wanted[id] = full_name(id, split);
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *source = NULL; (source = elf_nextscn(elf, source));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(source, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || *name != '.' || header.sh_type == SHT_NOBITS || !header.sh_size)
            continue;
        bool gnu_style = name[1] == 'z';
        for (SectionId id = 0; id < SECTION_COUNT; id++)
            if (str_equal(name + 1 + gnu_style, wanted[id] + 1))
                TRY(add_part(sections, id, wanted[id], source, gnu_style));
    }
    return NULL;
}

void sections_free(Sections *sections) {
    for (SectionId id = 0; id < SECTION_COUNT; id++)
        section_free(&sections->items[id]);
    elf_file_close(&sections->elf);
}

uint64_t section_read(SectionReader *reader, size_t size) {
    const Section *section = &reader->sections->items[reader->id];
    if (reader->offset >= section->size || size > section->size - reader->offset) {
        reader->offset = section->size;
        return 0;
    }
    reader->offset += size;
    return elf_file_number(&reader->sections->elf, section->bytes + reader->offset - size, size);
}

uint64_t section_read_leb128(SectionReader *reader) {
    uint64_t number = 0, byte = 0x80;
    for (unsigned shift = 0; byte & 0x80 && shift < 64; shift += 7) {
        byte = section_read(reader, 1);
        number |= (byte & 0x7F) << shift;
    }
    return number;
}
