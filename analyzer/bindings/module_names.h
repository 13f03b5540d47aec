/* The import paths of a release's extension modules, which their source states only in part. */
#pragma once

#include "analyzer/input/inventory.h"

typedef struct CompiledModule {
    Str path; /* "torch._C" */
    Str file;
} CompiledModule;

typedef struct ModuleNames {
    const Inventory *inventory;
    const Snapshot *release;
    VEC(CompiledModule) compiled;
    Map described;        /* the paths that Python source, a stub or binding source speaks for */
    StrVec build_scripts; /* their text, once it is needed */
    bool has_searched;
} ModuleNames;

/* The release need not be finished, but must not change while the result is in use. */
ModuleNames module_names_of(const Inventory *inventory, const Snapshot *release);
void module_names_free(ModuleNames *names);

/* The path of the module that `file` declares under this name; NULL if nothing tells. */
Str module_names_find(ModuleNames *names, Str declared, Str file);

/* Adds a gap for each compiled module that nothing describes. */
void module_names_note_unread(const ModuleNames *names, Snapshot *found);
