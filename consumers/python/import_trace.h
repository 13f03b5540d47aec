/*
 * Follows the import of each installed package through the others' source, as trace.h follows one
 * consumer. Only the modules that an import reaches are read.
 *
 * Most uses are plainly met: the other package's module has bound the name, or its function has the
 * parameters. The rest are put to the resolver, which alone can say that one fails. So a healthy
 * package is seldom analysed at all.
 */
#pragma once

#include "analyzer/python/syntax/conditions.h"
#include "consumers/python/installation.h"
#include "consumers/python/trace.h"

typedef struct ImportFailure {
    Problem problem;
    const InstalledModule *module;    /* where it happens */
    const InstalledPackage *provider; /* NULL for the interpreter, or what is not installed */
    bool blames_python;               /* the code raises after a test of Python's version */
    const BoundCall *call;            /* if arguments are refused */
    Access access;
    bool is_statement; /* an import statement at the top level of the module */
    size_t library;    /* for a module that does not load: the caller's number */
    StrVec roots;      /* the modules whose import surely fails through it */
    bool is_reached;   /* by the import of some root, perhaps under a condition */
} ImportFailure;

/* What the loader says of an extension module. */
typedef struct LoadFailure {
    size_t number; /* from 1 */
    bool is_certain;
} LoadFailure;

typedef struct ImportTrace {
    VEC(ImportFailure) failures;
    StrVec met_paths; /* of the uses that work, from one package to another */
    GapVec gaps;      /* modules that could not be read */
    PythonUses uses;  /* owns the calls */
} ImportTrace;

void import_trace_free(ImportTrace *trace);

typedef struct Interpreter Interpreter;

/* `unloadable` maps the path of an extension module to its LoadFailure. What the interpreter finds
 * goes into `trace`. */
Interpreter *interpreter_new(Installation *installation, ReleaseSet *set, const Map *unloadable,
                             ImportTrace *trace);
void interpreter_free(Interpreter **slot);

/* Imports the roots of every package. */
void interpreter_import_roots(Interpreter *interpreter);

/* Whether importing the module surely fails in this line of its own. */
bool interpreter_fails_at(Interpreter *interpreter, Str module, uint32_t line);

/* Whether anything speaks for a module or an attribute being there at run time. */
bool interpreter_may_have(Interpreter *interpreter, Str path);

/* Whether the source of a function or class refuses the arguments; unknown if there is none. */
Truth interpreter_refuses(Interpreter *interpreter, Str definition, const PythonCall *call);
