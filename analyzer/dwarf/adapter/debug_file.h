/* Opens one file with libdwarf. We supply the sections, so that every libdwarf release reads the
 * same data and none searches for other files. Hides the differences between its 2021 and later
 * APIs. */
#pragma once

#include "analyzer/dwarf/adapter/sections.h"

#include <libdwarf.h>

#ifdef DW_LIBDWARF_VERSION_MAJOR
typedef struct Dwarf_Obj_Access_Interface_a_s ObjectAccess;
#else
typedef Dwarf_Obj_Access_Interface ObjectAccess;
#endif

typedef struct DebugFile {
    Sections sections;
    ObjectAccess access;
    Dwarf_Debug dwarf;
    bool split; /* a .dwo or .dwp file */
    bool used;  /* the file has units of this library */
} DebugFile;

/* Close the result even on failure. */
MUST_CHECK Error *debug_file_open(const char *path, bool split, DebugFile **result);
void debug_file_close(DebugFile *file);

/* Converts a libdwarf error, which may be NULL, to an Error, and frees the original. */
MUST_CHECK Error *debug_file_error(Dwarf_Debug dwarf, Dwarf_Error *error);
