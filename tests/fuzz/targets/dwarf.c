/* The parts are a library with debug info, a .dwo or dwz file, and a .dwp file. */
#include "analyzer/dwarf/dwarf_reader.h"
#include "analyzer/public_api.h"
#include "tests/fuzz/fuzz.h"

/* libdwarf loses memory where it meets damage, which costs a worker nothing. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libdwarf.so";
}

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    InputFile library = parts_next_file(&parts, FILE_LIBRARY, "libseed.so");
    AUTO(inventory_free) Inventory inventory = {0};
    VEC_PUSH(&inventory.debug_files, parts_next_file(&parts, FILE_LIBRARY, "seed.dwo").path);
    VEC_PUSH(&inventory.debug_files, parts_next_file(&parts, FILE_LIBRARY, "libseed.so.dwp").path);
    AUTO(debug_search_free) DebugSearch search = {0};
    require_success(debug_search_init(&search, &inventory, &(StrVec){0}));

    AUTO(snapshot_free) Snapshot symbols = {0}, found = {0};
    DebugSource source = {library.path, library.path, &search};
    if (dwarf_read_library(&library, &source, &symbols, &found))
        return;
    snapshot_finish(&found);
    public_api_mark(&found, &(Inventory){0}, &(Map){0});
    require_round_trip(&found);
}
