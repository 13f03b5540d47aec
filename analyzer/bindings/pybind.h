/* Converts the definitions in PYBIND11_MODULE and NB_MODULE blocks to Python entities. */
#pragma once

#include "analyzer/bindings/module_names.h"
#include "analyzer/bindings/source.h"

/* Reads the modules that are not yet in `names->described`, and adds them there. */
void pybind_read(const Sources *sources, ModuleNames *names, Snapshot *found);
