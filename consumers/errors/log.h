/* The errors in a log that another version of a library may cause. */
#pragma once

#include "support/error.h"

/* What went wrong, whatever the wording. */
typedef enum FailureGroup {
    GROUP_PYTHON_CALL, /* `name` is the callee as the message spells it: "Trainer.__init__" */
    GROUP_PYTHON_PATH, /* `name` is a module's whole path */
    GROUP_PYTHON_OBJECT,
    GROUP_LOADER,
    GROUP_COMPILER,
    GROUP_GPU,
} FailureGroup;

/* X(id, group). The comments say what the fields of a Failure hold. */
#define FAILURE_KINDS(X)                                                                           \
    X(FAILURE_UNEXPECTED_KEYWORD, GROUP_PYTHON_CALL) /* member: the keyword */                     \
    X(FAILURE_MISSING_ARGUMENTS, GROUP_PYTHON_CALL)  /* count; words: those that it names */       \
    X(FAILURE_SURPLUS_ARGUMENTS, GROUP_PYTHON_CALL)  /* count: how many were given, with self */   \
    X(FAILURE_MULTIPLE_VALUES, GROUP_PYTHON_CALL)    /* member: the parameter */                   \
    X(FAILURE_ARGUMENT_TYPE, GROUP_PYTHON_CALL)      /* member: the parameter; given_type */       \
    X(FAILURE_INCOMPATIBLE_CALL, GROUP_PYTHON_CALL)  /* count: positional; words: keywords */      \
    X(FAILURE_IMPORT_NAME, GROUP_PYTHON_PATH)        /* member: what was imported */               \
    X(FAILURE_IMPORT_MODULE, GROUP_PYTHON_PATH)                                                    \
    X(FAILURE_MODULE_ATTRIBUTE, GROUP_PYTHON_PATH)   /* member */                                  \
    X(FAILURE_OBJECT_ATTRIBUTE, GROUP_PYTHON_OBJECT) /* name: the bare class; member */            \
    X(FAILURE_UNDEFINED_SYMBOL, GROUP_LOADER)        /* name: mangled or not; member: its node */  \
    X(FAILURE_VERSION_NODE, GROUP_LOADER) /* name: the library's file; member: the node */         \
    X(FAILURE_SONAME, GROUP_LOADER)                                                                \
    X(FAILURE_UNDECLARED, GROUP_COMPILER)     /* name: qualified if the message is */              \
    X(FAILURE_NO_MEMBER, GROUP_COMPILER)      /* name: the type, without its keyword; member */    \
    X(FAILURE_ARGUMENT_COUNT, GROUP_COMPILER) /* count: how many were given, or 0; too_few */      \
    X(FAILURE_NO_MATCH, GROUP_COMPILER)       /* count: how many arguments were given */           \
    X(FAILURE_HEADER, GROUP_COMPILER)                                                              \
    X(FAILURE_NO_KERNEL_IMAGE, GROUP_GPU) /* name: "sm_70"; NULL if the log names no GPU */

typedef enum FailureKind { FAILURE_KINDS(AS_ENUMERATOR) } FailureKind;

typedef struct Failure {
    FailureKind kind;
    Str name, member;
    StrVec words;
    size_t count;
    /* How many parameters an incompatible call's message lists, if it lists one overload and that
     * names none of them; else 0. */
    size_t listed;
    bool is_uncounted; /* the log does not tell what the incompatible call passed */
    bool omits_self;   /* `count` leaves out a method's object */
    bool too_few;
    bool keyword_only; /* the missing arguments are keyword-only */
    bool from_linker;  /* an undefined symbol was missed at link time, not by the loader */
    Str given_type;
    Str message;        /* the line, without prefixes and colours */
    Str importer;       /* the file that needs the symbol, node or soname */
    StrVec frames;      /* the files of the traceback, innermost last */
    Str statement;      /* the source line of the innermost frame, or the one a compiler quotes */
    size_t occurrences; /* repeats, such as from several processes */
} Failure;

static inline FailureGroup failure_group(const Failure *failure) {
#define AS_GROUP(id, group) group,
    static const FailureGroup groups[] = {FAILURE_KINDS(AS_GROUP)};
    return groups[failure->kind];
}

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
