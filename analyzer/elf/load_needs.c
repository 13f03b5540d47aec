#include "analyzer/elf/load_needs.h"

#include "signatures/model/load_needs.h"

#include <inttypes.h>
#include <string.h>

static void add_need(Dynamic *dynamic, const char *name, Str value) {
    VEC_PUSH(&dynamic->members,
             (Member){.kind = MEMBER_LOAD_NEED, .name = str_intern(name), .value = value});
}

static bool is_x86(const ElfFile *file) {
    return file->header.e_machine == EM_X86_64 || file->header.e_machine == EM_386;
}

static bool needs_executable_stack(const ElfFile *file) {
    const GElf_Phdr *stack = elf_file_segment_of_type(file, PT_GNU_STACK);
    return stack ? stack->p_flags & PF_X : is_x86(file); /* the default there */
}

/* The bits of "x86 ISA needed" in a note's list of properties: baseline, v2, v3 and so on. */
static uint64_t isa_bits_in(const ElfFile *file, const unsigned char *bytes, size_t size) {
    static const uint64_t isa_needed = 0xC0008002;
    size_t word = elf_file_pointer_size(file);
    for (uint64_t at = 0; at + 12 <= size;) {
        if (elf_file_number(file, bytes + at, 4) == isa_needed)
            return elf_file_number(file, bytes + at + 8, 4);
        at += 8 + (elf_file_number(file, bytes + at + 4, 4) + word - 1) / word * word;
    }
    return 0;
}

static unsigned isa_level(const ElfFile *file) {
    uint64_t bits = 0;
    FOR_EACH (segment, file->segments) {
        if (segment->p_type != PT_NOTE || segment->p_align != elf_file_pointer_size(file))
            continue;
        Elf_Data *notes =
            elf_getdata_rawchunk(file->elf, (int64_t)segment->p_offset, segment->p_filesz,
                                 segment->p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
        GElf_Nhdr note;
        for (size_t at = 0, owner, content;
             notes && (at = gelf_getnote(notes, at, &note, &owner, &content));) {
            const unsigned char *bytes = notes->d_buf;
            if (note.n_type == NT_GNU_PROPERTY_TYPE_0 && note.n_namesz == sizeof ELF_NOTE_GNU &&
                memcmp(bytes + owner, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
                bits |= isa_bits_in(file, bytes + content, note.n_descsz);
        }
    }
    return bits ? 64 - (unsigned)__builtin_clzll(bits) : 0;
}

/* A segment loads only if its address and its offset agree modulo the page size. */
static uint64_t largest_page_size(const ElfFile *file, uint64_t size) {
    FOR_EACH (segment, file->segments)
        while (segment->p_type == PT_LOAD && (segment->p_vaddr - segment->p_offset) % size)
            size /= 2;
    return size;
}

void add_load_needs(const ElfFile *file, Dynamic *dynamic) {
    enum { LARGE_PAGE = 64 * 1024 };
    if (needs_executable_stack(file))
        add_need(dynamic, NEED_EXECUTABLE_STACK, NULL);
    const GElf_Phdr *tls = elf_file_segment_of_type(file, PT_TLS);
    if (tls && tls->p_memsz && dynamic->has_static_tls)
        add_need(dynamic, NEED_STATIC_TLS, str_format("%" PRIu64, tls->p_memsz));
    unsigned level = is_x86(file) ? isa_level(file) : 0;
    if (level > 1)
        add_need(dynamic, NEED_ISA_LEVEL, str_format("x86-64-v%u", level));
    /* Only these processors' kernels are commonly built with large pages. */
    bool pages_vary = file->header.e_machine == EM_AARCH64 || file->header.e_machine == EM_PPC64;
    uint64_t page_size = largest_page_size(file, LARGE_PAGE);
    if (pages_vary && page_size < LARGE_PAGE)
        add_need(dynamic, NEED_PAGE_SIZE, str_format("%" PRIu64, page_size));
    if (dynamic->refuses_dlopen)
        add_need(dynamic, NEED_NO_DLOPEN, NULL);
    if (dynamic->has_packed_relocations)
        add_need(dynamic, NEED_PACKED_RELOCATIONS, NULL);
    if (dynamic->passes_run_path_on)
        add_need(dynamic, NEED_INHERITED_RUN_PATH, NULL);
}
