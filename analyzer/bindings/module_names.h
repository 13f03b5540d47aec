/* Works out the import paths of extension modules, since their source gives only the last part. */
#pragma once

#include "packages/inventory.h"

/* How a build script declares an extension module. */
extern const char extension_call[];

typedef struct ModuleNames {
    const Inventory *inventory;
    const Map *plain_files; /* InputFiles that are known to lack `extension_call` */
    const Snapshot *release;
    StrVec compiled; /* the paths of modules that the release has as binaries */
    Map described;   /* module paths covered by Python source, a stub, a binary or binding source */
    StrVec build_scripts; /* the scripts' text, loaded on first use */
    bool has_searched;
} ModuleNames;

/* The release need not be finished, but must not change while the result is in use. */
ModuleNames module_names_of(const Inventory *inventory, const Map *plain_files,
                            const Snapshot *release);
void module_names_free(ModuleNames *names);

/* The import path of the module that `file` declares as `declared`; NULL if it is unknown. */
Str module_names_find(ModuleNames *names, Str declared, Str file);
