/*
 * Takes away the slack in which a stray access would go unseen by ASan: that of arenas, of file
 * buffers and of mapped pages. The linker's --wrap puts these in the place of the real functions.
 */
#include "support/arena.h"
#include "support/text.h"

#include <libelf.h>

void *__wrap_arena_alloc(Arena *arena, size_t size);
bool __wrap_encoding_clean(Text *content);
bool __real_encoding_clean(Text *content);
Elf *__wrap_elf_begin(int descriptor, Elf_Cmd command, Elf *archive);
Elf *__real_elf_begin(int descriptor, Elf_Cmd command, Elf *archive);

/* A block starts with a link to the one before it, which arena_free follows. */
void *__wrap_arena_alloc(Arena *arena, size_t size) {
    struct ArenaBlock **block = memory_zeroed(1, sizeof *block + size);
    *block = arena->blocks;
    arena->blocks = (struct ArenaBlock *)block;
    return block + 1;
}

/* Every text file passes through here once it is read. */
bool __wrap_encoding_clean(Text *content) {
    bool changed = __real_encoding_clean(content);
    if (content->bytes) {
        content->capacity = content->length + 1;
        content->bytes = memory_resize(content->bytes, content->capacity, 1);
    }
    return changed;
}

/* Reads the file into the heap at once, and from then on libelf treats it as mapped. An archive
 * stays mapped, since libelf never frees a member that it has read. */
Elf *__wrap_elf_begin(int descriptor, Elf_Cmd command, Elf *archive) {
    if (archive)
        return __real_elf_begin(descriptor, command, archive);
    Elf *elf =
        __real_elf_begin(descriptor, command == ELF_C_READ_MMAP ? ELF_C_READ : command, NULL);
    if (elf_kind(elf) == ELF_K_AR) {
        elf_end(elf);
        return __real_elf_begin(descriptor, command, NULL);
    }
    elf_rawfile(elf, NULL);
    return elf;
}
