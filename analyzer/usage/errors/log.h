/* The errors in a log that another version of a library may cause. */
#pragma once

#include "support/error.h"

typedef enum FailureKind {
    /* Python. A callee is as the message spells it: "disable", "Trainer.__init__". */
    FAILURE_UNEXPECTED_KEYWORD, /* name: the callee; member: the keyword */
    FAILURE_MISSING_ARGUMENTS,  /* name: the callee; words: the parameters, if they are named */
    FAILURE_SURPLUS_ARGUMENTS,  /* name: the callee; count: how many were given, with self */
    FAILURE_MULTIPLE_VALUES,    /* name: the callee; member: the parameter */
    FAILURE_ARGUMENT_TYPE,      /* torch's "f(): argument 'x' must be"; name; member */
    FAILURE_INCOMPATIBLE_CALL,  /* pybind11; name; count: positional; words: the keywords given */
    FAILURE_IMPORT_NAME,        /* name: the module; member: what was imported */
    FAILURE_IMPORT_MODULE,      /* name */
    FAILURE_MODULE_ATTRIBUTE,   /* name: the module; member */
    FAILURE_OBJECT_ATTRIBUTE,   /* name: the bare class; member */
    /* Loader and linker */
    FAILURE_UNDEFINED_SYMBOL, /* name: mangled, plain or demangled; member: its version node */
    FAILURE_VERSION_NODE,     /* name: the library's file name; member: the node */
    FAILURE_SONAME,           /* name */
    /* Compilers */
    FAILURE_UNDECLARED,     /* name: qualified where the message gives the scope */
    FAILURE_NO_MEMBER,      /* name: the struct or class, without its keyword; member */
    FAILURE_ARGUMENT_COUNT, /* name; count: how many were given, or 0; too_few */
    FAILURE_NO_MATCH,       /* name; count: how many arguments were given */
    FAILURE_HEADER,         /* name */
    /* CUDA */
    FAILURE_NO_KERNEL_IMAGE, /* name: "sm_70"; NULL if the log names no GPU */
} FailureKind;

typedef struct Failure {
    FailureKind kind;
    Str name, member;
    StrVec words;
    size_t count;
    bool too_few;
    Str message;        /* the line, without prefixes and colours */
    Str importer;       /* the file that needs the symbol, node or soname */
    StrVec frames;      /* the files of the traceback, innermost last */
    Str statement;      /* the source line of the innermost frame, or the one a compiler quotes */
    size_t occurrences; /* as from several ranks */
} Failure;

/* What a log says is installed, as in "torch==2.0.1". */
typedef struct Installed {
    Str package, version;
} Installed;

typedef struct FailureLog {
    VEC(Failure) failures; /* distinct, in the order of their first appearance */
    VEC(Installed) installed;
    bool truncated; /* there were too many distinct failures, so the rest was not read */
} FailureLog;

/* Reads to the end in bounded memory; `name` is for errors. */
MUST_CHECK Error *failure_log_read(int descriptor, const char *name, FailureLog *log);
void failure_log_parse(const char *text, FailureLog *log);
void failure_log_free(FailureLog *log);
