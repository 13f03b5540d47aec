#include "signatures/model/source_name.h"

#include "support/path.h"

bool source_file_is_implementation(const char *path) {
    const char *extension = path_extension(path);
    return *extension ? word_in(extension, ".c .cc .cp .cpp .cxx .c++ .C .CPP .cu .hip .m .mm")
                      : word_in(path_basename(path), "<stdin> -");
}
