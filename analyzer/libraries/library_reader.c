#include "analyzer/libraries/library_reader.h"

#include "analyzer/bindings/binary.h"
#include "analyzer/bindings/module_traits.h"
#include "analyzer/elf/load_needs.h"
#include "analyzer/libraries/cxx_symbols.h"
#include "analyzer/libraries/library_file.h"
#include "packages/file_kind.h"
#include "signatures/model/library_name.h"
#include "support/file.h"

#include <fcntl.h>
#include <string.h>

typedef struct Library {
    const InputFile *input;
    LibraryFile naming;
    ElfFile file;
    Dynamic dynamic;
    Error *failure;
} Library;

typedef VEC(Library) LibraryVec;

static void library_close(Library *library) {
    dynamic_free(&library->dynamic);
    elf_file_close(&library->file);
}

static void libraries_free(LibraryVec *libraries) {
    FOR_EACH (library, *libraries)
        library_close(library);
    VEC_FREE(libraries);
}

static Library library_open(const InputFile *input) {
    Library library = {.input = input};
    library.failure = elf_file_open(input->path, &library.file);
    if (!library.failure)
        library.failure = dynamic_read(&library.file, &library.dynamic);
    if (!library.failure) {
        describe_cxx_symbols(&library.dynamic);
        module_traits_read(&library.file, input->name, &library.dynamic);
        add_load_needs(&library.file, &library.dynamic);
    } else {
        Str foreign = why_foreign(input->path);
        if (foreign)
            library.failure = error_new("%s", foreign);
    }
    Str soname = library.dynamic.soname;
    library.naming = (LibraryFile){input->name, library_name(soname ? soname : input->name)};
    return library;
}

/* Wheels cannot hold symlinks, so they contain identical copies of a library instead. */
static bool is_copy(const Library *library, const LibraryVec *libraries) {
    FOR_EACH (other, *libraries)
        if (other->naming.name == library->naming.name && !other->failure && !library->failure &&
            other->file.size == library->file.size &&
            memcmp(other->file.bytes, library->file.bytes, other->file.size) == 0)
            return true;
    return false;
}

static void add_gpu_code(const Library *library, const Entity *entity, Snapshot *snapshot) {
    AUTO(gpu_code_free) GpuCode code = {0};
    AUTO(descriptor_close) int descriptor = open(library->input->path, O_RDONLY | O_CLOEXEC);
    gpu_code_read_sections(&code, &library->file, descriptor, 0);
    library_add_gpu_code(entity, library->input, &code, snapshot);
}

static void add_library(const Library *library, Snapshot *snapshot) {
    Entity entity = {.space = SPACE_LIBRARY,
                     .kind = ENTITY_LIBRARY,
                     .name = library->naming.name,
                     .file = library->input->name};
    if (library->failure) {
        library_add_failure(&entity, library->input, library->failure, snapshot);
    } else {
        const Dynamic *dynamic = &library->dynamic;
        entity.soname = dynamic->soname;
        entity.architecture = elf_file_architecture(&library->file);
        entity.size = elf_file_pointer_size(&library->file);
        entity.members = (MemberList){dynamic->members.items, dynamic->members.count};
        library_add_symbols(&entity, dynamic, snapshot);
        add_gpu_code(library, &entity, snapshot);
        binary_read_operators(&library->file, dynamic, entity.name, snapshot);
        snapshot->release.evidence |= EVIDENCE_SYMBOLS;
    }
    snapshot_add(snapshot, &entity);
}

Error *libraries_read(const Inventory *inventory, Snapshot *snapshot, InputFileVec *readable) {
    AUTO(libraries_free) LibraryVec libraries = {0};
    FOR_EACH (input, inventory->files) {
        if (input->role != FILE_LIBRARY)
            continue;
        Library library = library_open(input);
        if (is_copy(&library, &libraries))
            library_close(&library);
        else
            VEC_PUSH(&libraries, library);
        if (library.failure && input->explicit)
            return error_in(input->origin, library.failure);
    }
    AUTO_VEC LibraryFileRefs names = {0};
    FOR_EACH (library, libraries)
        VEC_PUSH(&names, &library->naming);
    library_names_make_unique(&names);
    FOR_EACH (library, libraries) {
        add_library(library, snapshot);
        if (!library->failure)
            VEC_PUSH(readable, library->input);
    }
    return NULL;
}
