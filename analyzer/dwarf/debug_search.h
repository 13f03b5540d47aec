/* Finds the files that hold a library's debug info. A file must match by id or checksum. */
#pragma once

#include "analyzer/elf/elf_file.h"
#include "packages/inventory.h"

typedef struct DebugSearch {
    StrVec files;    /* debug files from the inputs and --debug-dir */
    Map by_build_id; /* build id -> the first of `files` that has it */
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

/* Returns `library` if it has debug info, else its detached debug file. If there is neither,
 * returns NULL, and sets `gap` when a debug file was expected or did not match. */
Str debug_search_main(const DebugSearch *search, Str library, Str *gap);

/* Sets `found` to the dwz file that `file`, located at `path`, refers to; NULL if it has no
 * link. */
MUST_CHECK Error *debug_search_supplement(const DebugSearch *search, Str path, const ElfFile *file,
                                          Str *found);

/* These append existing .dwp and .dwo candidates, best first. The caller must check unit ids. */
void debug_search_packages(const DebugSearch *search, Str library, StrVec *candidates);
void debug_search_split(const DebugSearch *search, Str library, const char *build_folder,
                        const char *name, StrVec *candidates);
