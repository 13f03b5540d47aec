/* The parts are two C++ files, a table of operators, a build script and a plain header. */
#include "analyzer/bindings/bindings_reader.h"
#include "tests/fuzz/fuzz.h"

void fuzz(const char *bytes, size_t size) {
    static const char *const names[] = {"csrc/main.cpp", "csrc/common.h", "native_functions.yaml"};
    Parts parts = {bytes, bytes + size};
    AUTO(inventory_free) Inventory inventory = {0};
    for (size_t i = 0; i < COUNT_OF(names) && parts.at < parts.end; i++)
        VEC_PUSH(&inventory.binding_files, parts_next_file(&parts, FILE_HEADER, names[i]));
    if (parts.at < parts.end)
        VEC_PUSH(&inventory.files, parts_next_file(&parts, FILE_PYTHON, "setup.py"));
    if (parts.at < parts.end)
        VEC_PUSH(&inventory.cxx_files, parts_next_file(&parts, FILE_HEADER, "csrc/ops.h"));
    AUTO(snapshot_free) Snapshot release = {0};
    bindings_read(&inventory, &(Map){0}, &release);
    snapshot_finish(&release);
    require_round_trip(&release);
}
