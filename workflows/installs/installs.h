/*
 * What a project's build scripts install, found by reading them. Nothing is run, and every branch
 * of a condition counts, unless it is for another system. Paths are absolute in a made-up file
 * system, where the project is at SOURCE_ROOT and its build at BUILD_ROOT.
 */
#pragma once

#include "support/error.h"
#include "support/map.h"
#include "support/text.h"

#define SOURCE_ROOT "/source"
#define BUILD_ROOT "/build"
/* Stands for text that only running the build would tell. */
#define UNKNOWN "\001"

/* The build makes `target` from `source`. A "%" stands for the same text in both, as in make. */
typedef struct Copy {
    Str target, source;
} Copy;

typedef struct Installs {
    Map files; /* the project's files and folders, relative to its top; none that git ignores */
    StrVec headers;            /* its own among them; a template under the name that it gets */
    Map installed;             /* those of `headers` that are installed */
    bool is_partial;           /* others are installed under names that could not be worked out */
    bool names_missing_header; /* it was deleted, or its path was misread */
    bool has_makefile;
    StrVec libraries; /* installed ones, without "lib" and the extension; may hold UNKNOWN */

    Str top, commit;
    StrVec wanted; /* patterns of installed paths */
    VEC(Copy) copies;
    StrVec built; /* headers that a copy may make */
    Map scripts;  /* those that were read */
    size_t steps;
} Installs;

/* Reads the project in the folder `top`: as it is, or as it was in `commit` unless that is NULL. */
MUST_CHECK Error *installs_find(Installs *installs, Str top, Str commit);
void installs_free(Installs *installs);

/* The rest is for the readers. */

void installs_read_cmake(Installs *installs, Str folder);
void installs_read_make(Installs *installs, Str script);
void installs_read_meson(Installs *installs, Str folder);

/* False if the script is missing, was read before, or belongs to tests or another project. */
bool installs_open(Installs *installs, Str script, Text *text);

/* Counts work, and returns false once there was too much: scripts can loop and recurse. */
bool installs_spend(Installs *installs, size_t steps);

/* `path` if it is absolute, else below `folder`; normalised. */
Str installs_path(Str folder, const char *path);

/* As path_below, but "/" is not inside itself, so that a walk up to `folder` ends. */
bool installs_is_inside(Str path, Str folder);

/* Appends the headers, in the source or the build, that fit the pattern. */
void installs_glob(Installs *installs, Str pattern, StrVec *found);

/* Notes that the paths which fit `pattern` are installed to `destination`. */
void installs_add(Installs *installs, Str pattern, const char *destination);
void installs_add_copy(Installs *installs, Str target, Str source);

/* If `word` fits `from`, which may have one "%", gives `to` with that filled in; else NULL. */
Str percent_replace(const char *word, const char *from, const char *to);
