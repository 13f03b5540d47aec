/* The modules that a stack's interpreter would find, and the packages that they belong to. */
#pragma once

#include "packages/stack/stack.h"

typedef struct InstalledPackage {
    const Distribution *distribution;
    Str site;     /* the folder on sys.path that holds its modules; NULL if it has none */
    StrVec files; /* its source, stubs and libraries there, relative to `site` */
    StrVec roots; /* the modules that users import: its top level, below any namespace packages */
} InstalledPackage;

typedef enum ModuleKind {
    MODULE_SOURCE,
    MODULE_COMPILED,
    MODULE_BYTECODE,
    MODULE_NAMESPACE,
    MODULE_OTHER_PYTHON, /* compiled for another interpreter, so that an import does not see it */
} ModuleKind;

typedef struct InstalledModule {
    ModuleKind kind;
    Str name;
    Str path;                        /* NULL for a namespace package */
    Str file;                        /* the same, from its folder on sys.path */
    const InstalledPackage *package; /* NULL if none records it */
    StrList folders;                 /* a package's __path__ */
} InstalledModule;

typedef struct Installation {
    const Stack *stack;
    unsigned python;                /* the minor version; 0 if it is not known */
    VEC(InstalledPackage) packages; /* as the stack's */
    Map by_name;                    /* a package's normalised name -> it */
    Map owners;                     /* a file's path -> its package */
    Map modules;                    /* what installation_find has answered */
    Map entries;                    /* a folder and a name without its suffix -> what lies there */
    Map wanted_binaries; /* the packages whose extension modules the resolver is to read */
    Arena arena;
} Installation;

/* Fills a zeroed installation, which the stack must outlive. */
void installation_open(const Stack *stack, Installation *installation);
void installation_free(Installation *installation);

/* NULL if no folder on sys.path has it. The standard library is not searched. */
const InstalledModule *installation_find(Installation *installation, Str module);

/* By any spelling of its name; NULL if it is not installed. */
const InstalledPackage *installation_package(const Installation *installation, const char *name);

/* The module that a file makes, as "a.b" for "a/b/__init__.py"; NULL if it makes none. */
Str module_of_file(const char *file);

/* Whether a file, given from its folder on sys.path, is among a package's tests or examples. */
bool is_optional_file(const char *file);
