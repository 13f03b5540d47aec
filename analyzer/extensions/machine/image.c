#include "analyzer/extensions/machine/image.h"

#include <string.h>

/* Older systems lack these. */
enum { TAG_RELR_SIZE = 35, TAG_RELR = 36 };

enum { MOST_SEGMENTS = 16, MOST_ZEROED_BYTES = 64 << 20, IMPORT_SIZE = 16 };

bool image_is_supported(const ElfFile *file) {
    return elf_file_pointer_size(file) == WORD && !elf_file_is_big_endian(file) &&
           (file->header.e_machine == EM_X86_64 || file->header.e_machine == EM_AARCH64);
}

void images_free(Images *images) {
    VEC_FREE(&images->all);
    VEC_FREE(&images->imports);
    map_free(&images->symbols);
}

static void map_segment(Memory *memory, const Image *image, const GElf_Phdr *segment) {
    const unsigned char *bytes =
        elf_file_bytes_at(image->file, segment->p_vaddr, segment->p_filesz);
    uint64_t file_size = bytes ? segment->p_filesz : 0, size = segment->p_memsz;
    size = size > file_size + MOST_ZEROED_BYTES ? file_size + MOST_ZEROED_BYTES : size;
    if (segment->p_vaddr > UINT32_MAX || segment->p_vaddr + size > UINT32_MAX)
        return;
    Span span = {.start = (uint32_t)segment->p_vaddr,
                 .size = (uint32_t)size,
                 .bytes = bytes ? bytes : image->file->bytes,
                 .is_code = segment->p_flags & PF_X};
    memory_map(memory, image->base, span, file_size, segment->p_flags & PF_W);
}

void images_add(Images *images, Memory *memory, const ElfFile *file, const Dynamic *dynamic) {
    Image image = {file, memory_allocate(memory, 0, FILL_ZERO), 0};
    size_t mapped = 0;
    FOR_EACH (segment, file->segments)
        if (segment->p_type == PT_LOAD && mapped++ < MOST_SEGMENTS)
            map_segment(memory, &image, segment);
    VEC_PUSH(&images->all, image);
    FOR_EACH (symbol, dynamic->symbols)
        if (!symbol->imported && !map_has(&images->symbols, symbol->name))
            *map_counter(&images->symbols, symbol->name) = image.base + (uint32_t)symbol->address;
}

Address images_symbol(Images *images, Memory *memory, Str name) {
    size_t *address = map_counter(&images->symbols, name);
    if (!*address) {
        *address = memory_allocate(memory, IMPORT_SIZE, FILL_UNKNOWN);
        memory_region(memory, *address)->symbol = name;
        VEC_PUSH(&images->imports, name);
    }
    return *address;
}

static uint64_t dynamic_value(const Image *image, const Memory *memory, uint64_t tag) {
    enum { MOST_ENTRIES = 4096 };
    const GElf_Phdr *segment = elf_file_segment_of_type(image->file, PT_DYNAMIC);
    for (size_t i = 0; segment && i < MOST_ENTRIES; i++) {
        Address entry = image->base + segment->p_vaddr + i * sizeof(Elf64_Dyn);
        if (memory_word(memory, entry) == tag)
            return memory_word(memory, entry + WORD);
        if (memory_word(memory, entry) == DT_NULL)
            break;
    }
    return 0;
}

typedef struct Relocator {
    Images *images;
    Memory *memory;
    const Image *image;
    Address symbols, names;
} Relocator;

static Address symbol_entry(const Relocator *relocator, uint64_t index) {
    return relocator->symbols + index * sizeof(Elf64_Sym);
}

static uint64_t symbol_value(const Relocator *relocator, uint64_t index) {
    return memory_word(relocator->memory,
                       symbol_entry(relocator, index) + offsetof(Elf64_Sym, st_value));
}

static bool is_defined(const Relocator *relocator, uint64_t index) {
    return memory_load(relocator->memory,
                       symbol_entry(relocator, index) + offsetof(Elf64_Sym, st_shndx), 2)
        .bits;
}

static Address symbol_address(const Relocator *relocator, uint64_t index) {
    Memory *memory = relocator->memory;
    Address entry = symbol_entry(relocator, index);
    const char *name = memory_string(memory, relocator->names + memory_load(memory, entry, 4).bits);
    return name ? images_symbol(relocator->images, memory, str_intern(name)) : 0;
}

static Address thread_block(const Relocator *relocator, uint64_t index) {
    return !index || is_defined(relocator, index) ? relocator->image->thread_data
                                                  : symbol_address(relocator, index);
}

/* The thread pointer is taken to be zero, so an offset from it is the variable's own address. */
static void apply(const Relocator *relocator, Address place, uint64_t info, uint64_t addend) {
    Memory *memory = relocator->memory;
    const Image *image = relocator->image;
    uint64_t index = ELF64_R_SYM(info);
    switch (ELF64_R_TYPE(info)) {
    case R_X86_64_NONE:
        break;
    case R_X86_64_RELATIVE:
    case R_AARCH64_RELATIVE:
        memory_set_word(memory, place, image->base + addend);
        break;
    case R_X86_64_64:
    case R_X86_64_GLOB_DAT:
    case R_X86_64_JUMP_SLOT:
    case R_AARCH64_ABS64:
    case R_AARCH64_GLOB_DAT:
    case R_AARCH64_JUMP_SLOT:
        memory_set_word(memory, place, symbol_address(relocator, index) + addend);
        break;
    case R_X86_64_DTPMOD64:
    case R_AARCH64_TLS_DTPMOD:
        memory_set_word(memory, place, thread_block(relocator, index));
        break;
    case R_X86_64_DTPOFF64:
    case R_AARCH64_TLS_DTPREL:
        memory_set_word(memory, place, symbol_value(relocator, index) + addend);
        break;
    case R_X86_64_TLSDESC:
    case R_AARCH64_TLSDESC:
        memory_set_word(
            memory, place,
            images_symbol(relocator->images, memory, str_intern(THREAD_DESCRIPTOR_FUNCTION)));
        place += WORD;
        /* fall through */
    case R_X86_64_TPOFF64:
    case R_AARCH64_TLS_TPREL:
        memory_set_word(memory, place,
                        thread_block(relocator, index) + symbol_value(relocator, index) + addend);
        break;
    default:
        memory_store(memory, place, WORD, unknown());
    }
}

static bool apply_table(const Relocator *relocator, uint64_t table_tag, uint64_t size_tag) {
    const Image *image = relocator->image;
    uint64_t size = dynamic_value(image, relocator->memory, size_tag);
    const unsigned char *table =
        elf_file_bytes_at(image->file, dynamic_value(image, relocator->memory, table_tag), size);
    for (uint64_t at = 0; table && at + sizeof(Elf64_Rela) <= size; at += sizeof(Elf64_Rela))
        apply(relocator, image->base + (uint32_t)little_endian(table + at, WORD),
              little_endian(table + at + offsetof(Elf64_Rela, r_info), WORD),
              little_endian(table + at + offsetof(Elf64_Rela, r_addend), WORD));
    return table || !size;
}

/* An even entry is an address. An odd one is a bitmap of the 63 words that come next. */
static bool apply_packed_table(const Image *image, Memory *memory) {
    uint64_t size = dynamic_value(image, memory, TAG_RELR_SIZE);
    const unsigned char *table =
        elf_file_bytes_at(image->file, dynamic_value(image, memory, TAG_RELR), size);
    Address next = 0;
    for (uint64_t at = 0; table && at + WORD <= size; at += WORD) {
        uint64_t entry = little_endian(table + at, WORD), bitmap = entry & 1 ? entry >> 1 : 1;
        Address place = entry & 1 ? next : image->base + (uint32_t)entry;
        next = place + (entry & 1 ? 63 * WORD : WORD);
        for (; bitmap; bitmap >>= 1, place += WORD)
            if (bitmap & 1)
                memory_set_word(memory, place, image->base + memory_word(memory, place));
    }
    return table || !size;
}

static void copy_thread_data(Image *image, Memory *memory) {
    const GElf_Phdr *segment = elf_file_segment_of_type(image->file, PT_TLS);
    if (segment)
        memory_copy(memory, image->thread_data, image->base + segment->p_vaddr, segment->p_filesz);
}

bool images_relocate(Images *images, Memory *memory) {
    FOR_EACH (image, images->all) {
        const GElf_Phdr *thread_data = elf_file_segment_of_type(image->file, PT_TLS);
        image->thread_data =
            memory_allocate(memory, thread_data ? thread_data->p_memsz : 0, FILL_ZERO);
        Relocator relocator = {images, memory, image,
                               image->base + dynamic_value(image, memory, DT_SYMTAB),
                               image->base + dynamic_value(image, memory, DT_STRTAB)};
        if (dynamic_value(image, memory, DT_REL) || !apply_packed_table(image, memory) ||
            !apply_table(&relocator, DT_RELA, DT_RELASZ) ||
            !apply_table(&relocator, DT_JMPREL, DT_PLTRELSZ))
            return false;
        copy_thread_data(image, memory);
    }
    return true;
}

void image_list_initializers(const Image *image, const Memory *memory, Addresses *functions) {
    Address table = image->base + dynamic_value(image, memory, DT_INIT_ARRAY);
    uint64_t size = dynamic_value(image, memory, DT_INIT_ARRAYSZ);
    for (uint64_t at = 0; at < size && memory_word(memory, table + at); at += WORD)
        VEC_PUSH(functions, memory_word(memory, table + at));
}

static const Image *image_at(const Images *images, Address address) {
    FOR_EACH (image, images->all)
        if (image->base >> REGION_SHIFT == address >> REGION_SHIFT)
            return image;
    return NULL;
}

bool images_contain(const Images *images, Address address) {
    return image_at(images, address) != NULL;
}

static Address relative_to(Address origin, const Memory *memory, Address field) {
    return origin + sign_extend(memory_load(memory, field, 4).bits, 4);
}

/* Every linker writes .eh_frame_hdr in one encoding: a sorted table of 4-byte offsets. */
Address images_function_end(const Images *images, const Memory *memory, Address address) {
    enum { USUAL_ENCODINGS = 0x3b031b01, COUNT = 8, TABLE = 12, FRAME_LENGTH = 12 };
    const Image *image = image_at(images, address);
    const GElf_Phdr *segment =
        image ? elf_file_segment_of_type(image->file, PT_GNU_EH_FRAME) : NULL;
    Address header = segment ? image->base + segment->p_vaddr : 0;
    if (memory_load(memory, header, 4).bits != USUAL_ENCODINGS)
        return 0;
    uint64_t low = 0, high = memory_load(memory, header + COUNT, 4).bits;
    while (high - low > 1) {
        uint64_t middle = (low + high) / 2;
        *(relative_to(header, memory, header + TABLE + WORD * middle) <= address ? &low : &high) =
            middle;
    }
    Address row = header + TABLE + WORD * low, start = relative_to(header, memory, row);
    Address frame = relative_to(header, memory, row + 4);
    Address end = start + memory_load(memory, frame + FRAME_LENGTH, 4).bits;
    return start <= address && address < end ? end : 0;
}
