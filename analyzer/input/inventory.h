/* The files of one release, wherever they came from. */
#pragma once

#include "analyzer/input/registry/build_target.h"
#include "signatures/snapshot.h"
#include "support/error.h"

typedef enum FileRole {
    FILE_LIBRARY, /* an ELF file with a dynamic section */
    FILE_HEADER,
    FILE_PYTHON,   /* source or a stub */
    FILE_SNAPSHOT, /* only when named as an input */
} FileRole;

typedef struct InputFile {
    FileRole role;
    Str path; /* on disk: absolute and normalised */
    /* The end of `path` below the folder or archive given; a lone file's own name. */
    Str name;
    Str origin;    /* the input as the user wrote it, for errors */
    bool explicit; /* named by the user, so failing to read it is an error and not a gap */
} InputFile;

typedef struct InputOptions {
    unsigned evidence;    /* Evidence bits: other files are not even unpacked */
    StrList paths;        /* see narrowing.h */
    StrList listed_files; /* if there are any, a folder holds only these */
    StrList parts;        /* if there are any, a commit stands for those of them that it has */
    const Map *unpacked;  /* see unpack_ahead.h; may be NULL */
    BuildTarget target;
} InputOptions;

typedef struct Inventory {
    /* From the registry or the outermost metadata of the first input that has any; may be NULL. */
    Str package, version;
    Str origin;                   /* the file that a registry gave, or the commit */
    StrList paths;                /* --path; headers outside them are listed only to be included */
    Str date;                     /* of publication, as "2025-06-12"; may be NULL */
    VEC(InputFile) files;         /* each input's files sorted by name; a library counts once */
    StrVec debug_files;           /* the paths of detached debug info */
    VEC(InputFile) binding_files; /* see binding_files.h; a header may be in both lists */
    GapVec gaps;                  /* files that could not be read */
    StrVec scratch;               /* folders to remove */
    Map libraries;                /* the identities of those in `files` */
} Inventory;

/* Adds a file, folder, archive, or a "pypi:", "conda:" or "git:" input. */
MUST_CHECK Error *inventory_add(Inventory *inventory, const char *input,
                                const InputOptions *options);

/* The input as messages show it: without credentials. */
Str input_label(const char *input);

/* Also removes what was unpacked. */
void inventory_free(Inventory *inventory);
