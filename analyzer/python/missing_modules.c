/* Finds the modules that cannot be imported, because they need one that the package lacks. */
#include "analyzer/python/codebase.h"
#include "signatures/model/python/path.h"
#include "support/word_table.h"

/* A source tree lacks each module that its build makes, and one of them is reason enough. */
enum { MOST_MISSING = 4 };

typedef VEC(Module *) Modules;

/* Only a plain package shows all its submodules. */
static bool is_missing(const Codebase *codebase, Str path) {
    const Module *package = NULL;
    for (Str parent = path; parent && !package; parent = python_parent(parent))
        package = map_get(&codebase->by_name, parent);
    return package && package->files.name != path && package->files.is_package &&
           !package->binary_file && !package->registered.count &&
           !package->registered_patterns.count &&
           !word_row_matches(word_table_row("python/idioms.txt", "generated-modules"),
                             python_leaf(path));
}

static bool note_missing(Module *module, Str path) {
    if (module->missing.count == MOST_MISSING || str_vec_contains(&module->missing, path))
        return false;
    VEC_PUSH(&module->missing, path);
    return true;
}

/* `from package import name` needs a submodule, unless the package has such a name. */
static void need_submodules(const Codebase *codebase, Module *module) {
    FOR_EACH (slot, module->scope.bindings) {
        const Binding *import = *slot;
        if (import->kind != BINDING_IMPORT || !import->line || !import->attribute ||
            import->target.binding || import->is_conditional || import->in_stub ||
            import->is_starred || HAS(import, TYPING_ONLY) || module->is_lazy ||
            module->has_attached_table || !module_has_source(module))
            continue;
        const Module *package = map_get(&codebase->by_name, import->from);
        if (package && import->target.path == python_join(import->from, import->attribute) &&
            (import->target.module || !module_may_make(package, import->attribute)))
            VEC_PUSH(&module->needed, import->target.path);
    }
}

void codebase_find_missing_modules(Codebase *codebase) {
    AUTO_VEC Modules broken = {0};
    FOR_EACH (module, codebase->modules) {
        need_submodules(codebase, module);
        FOR_EACH (path, module->needed)
            if (is_missing(codebase, *path) && note_missing(module, *path))
                VEC_PUSH(&broken, module);
    }
    if (!broken.count)
        return;
    AUTO_FREE Modules *importers = memory_zeroed(codebase->modules.count, sizeof *importers);
    FOR_EACH (module, codebase->modules) {
        FOR_EACH (path, module->needed) {
            const Module *needed = map_get(&codebase->by_name, *path);
            if (needed && needed != module)
                VEC_PUSH(&importers[needed - codebase->modules.items], module);
        }
    }
    for (size_t i = 0; i < broken.count; i++) {
        const Module *module = broken.items[i];
        FOR_EACH (importer, importers[module - codebase->modules.items])
            FOR_EACH (path, module->missing)
                if (note_missing(*importer, *path))
                    VEC_PUSH(&broken, *importer);
    }
    for (size_t i = 0; i < codebase->modules.count; i++)
        VEC_FREE(&importers[i]);
}
