/* Finds the files that hold a library's debug info. A file counts only if it provably belongs. */
#pragma once

#include "analyzer/elf/elf_file.h"
#include "analyzer/input/inventory.h"

typedef struct DebugSearch {
    StrVec files;    /* those of the inputs and of --debug-dir */
    Map by_build_id; /* -> the first of `files` with it */
    bool expected;   /* the user named debug files, so that finding none is a gap */
} DebugSearch;

/* Where to start reading a library's debug info. */
typedef struct DebugSource {
    Str library, path;
    const DebugSearch *search;
} DebugSource;

/* Fills a zeroed search with the inventory's debug files and all that are below `folders`. */
MUST_CHECK Error *debug_search_init(DebugSearch *search, const Inventory *inventory,
                                    const StrVec *folders);
void debug_search_free(DebugSearch *search);

/* The library itself or its detached debug file; else NULL, with `gap` set if one was expected. */
Str debug_search_main(const DebugSearch *search, Str library, Str *gap);

/* Sets `found` to the dwz file that `file`, which is at `path`, names; NULL if it names none. */
MUST_CHECK Error *debug_search_supplement(const DebugSearch *search, Str path, const ElfFile *file,
                                          Str *found);

/* These add files that exist, best first. The ids of their units tell whether they belong. */
void debug_search_packages(const DebugSearch *search, Str library, StrVec *candidates);
void debug_search_split(const DebugSearch *search, Str library, const char *build_folder,
                        const char *name, StrVec *candidates);
