#include "packages/stray_files.h"

#include "packages/file_kind.h"
#include "support/path.h"

void build_traces_free(BuildTraces *traces) {
    map_free(&traces->folders);
    map_free(&traces->sources);
}

static Str stem_of(Str name) {
    return path_join(path_dirname(name), path_stem(name));
}

void build_traces_note(BuildTraces *traces, Str name) {
    if (named_like_build_file(name) ||
        word_in(path_basename(name), "CMakeCache.txt build.ninja GNUmakefile makefile"))
        map_add(&traces->folders, path_dirname(name));
    else if (word_in(path_extension(name), ".c .cc .cpp .cxx .cu .s .S"))
        map_add(&traces->sources, stem_of(name));
}

static bool is_in_build_tree(const BuildTraces *traces, Str name) {
    while (!str_equal(name, ".") && !str_equal(name, "/")) {
        name = path_dirname(name);
        if (map_has(&traces->folders, name))
            return true;
    }
    return false;
}

/* As "lib/crt1.o" and "usr/lib/x86_64-linux-gnu/crt1.o" are. */
static bool is_where_linkers_look(Str name) {
    Str folder = path_dirname(name);
    if (ends_with(folder, "-linux-gnu"))
        folder = path_dirname(folder);
    return word_in(path_basename(folder), "lib lib32 lib64");
}

bool is_stray_file(const BuildTraces *traces, const InputFile *file) {
    bool is_object = file->role == FILE_OBJECT ||
                     (file->role == FILE_FOREIGN_CODE && named_like_object(file->name));
    if (!is_object && file->role != FILE_GPU_MODULE)
        return false;
    if (is_in_build_tree(traces, file->name))
        return true;
    /* Bitcode is shipped in folders of its own, as CUDA's libdevice is. */
    bool is_misplaced =
        is_object && !ends_with(file->name, ".bc") && !is_where_linkers_look(file->name);
    return traces->has_library && (map_has(&traces->sources, stem_of(file->name)) || is_misplaced);
}
