/* Finds and reads the files that make up a Cython module. */
#pragma once

#include "analyzer/python/import_paths.h"
#include "support/text.h"

/* A release's Cython files. Only these are ever included, whatever path the source names. */
typedef struct CythonFiles {
    ImportPaths items;
    Map by_path; /* a path on disk, without a template's suffix -> its item */
} CythonFiles;

CythonFiles cython_files_of(const Inventory *inventory);
void cython_files_free(CythonFiles *files);

/* The .pxd that declares the module in `source`; NULL if there is none. */
const ImportPath *cython_declarations_of(const CythonFiles *files, const InputFile *source);

/* What `include "name"` means in the file `from`; NULL if the release has no one such file. */
const ImportPath *cython_included(const CythonFiles *files, const InputFile *from, Str name);

/* The set of the .pyx files that another file includes. They are no modules themselves. */
Map cython_included_sources(const CythonFiles *files);

/* Reads a file as py_read_source does. Every branch of a template is kept; one that computes text
 * is an error. */
MUST_CHECK Error *cython_read_source(const InputFile *file, Text *source);
