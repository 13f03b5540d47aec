/* The files of one release, wherever they came from. */
#pragma once

#include "packages/file_kind.h"
#include "packages/git/commit_tree.h"
#include "packages/registry/build_target.h"
#include "signatures/model/snapshot.h"
#include "support/error.h"
#include "support/str.h"

typedef enum FileRole {
    FILE_LIBRARY, /* an ELF file with a dynamic section */
    FILE_HEADER,
    FILE_PYTHON,   /* source, a stub or Cython */
    FILE_SNAPSHOT, /* only when named as an input */
    /* The roles of `unlinked_files`: */
    FILE_STATIC_LIBRARY,
    FILE_OBJECT,
    FILE_GPU_MODULE,
    FILE_FOREIGN_CODE,
} FileRole;

typedef struct InputFile {
    FileRole role;
    Str path; /* on disk: absolute and normalised */
    /* Relative to the input folder or archive; the base name for a file given directly. */
    Str name;
    Str origin;      /* the input as the user wrote it, for errors */
    bool explicit;   /* named by the user, so failing to read it is an error and not a gap */
    bool is_matched; /* a pattern names it, so it counts wherever it lies */
} InputFile;

/* One that was not read. */
typedef struct Submodule {
    Str name, commit;
} Submodule;

typedef VEC(Submodule) Submodules;

typedef struct InputOptions {
    unsigned evidence;        /* Evidence bits; files that serve none of them are not unpacked */
    StrList paths;            /* see narrowing.h */
    StrList listed_files;     /* if not empty, only these files of a folder are read */
    const Checkout *checkout; /* that a git input belongs to; may be NULL */
    const Map *unpacked;      /* see unpack_ahead.h; may be NULL */
    BuildTarget target;
} InputOptions;

typedef struct Inventory {
    /* From the registry or the outermost metadata of the first input that has any; may be NULL. */
    Str package, version;
    Str described_in;              /* the folder whose metadata names that package; may be NULL */
    Str origin;                    /* the downloaded file's name, or the commit hash */
    StrList paths;                 /* --path; headers outside these are listed only for #include */
    Str date;                      /* of publication, as "2025-06-12"; may be NULL */
    VEC(InputFile) files;          /* each input's files sorted by name; a library counts once */
    StrVec debug_files;            /* the paths of detached debug info */
    VEC(InputFile) binding_files;  /* see file_kind.h; a header may be in both lists */
    VEC(InputFile) cxx_files;      /* the other files named so, which may declare what is bound */
    VEC(InputFile) unlinked_files; /* compiled, but not for the loader; sorted like `files` */
    StrVec package_files;          /* the paths of pkg-config and CMake files */
    VEC(InputFile) skipped_files; /* those of `gaps` that are in no other list, and may be opened */
    GapVec gaps;                  /* files that could not be read */
    StrVec scratch;               /* folders to remove */
    Map libraries;                /* the file_identity of each library and unlinked file */
    Map versions, origins;        /* a package -> its version, and the input that has it */
    Map found_paths;              /* those of `paths` that an input has */
    const Map *ignored;           /* see Checkout; may be NULL */
    CommitTree commit;            /* zeroed unless the input is a commit */
    Submodules submodules;
} Inventory;

/* Adds a file, folder, archive or pattern, or a "pypi:", "conda:" or "git:" input. */
MUST_CHECK Error *inventory_add(Inventory *inventory, const char *input,
                                const InputOptions *options);

/* Whether the input is a path with wildcards, and no file has that literal name. */
bool is_pattern(const char *input);

/* Sets the role if files of this kind belong in `unlinked_files`, and returns whether they do. */
bool has_unlinked_role(FileKind kind, FileRole *role);

/* The input as messages show it: without credentials. */
Str input_label(const char *input);

/* Also removes what was unpacked. */
void inventory_free(Inventory *inventory);

/* `name` relative to the deepest of `paths` that contains it, or NULL if none does. Both arguments
 * are relative to the top of an input. If `paths` is empty, returns `name`. */
const char *narrowed_name(StrList paths, const char *name);
