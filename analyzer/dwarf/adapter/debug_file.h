/*
 * One file, opened with libdwarf. We hand it the sections, so that all its releases read the same
 * files and none looks for others. All that differs between its 2021 and later APIs is here.
 */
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
    bool used;  /* it holds something of the library */
} DebugFile;

/* Close the result even on failure. */
MUST_CHECK Error *debug_file_open(const char *path, bool split, DebugFile **result);
void debug_file_close(DebugFile *file);

/* Words and frees one of libdwarf's errors, which may be NULL. */
MUST_CHECK Error *debug_file_error(Dwarf_Debug dwarf, Dwarf_Error *error);
