#include "analyzer/libraries/unlinked.h"

#include "analyzer/common/unread_files.h"
#include "analyzer/elf/object_file.h"
#include "analyzer/libraries/cxx_symbols.h"
#include "analyzer/libraries/library_file.h"
#include "packages/file_kind.h"
#include "signatures/model/library_name.h"

typedef struct Reading {
    Entity library;
    Dynamic linkable;
    GpuCode code;
} Reading;

static void reading_free(Reading *reading) {
    dynamic_free(&reading->linkable);
    gpu_code_free(&reading->code);
}

static void visit_object(void *context, const ElfFile *object, int descriptor, uint64_t base) {
    Reading *reading = context;
    if (!reading->library.architecture) {
        reading->library.architecture = elf_file_architecture(object);
        reading->library.size = elf_file_pointer_size(object);
    }
    gpu_code_read_sections(&reading->code, object, descriptor, base);
}

static Error *read_static_library(const InputFile *input, Reading *reading) {
    TRY(object_file_read(input->path, &reading->linkable, visit_object, reading));
    if (!reading->library.architecture)
        return error_new("a static library without object files");
    describe_cxx_symbols(&reading->linkable);
    return NULL;
}

static Error *add_file(const InputFile *input, Str name, Snapshot *snapshot) {
    AUTO(reading_free)
    Reading reading = {.library = {.space = SPACE_LIBRARY,
                                   .kind = ENTITY_LIBRARY,
                                   .name = name,
                                   .flags = FLAGS(FLAG_ARCHIVE),
                                   .file = input->name}};
    Entity *library = &reading.library;
    flags_set_if(&library->flags, FLAG_LONE, input->explicit);
    const Error *failure = input->role == FILE_GPU_MODULE
                               ? gpu_code_read_module(&reading.code, input->path)
                               : read_static_library(input, &reading);
    if (failure && input->explicit)
        return error_in(input->origin, failure);
    if (failure) {
        library_add_failure(library, input, failure, snapshot);
    } else {
        library_add_symbols(library, &reading.linkable, snapshot);
        library_add_gpu_code(library, input, &reading.code, snapshot);
        snapshot->release.evidence |= EVIDENCE_SYMBOLS;
    }
    snapshot_add(snapshot, library);
    return NULL;
}

/* Such a file is worth a mention only if it changes, so it is no gap. */
static void add_foreign_file(const InputFile *input, Snapshot *snapshot) {
    Unread part = {EVIDENCE_SYMBOLS, input->name, .reason = why_foreign(input->path)};
    if (!part.reason || !unread_file_add(input->path, part, snapshot))
        snapshot_add_gap(snapshot, part.evidence, part.file, str_intern("it cannot be read"));
}

Error *unlinked_files_read(const Inventory *inventory, Snapshot *snapshot) {
    size_t count = inventory->unlinked_files.count;
    const InputFile *files = inventory->unlinked_files.items;
    AUTO_FREE LibraryFile *names = memory_zeroed(count + 1, sizeof *names);
    AUTO_VEC LibraryFileRefs named = {0};
    for (size_t i = 0; i < count; i++) {
        names[i] = (LibraryFile){files[i].name, library_name(files[i].name)};
        if (files[i].role != FILE_FOREIGN_CODE)
            VEC_PUSH(&named, &names[i]);
    }
    library_names_make_unique(&named);
    for (size_t i = 0; i < count; i++) {
        if (files[i].role == FILE_FOREIGN_CODE)
            add_foreign_file(&files[i], snapshot);
        else
            TRY(add_file(&files[i], names[i].name, snapshot));
    }
    return NULL;
}
