/* Tells the object files and GPU modules that a package ships from those that a build left. */
#pragma once

#include "packages/inventory.h"

/* A zeroed one has seen nothing. */
typedef struct BuildTraces {
    Map folders; /* those with a Makefile or the like */
    Map sources; /* the paths of source files, up to the first dot of their names */
    bool has_library;
} BuildTraces;

void build_traces_free(BuildTraces *traces);

/* Call it with the name of each file of an input. */
void build_traces_note(BuildTraces *traces, Str name);

/* Whether the file is a step towards a library or a program, and no product itself. */
bool is_stray_file(const BuildTraces *traces, const InputFile *file);
