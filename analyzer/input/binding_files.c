#include "analyzer/input/binding_files.h"

#include "analyzer/input/file_kind.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

bool named_like_operator_table(const char *path) {
    return str_equal(path_basename(path), "native_functions.yaml");
}

bool named_like_binding_file(const char *path) {
    return word_in(path_extension(path), ".cc .cpp .cxx .c++ .cu .hip .mm") ||
           (named_like_header(path) && !below_include_folder(path)) ||
           named_like_operator_table(path);
}

bool is_binding_file(const char *path, const char *name) {
    static const char *const words[] = {"TORCH_LIBRARY", "PYBIND11_", "pybind11::", "py::"};
    if (named_like_operator_table(name))
        return true;
    AUTO(text_free) Text text = {0};
    if (!named_like_binding_file(name))
        return false;
    if (file_read_text(path, &text)) /* so that it becomes a gap, as a header does anyway */
        return !named_like_header(name);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(text_string(&text), words[i]))
            return true;
    return false;
}
