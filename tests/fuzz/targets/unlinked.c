/* One file, read as a static library or object file, and as a cubin, PTX or fat binary. */
#include "analyzer/libraries/unlinked.h"
#include "tests/fuzz/fuzz.h"

static void read_as(InputFile file, FileRole role) {
    AUTO(inventory_free) Inventory inventory = {0};
    AUTO(snapshot_free) Snapshot release = {0};
    file.role = role;
    VEC_PUSH(&inventory.unlinked_files, file);
    require_success(unlinked_files_read(&inventory, &release));
    snapshot_finish(&release);
    REQUIRE(release.release.evidence || release.gaps.count);
    require_round_trip(&release);
}

void fuzz(const char *bytes, size_t size) {
    InputFile file = parts_next_file(&(Parts){bytes, bytes + size}, FILE_OBJECT, "kernels");
    read_as(file, FILE_STATIC_LIBRARY);
    read_as(file, FILE_GPU_MODULE);
}
