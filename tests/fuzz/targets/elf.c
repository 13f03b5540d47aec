/* An ELF file, through all that reads one outside a worker. */
#include "analyzer/dwarf/debug_search.h"
#include "analyzer/libraries/library_reader.h"
#include "consumers/binaries.h"
#include "packages/file_kind.h"
#include "tests/fuzz/fuzz.h"

static void read_as_library(const Inventory *inventory) {
    AUTO(snapshot_free) Snapshot release = {0};
    AUTO_VEC InputFileVec readable = {0};
    require_success(libraries_read(inventory, &release, &readable));
    snapshot_finish(&release);
    REQUIRE(readable.count || release.gaps.count);
    require_round_trip(&release);
}

static void read_as_consumer(const InputFile *file) {
    AUTO(consumer_free) Consumer consumer = {0};
    AUTO(binaries_free) BinaryNeedsVec needs = {0};
    AUTO_VEC GapVec gaps = {0};
    VEC_PUSH(&consumer.files, (ConsumerFile){CONSUMER_BINARY, file->path, file->name, true, false});
    binaries_read(&consumer, &needs, &gaps);
    REQUIRE(needs.count + gaps.count == 1);
}

static void seek_debug_info(const Inventory *inventory, Str path) {
    AUTO(debug_search_free) DebugSearch search = {0};
    require_success(debug_search_init(&search, inventory, &(StrVec){0}));
    Str gap = NULL;
    REQUIRE(!debug_search_main(&search, path, &gap) || !gap);
}

void fuzz(const char *bytes, size_t size) {
    InputFile file = parts_next_file(&(Parts){bytes, bytes + size}, FILE_LIBRARY,
                                     "_C.cpython-311-x86_64-linux-gnu.so");
    AUTO(inventory_free) Inventory inventory = {0};
    VEC_PUSH(&inventory.files, file);
    VEC_PUSH(&inventory.debug_files, file.path);
    FileKind kind;
    require_success(file_kind_of(file.path, &kind));
    read_as_library(&inventory);
    read_as_consumer(&file);
    seek_debug_info(&inventory, file.path);
}
