#include "analyzer/python/extension.h"

#include "analyzer/elf/symbol_search.h"
#include "analyzer/python/modules.h"

void extensions_find(const Inventory *inventory, Extensions *extensions) {
    AUTO_VEC ModuleList modules = {0};
    FOR_EACH (file, inventory->files)
        if (is_extension_module(file)) {
            modules_find(inventory, &modules);
            break;
        }
    /* Python source beside a binary is what that was compiled from, and tells more. */
    FOR_EACH (module, modules)
        if (module->binary && (!module->source || module->is_cython))
            VEC_PUSH(extensions, (Extension){.file = module->binary, .name = module->name});
}

void extensions_free(Extensions *extensions) {
    FOR_EACH (extension, *extensions)
        snapshot_free(&extension->found);
    VEC_FREE(extensions);
}
