/* Works out the import paths of extension modules, since their source gives only the last part. */
#pragma once

#include "packages/inventory.h"

typedef struct CompiledModule {
    Str path; /* "torch._C" */
    Str file;
} CompiledModule;

typedef struct ModuleNames {
    const Inventory *inventory;
    const Snapshot *release;
    VEC(CompiledModule) compiled;
    Map described;        /* module paths covered by Python source, a stub or binding source */
    StrVec build_scripts; /* the scripts' text, loaded on first use */
    bool has_searched;
} ModuleNames;

/* The release need not be finished, but must not change while the result is in use. */
ModuleNames module_names_of(const Inventory *inventory, const Snapshot *release);
void module_names_free(ModuleNames *names);

/* The import path of the module that `file` declares as `declared`; NULL if it is unknown. */
Str module_names_find(ModuleNames *names, Str declared, Str file);

/* Adds a gap for each compiled module that has no Python source, stub or binding source. */
void module_names_note_unread(const ModuleNames *names, Snapshot *found);
