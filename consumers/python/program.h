/* A consumer's Python files, parsed, and which of them an import means. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "consumers/consumer.h"
#include "signatures/model/snapshot.h"

typedef struct ProgramFile {
    Str name, folder;
    const PyNode *statements;
    Map rebound;     /* names that functions declare global or nonlocal */
    StrVec imported; /* the modules of its absolute imports */
    Map imports;     /* what program_import has answered */
} ProgramFile;

typedef struct Program {
    VEC(ProgramFile *) files;
    Map by_path;         /* without ".py" or "/__init__.py" */
    Map packages;        /* folders with an __init__.py */
    Map roots;           /* the folder that holds each top-level package, by its name */
    Map assigned;        /* attribute names that are assigned anywhere */
    StrVec tops;         /* the first parts of absolute imports */
    StrVec outside_tops; /* those that are neither the consumer's own nor Python's */
    Arena arena;
} Program;

/* A file with a syntax error is read up to it, and is a gap. */
void program_read(Program *program, const Consumer *consumer, GapVec *gaps);
void program_free(Program *program);

/* The consumer's own file that `module`, which may be relative, means in `from`; or NULL. */
ProgramFile *program_import(const Program *program, ProgramFile *from, Str module);
