#include "analyzer/libraries/library_reader.h"

#include "analyzer/bindings/binary.h"
#include "analyzer/elf/dynamic.h"
#include "analyzer/libraries/cxx_symbols.h"
#include "analyzer/libraries/fatbin.h"
#include "signatures/model/library_name.h"
#include "support/map.h"
#include "support/path.h"
#include "support/str.h"

#include <string.h>

typedef struct LibraryFile {
    Str file; /* relative to its input */
    Str name; /* the shared name on entry, a unique one on return */
} LibraryFile;

/* The last `count` components of `folder`, or all of it if it has fewer. */
static const char *folder_tail(Str folder, size_t count) {
    for (size_t i = str_length(folder); i > 0; i--)
        if (folder[i - 1] == '/' && --count == 0)
            return folder + i;
    return folder;
}

static const char *distinguishing_folder(LibraryFile *const *group, size_t count, Str file) {
    Str folder = path_dirname(file);
    size_t components = 1;
    bool topmost = true;
    for (size_t i = 0; i < count; i++) {
        Str other = path_dirname(group[i]->file);
        if (other == folder)
            continue;
        topmost &= count_char(file, '/') < count_char(group[i]->file, '/');
        while (str_equal(folder_tail(folder, components), folder_tail(other, components)))
            components++;
    }
    return topmost ? "" : folder_tail(folder, components);
}

static bool is_newest_in_folder(LibraryFile *const *group, size_t count, Str file) {
    for (size_t i = 0; i < count; i++)
        if (strverscmp(group[i]->file, file) > 0 &&
            path_dirname(group[i]->file) == path_dirname(file))
            return false;
    return true;
}

/* The shallowest library keeps the name, and the others get their shortest distinguishing folder,
 * as in "stubs/libcuda.so". Within one folder the newest keeps the name, and the others use their
 * file name. These rules keep names stable across releases. */
static void namesakes_tell_apart(LibraryFile *const *group, size_t count) {
    AUTO(map_free) Map uses = {0};
    for (size_t i = 0; i < count; i++) {
        Str file = group[i]->file;
        const char *base =
            is_newest_in_folder(group, count, file) ? group[i]->name : path_basename(file);
        Str name = path_join(distinguishing_folder(group, count, file), base);
        size_t use = ++*map_counter(&uses, name);
        group[i]->name = use == 1 ? name : str_format("%s#%zu", name, use);
    }
}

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
    if (!library.failure)
        describe_cxx_symbols(&library.dynamic);
    if (!library.failure)
        binary_read_module_traits(&library.file, input->name, &library.dynamic);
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

static void make_names_unique(LibraryVec *libraries) {
    AUTO(map_free) Map counts = {0};
    FOR_EACH (library, *libraries)
        ++*map_counter(&counts, library->naming.name);
    FOR_EACH (library, *libraries) {
        Str name = library->naming.name;
        if (map_number(&counts, name) < 2)
            continue;
        AUTO_VEC VEC(LibraryFile *) group = {0};
        FOR_EACH (other, *libraries)
            if (other->naming.name == name)
                VEC_PUSH(&group, &other->naming);
        namesakes_tell_apart(group.items, group.count);
        *map_counter(&counts, name) = 0;
    }
}

static void add_symbols(const Library *library, Snapshot *snapshot) {
    Str owner = library->naming.name;
    AUTO(map_free) Map scopes = {0};
    FOR_EACH (symbol, library->dynamic.symbols) {
        if (symbol->node && !map_has(&scopes, symbol->node))
            map_put(&scopes, symbol->node, str_format("%s@%s", owner, symbol->node));
        Entity entity = {
            .space = symbol->imported ? SPACE_IMPORT : SPACE_SYMBOL,
            .kind = symbol->kind,
            .name = symbol->name,
            .scope = symbol->node ? map_get(&scopes, symbol->node) : owner,
            .flags = symbol->flags,
            .owner = owner,
            .version_node = symbol->node,
            .size = symbol->kind == ENTITY_VARIABLE && !symbol->imported ? symbol->size : 0,
        };
        if (symbol->imported)
            entity.provider = symbol->provider;
        else
            entity.qualified_name = symbol->qualified_name;
        snapshot_add(snapshot, &entity);
    }
}

static void add_library(const Library *library, Snapshot *snapshot) {
    Entity entity = {.space = SPACE_LIBRARY,
                     .kind = ENTITY_LIBRARY,
                     .name = library->naming.name,
                     .file = library->input->name};
    if (library->failure) {
        entity.flags = FLAGS(FLAG_UNREADABLE);
        snapshot_add_gap(snapshot, EVIDENCE_SYMBOLS, entity.file, library->failure->message);
    } else {
        const Dynamic *dynamic = &library->dynamic;
        entity.soname = dynamic->soname;
        entity.architecture = elf_file_architecture(&library->file);
        entity.size = elf_file_pointer_size(&library->file);
        entity.members = (MemberList){dynamic->members.items, dynamic->members.count};
        add_symbols(library, snapshot);
        gpu_read_targets(library->input, &library->file, entity.name, snapshot);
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
    make_names_unique(&libraries);
    FOR_EACH (library, libraries) {
        add_library(library, snapshot);
        if (!library->failure)
            VEC_PUSH(readable, library->input);
    }
    return NULL;
}
