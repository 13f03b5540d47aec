/* Takes from compile_commands.json, and the response files that it names, what affects headers. */
#pragma once

#include "packages/git/commit_tree.h"

typedef enum FlagKind { FLAG_OF_MACRO, FLAG_OF_FOLDER, FLAG_OF_FORCED_FILE } FlagKind;

typedef struct CompileFlag {
    FlagKind kind;
    const char *option; /* as "-isystem" */
    Str value;          /* a path leads from our working folder */
} CompileFlag;

typedef struct CompileFlags {
    VEC(CompileFlag) list; /* those of all commands, each once */
    Str standard;          /* the first -std */
    Str generated;         /* the name of the first file read that the commit lacks */
} CompileFlags;

/* `path` is the file or its folder. Files are read as `tree` has them, but the paths in `flags`
 * lead into the work tree. Appends to `flags`. */
MUST_CHECK Error *compile_commands_read(const char *path, const CommitTree *tree,
                                        CompileFlags *flags);
void compile_flags_free(CompileFlags *flags);
