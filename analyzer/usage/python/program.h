/* A consumer's Python files, parsed, and which of them an import means. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "analyzer/usage/consumer.h"
#include "signatures/snapshot.h"

typedef struct ProgramFile {
    Str name, folder;
    const PyNode *statements;
    Map rebound; /* names that functions declare global or nonlocal */
    Map imports; /* what program_import has answered */
} ProgramFile;

typedef struct Program {
    VEC(ProgramFile *) files;
    Map by_path;  /* without ".py" or "/__init__.py" */
    Map packages; /* folders with an __init__.py */
    Map roots;    /* the folder that holds each top-level package, by its name */
    Map assigned; /* attribute names that are assigned anywhere */
    StrVec tops;  /* the first parts of absolute imports */
    Arena arena;
} Program;

/* A file with a syntax error is read up to it, and is a gap. */
void program_read(Program *program, const Consumer *consumer, GapVec *gaps);
void program_free(Program *program);

/* The consumer's own file that `module`, which may be relative, means in `from`; or NULL. */
ProgramFile *program_import(const Program *program, ProgramFile *from, Str module);
