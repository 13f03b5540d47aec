/* Reads the API of a release's Python source, stubs and extension modules. Nothing is imported or
 * executed. */
#pragma once

#include "analyzer/python/extension.h"

typedef struct PythonOptions {
    bool uses_cache;
    /* Unless it is NULL, each InputFile that is seen to lack this text is added to `lacking`. That
     * spares another reader from opening them all again. */
    const char *sought;
    Map *lacking;
} PythonOptions;

/* Adds entities in SPACE_PYTHON and sets EVIDENCE_PYTHON, unless the modules are empty
 * packaging. The extensions have been read already. */
void python_read(const Inventory *inventory, const Extensions *extensions,
                 const PythonOptions *options, Snapshot *release);

/* python_read skips the bodies of functions, where a syntax error stops an import all the same.
 * This parses them, and adds a gap for each module that has one only there. */
void python_check_bodies(const Inventory *inventory, Snapshot *release);
