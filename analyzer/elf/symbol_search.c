#include "analyzer/elf/symbol_search.h"

#include "analyzer/elf/elf_file.h"
#include "support/path.h"

#include <string.h>

/* `size` may include the NUL, to match a name's end. */
static bool has_symbol_text(const InputFile *input, const char *text, size_t size) {
    AUTO(elf_file_close) ElfFile file = {0};
    if (input->role != FILE_LIBRARY || elf_file_open(input->path, &file))
        return false;
    Elf_Data *names = elf_getdata(elf_file_section(&file, ".dynstr"), NULL);
    return names && names->d_buf ? memmem(names->d_buf, names->d_size, text, size)
                                 : memmem(file.bytes, file.size, text, size);
}

bool mentions_symbol(const InputFile *file, const char *text) {
    return has_symbol_text(file, text, strlen(text));
}

bool is_extension_module(const InputFile *file) {
    if (file->role != FILE_LIBRARY || !ends_with(file->name, ".so"))
        return false;
    Str entry = str_format("PyInit_%s", path_stem(file->name));
    return has_symbol_text(file, entry, str_length(entry) + 1);
}
