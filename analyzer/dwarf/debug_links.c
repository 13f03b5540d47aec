#include "analyzer/dwarf/debug_links.h"

#include "support/text.h"

#include <string.h>

/* A section that starts with a file name, and the bytes that follow it. */
typedef struct Named {
    Str name;
    const unsigned char *rest;
    size_t rest_size;
} Named;

static Named read_named(const ElfFile *file, const char *section, size_t skip) {
    const Elf_Data *data = elf_rawdata(elf_file_section(file, section), NULL);
    if (!data || !data->d_buf || data->d_size <= skip)
        return (Named){0};
    const unsigned char *start = data->d_buf, *end = memchr(start + skip, 0, data->d_size - skip);
    if (!end)
        return (Named){0};
    return (Named){str_intern((const char *)start + skip), end + 1,
                   data->d_size - (size_t)(end + 1 - start)};
}

static Str hexadecimal(const unsigned char *bytes, size_t size) {
    AUTO(text_free) Text text = {0};
    for (size_t i = 0; i < size; i++)
        text_printf(&text, "%02x", bytes[i]);
    return size ? text_intern(&text) : NULL;
}

/* .debug_sup holds a version, a flag, the name, the id's length and the id. */
static DebugLink read_debug_sup(const ElfFile *file) {
    Named named = read_named(file, ".debug_sup", 3);
    if (!named.rest_size)
        return (DebugLink){0};
    return (DebugLink){.name = *named.name ? named.name : NULL,
                       .id = hexadecimal(named.rest + 1, named.rest_size - 1)};
}

static Str build_id_in(Elf_Data *notes) {
    GElf_Nhdr note;
    size_t name = 0, id = 0;
    for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &id));) {
        const unsigned char *bytes = notes->d_buf;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            return hexadecimal(bytes + id, note.n_descsz);
    }
    return NULL;
}

Str debug_links_id(const ElfFile *file) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        bool is_note = gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE;
        Str id = is_note ? build_id_in(elf_getdata(section, NULL)) : NULL;
        if (id)
            return id;
    }
    DebugLink own = read_debug_sup(file);
    return own.name ? NULL : own.id;
}

DebugLink debug_links_detached(const ElfFile *file) {
    Named named = read_named(file, ".gnu_debuglink", 0);
    if (named.rest_size < sizeof(uint32_t))
        return (DebugLink){0};
    const unsigned char *last = named.rest + named.rest_size - sizeof(uint32_t);
    return (DebugLink){.name = named.name,
                       .checksum = (uint32_t)elf_file_number(file, last, sizeof(uint32_t))};
}

DebugLink debug_links_supplement(const ElfFile *file) {
    Named named = read_named(file, ".gnu_debugaltlink", 0);
    if (!named.name)
        return read_debug_sup(file);
    return (DebugLink){.name = named.name, .id = hexadecimal(named.rest, named.rest_size)};
}

uint32_t debug_links_checksum(const ElfFile *file) {
    uint32_t table[256], sum = UINT32_MAX;
    for (uint32_t byte = 0; byte < COUNT_OF(table); byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xEDB88320U : 0);
    }
    for (size_t i = 0; i < file->size; i++)
        sum = table[(sum ^ file->bytes[i]) & 0xFF] ^ sum >> 8;
    return ~sum;
}
