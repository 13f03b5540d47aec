/* The shared libraries of a stack and of its system, and where the loader would find each need. */
#pragma once

#include "analyzer/elf/dynamic.h"
#include "workflows/doctor/exam.h"

typedef struct Need {
    Str soname;
    struct Library *found; /* may be NULL */
    bool
        is_by_path; /* a run path leads to it; else it must be loaded already, or be the system's */
} Need;

typedef struct Library {
    Str path, file;                  /* on disk; as reports show it */
    const InstalledPackage *package; /* NULL for the system's */
    Str listed;                      /* its path by its package's record, which may hold links */
    Error *failure;                  /* why it cannot be read */
    Str architecture;
    Dynamic dynamic;
    bool is_module;
    VEC(Need) needs; /* see libraries_resolve */
    bool is_resolved;
    Snapshot snapshot; /* see library_loaded */
    bool has_names;
    ViewCache cache;
    ReleaseView view;
} Library;

typedef VEC(Library *) LibraryRefs;

typedef struct Libraries {
    Exam *exam;
    LibraryRefs shipped; /* by package, then file */
    LibraryRefs ambient; /* the system's that every interpreter has loaded */
    LibraryRefs all;
    Str architecture; /* that most of the shipped ones have */
    Map by_path;
    Map lost;              /* the name of a library that is recorded and gone -> its package */
    Map lookups;           /* a path that the loader would try -> what it finds there, or NULL */
    Map by_name;           /* a library_name -> the Namesake chain of shipped libraries */
    Map families, exports; /* what loading.c has worked out about symbols that are missing */
    StrVec library_path, system_folders;
} Libraries;

typedef struct Namesake {
    Library *library;
    const struct Namesake *next;
} Namesake;

/* Fills one that is zeroed but for `exam`. */
void libraries_index(Libraries *libraries);
void libraries_free(Libraries *libraries);

/* Appends what loading the library brings in, breadth first, and fills the needs of each. */
void libraries_resolve(Libraries *libraries, Library *library, LibraryRefs *loaded);

/* The library as the resolver reads it. */
LoadedLibrary library_loaded(Library *library);

/* The same with the source names of its C++ symbols, which take time to work out. */
const ReleaseView *library_with_names(Library *library);

static inline Str library_soname(const Library *library) {
    return library->dynamic.soname;
}

/* builds.c: what a library was built for, whether or not it links. */
/* Returns the number of the finding that stops its import, or 0. */
size_t check_module_abi(Exam *exam, const Library *library);
void check_built_version(Exam *exam, const Library *library);
void check_gpu_code(Libraries *libraries, const LibraryRefs *loadable);
void check_same_sonames(Libraries *libraries);

/* What builds for several toolkits or GPUs share: the file's path without its digits. */
Str library_series(const Library *library);

/* A finding about the library. */
StackFinding finding_about(const Library *library, Cause cause, Str name, Str subject);
