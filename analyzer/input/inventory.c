#include "analyzer/input/inventory.h"

#include "analyzer/input/file_kind.h"
#include "analyzer/input/walk.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *why_unusable(FileKind kind, const char *path) {
    switch (kind) {
    case KIND_EMPTY:
        return "the file is empty";
    case KIND_OTHER_ELF:
        return "an ELF file, but not a shared library or a dynamically linked program";
    case KIND_STATIC_LIBRARY:
        return "a static library; give the shared library or the headers";
    case KIND_LINKER_SCRIPT:
        return "a linker script, not a library; give the library that it names";
    default:
        return named_like_library(path) ? "not an ELF file"
                                        : "not a shared library, header, archive or snapshot";
    }
}

/* Resolves the folder but not a file's own name, which may be a link that users know it by. */
static Error *absolute_path(const char *path, bool is_folder, Str *absolute) {
    AUTO_FREE char *folder = realpath(is_folder ? path : path_dirname(path), NULL);
    if (!folder)
        return error_from_errno(path);
    *absolute = is_folder ? str_intern(folder) : path_join(folder, path_basename(path));
    return NULL;
}

static Error *add_file(Inventory *inventory, Str path, Str origin) {
    FileKind kind = KIND_FOREIGN;
    TRY(error_in(origin, file_kind_of(path, &kind)));
    InputFile file = {
        .path = path, .name = str_intern(path_basename(path)), .origin = origin, .explicit = true};
    if (kind == KIND_SHARED_OBJECT || kind == KIND_EXECUTABLE)
        file.role = FILE_LIBRARY;
    else if (kind == KIND_HEADER)
        file.role = FILE_HEADER;
    else if (kind == KIND_SNAPSHOT)
        file.role = FILE_SNAPSHOT;
    else
        return error_new("%s: %s", origin, why_unusable(kind, path));
    if (file.role != FILE_LIBRARY || map_add(&inventory->libraries, file_identity(path)))
        VEC_PUSH(&inventory->files, file);
    return NULL;
}

Error *inventory_add(Inventory *inventory, const char *input, const InputOptions *options) {
    Str origin = str_intern(input), path = NULL;
    struct stat status;
    if (stat(input, &status) != 0)
        return error_from_errno(input);
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
        return error_new("%s: a pipe, socket or device; save its content to a file first", input);
    TRY(absolute_path(input, S_ISDIR(status.st_mode), &path));
    if (S_ISDIR(status.st_mode))
        return walk_folder(inventory, path, origin, options->evidence);
    return add_file(inventory, path, origin);
}

void inventory_free(Inventory *inventory) {
    VEC_FREE(&inventory->files);
    VEC_FREE(&inventory->gaps);
    VEC_FREE(&inventory->scratch);
    map_free(&inventory->libraries);
}
