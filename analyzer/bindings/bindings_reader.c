#include "analyzer/bindings/bindings_reader.h"

#include "analyzer/bindings/module_names.h"
#include "analyzer/bindings/operators.h"
#include "analyzer/bindings/pybind.h"
#include "packages/file_kind.h"
#include "support/file.h"

static void sources_free(Sources *sources) {
    FOR_EACH (source, *sources)
        source_free(source);
    VEC_FREE(sources);
}

static void read_files(const Inventory *inventory, Sources *sources, Snapshot *found) {
    FOR_EACH (file, inventory->binding_files) {
        AUTO(text_free) Text text = {0};
        if (file_read_text(file->path, &text)) {
            snapshot_add_gap(found, EVIDENCE_PYTHON, file->name, str_intern("it cannot be read"));
        } else if (named_like_operator_table(file->name)) {
            operators_read_table(file->name, text_string(&text), found);
        } else {
            VEC_PUSH(sources, (Source){.input = file, .name = file->name});
            source_tokenize(&VEC_LAST(*sources), text_string(&text));
            operators_read_source(&VEC_LAST(*sources), found);
        }
    }
}

const char *bindings_script_sign(const Inventory *inventory) {
    return inventory->binding_files.count ? extension_call : NULL;
}

void bindings_read(const Inventory *inventory, const Map *plain_files, Snapshot *release) {
    if (!inventory->binding_files.count)
        return;
    AUTO(sources_free) Sources sources = {0};
    AUTO(snapshot_free) Snapshot found = {0};
    AUTO(module_names_free) ModuleNames names = module_names_of(inventory, plain_files, release);
    read_files(inventory, &sources, &found);
    pybind_read(&sources, &names, &found);
    snapshot_absorb(release, &found);
}
