/* What PYBIND11_MODULE blocks define, as Python entities. */
#pragma once

#include "analyzer/bindings/module_names.h"
#include "analyzer/bindings/source.h"

typedef VEC(Source) Sources;

/* Reads the modules that `names` has no description of, and marks them as described. */
void pybind_read(const Sources *sources, ModuleNames *names, Snapshot *found);
