/* A consumer's Python files, parsed, and which of them an import means. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "consumers/consumer.h"
#include "signatures/model/snapshot.h"
#include "signatures/resolve/verdict.h"

typedef struct ProgramFile {
    Str name, folder;
    const PyNode *statements;
    struct ProgramFile *package; /* the __init__.py that runs before it, or NULL */
    Stage stage; /* STAGE_IMPORT for a top-level package; else its stage if none imports it */
    bool is_package;
    bool is_private; /* by its name or a package's */
    bool is_lazy;    /* a package that imports names when they are asked for */
    Map rebound;     /* names that functions declare global or nonlocal */
    StrVec imported; /* the modules of its absolute imports */
    Map imports;     /* what program_import has answered */
} ProgramFile;

typedef struct Definer {
    ProgramFile *file;
    const struct Definer *next;
} Definer;

typedef struct Program {
    VEC(ProgramFile *) files;
    Map by_path;  /* without ".py" or "/__init__.py" */
    Map packages; /* folders with an __init__.py */
    Map roots;    /* the folder that holds each top-level package, by its name */
    Map definers; /* a name -> the Definers of a module-level function or class of that name */
    Map assigned; /* attribute names that are assigned anywhere */
    StrVec tops;  /* the first parts of absolute imports */
    StrVec outside_tops; /* those that are neither the consumer's own nor Python's */
    Arena arena;
} Program;

/* A file with a syntax error is read up to it, and is a gap. */
void program_read(Program *program, const Consumer *consumer, GapVec *gaps);
void program_free(Program *program);

/* The consumer's own file that `module`, which may be relative, means in `from`; or NULL. */
ProgramFile *program_import(const Program *program, ProgramFile *from, Str module);

/* The submodule of that name, or NULL. */
ProgramFile *program_submodule(const Program *program, const ProgramFile *package, Str name);

/* The file below a lazy package that defines the name; NULL unless there is just one. */
ProgramFile *program_lazy_source(const Program *program, const ProgramFile *package, Str name);
