/* An extension module and its stub, read for Python names and for operators. */
#include "analyzer/extensions/extension_reader.h"
#include "analyzer/python/python_reader.h"
#include "tests/fuzz/fuzz.h"

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    AUTO(inventory_free) Inventory inventory = {0};
    VEC_PUSH(&inventory.files, fuzz_file(&(Text){0}, FILE_PYTHON, "kit/__init__.py"));
    VEC_PUSH(&inventory.files,
             parts_next_file(&parts, FILE_LIBRARY, "kit/_ext.cpython-311-x86_64-linux-gnu.so"));
    if (parts.at < parts.end)
        VEC_PUSH(&inventory.files, parts_next_file(&parts, FILE_PYTHON, "kit/_ext.pyi"));
    AUTO(snapshot_free) Snapshot release = {0};
    AUTO(extensions_free) Extensions extensions = {0};
    extensions_find(&inventory, &extensions);
    extensions_read(&inventory, &extensions, 1);
    python_read(&inventory, &extensions, &(PythonOptions){0}, &release);
    extensions_read_operators(&inventory, 1, &release);
    snapshot_finish(&release);
    require_round_trip(&release);
}
