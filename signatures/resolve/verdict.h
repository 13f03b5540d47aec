/*
 * The resolver answers "does this use work with these releases?", and every command asks it:
 *
 *   loader.h         libraries, version nodes and symbols
 *   c_lookup.h       C and C++ names, members and calls
 *   python_names.h   import paths and attributes
 *   python_calls.h   binding arguments to parameters
 *   python_shifts.h  calls that bind in two releases, and mean something else
 *   toolkit.h        the GPU architectures that a CUDA toolkit compiles for
 *   presence.h       whether what a release does not show is absent or unknown
 *
 * This is its answer: works, fails or unknown, and why.
 */
#pragma once

#include "support/str.h"

#include <stdint.h>

typedef enum UseStatus { USE_WORKS, USE_FAILS, USE_UNKNOWN } UseStatus;

typedef enum Presence {
    PRESENCE_ABSENT,
    PRESENCE_PRESENT,
    PRESENCE_UNKNOWN, /* the release lacks the evidence that would tell */
} Presence;

/* X(id, the status that it gives). The comments say what the verdict's subject is. */
#define CAUSES(X)                                                                                  \
    X(CAUSE_NONE, USE_WORKS)                                                                       \
    X(CAUSE_NAME_MISSING, USE_FAILS)                                                               \
    X(CAUSE_MODULE_MISSING, USE_FAILS)                                                             \
    X(CAUSE_IMPORT_FAILS, USE_FAILS) /* the package's own module that is missing */                \
    X(CAUSE_HEADER_MISSING, USE_FAILS)                                                             \
    X(CAUSE_MEMBER_MISSING, USE_FAILS)   /* the field */                                           \
    X(CAUSE_BASE_MISSING, USE_FAILS)     /* the base class, in another package */                  \
    X(CAUSE_KEYWORD_UNKNOWN, USE_FAILS)  /* the keyword */                                         \
    X(CAUSE_ARGUMENT_MISSING, USE_FAILS) /* the parameter */                                       \
    X(CAUSE_ARGUMENT_TWICE, USE_FAILS)   /* the parameter */                                       \
    X(CAUSE_ARGUMENT_COUNT, USE_FAILS)   /* what the release declares, spelled */                  \
    X(CAUSE_ARGUMENT_TYPE, USE_FAILS)    /* the argument and the parameter, spelled */             \
    X(CAUSE_SYMBOL_MISSING, USE_FAILS)   /* the symbol, as the loader would print it */            \
    X(CAUSE_NODE_MISSING, USE_FAILS)     /* the version node */                                    \
    X(CAUSE_SONAME_MISSING, USE_FAILS)   /* the soname that the release has */                     \
    X(CAUSE_STRING_ABI, USE_FAILS)       /* the ABI that the release has */                        \
    X(CAUSE_NOT_LOADED, USE_FAILS)       /* the library that exports the symbol */                 \
    X(CAUSE_SYMBOL_KIND, USE_FAILS)      /* what the symbol is */                                  \
    X(CAUSE_COPY_TOO_SMALL, USE_FAILS)   /* the two sizes */                                       \
    X(CAUSE_ARCHITECTURE, USE_FAILS)     /* the library's */                                       \
    X(CAUSE_NOT_INSTALLED, USE_FAILS)    /* no package has the module */                           \
    X(CAUSE_NO_METADATA, USE_FAILS)      /* the code asks for the version of what is not there */  \
    X(CAUSE_FILE_MISSING, USE_FAILS)     /* the installer recorded a file that is gone */          \
    X(CAUSE_OTHER_PYTHON, USE_FAILS)     /* the file, which is built for another Python */         \
    X(CAUSE_PYTHON_OLD, USE_FAILS)       /* the Python that adds the name */                       \
    X(CAUSE_PYTHON_NEW, USE_FAILS)       /* the Python that drops it */                            \
    X(CAUSE_NEWER_SYNTAX, USE_FAILS)     /* the Python that adds it */                             \
    X(CAUSE_NEWER_TYPES, USE_FAILS)      /* the Python that adds this way to write a type */       \
    X(CAUSE_LEFT_OUT, USE_FAILS)         /* this Python was installed without the module */        \
    X(CAUSE_NOT_GENERIC, USE_FAILS)      /* the class that takes no subscript */                   \
    X(CAUSE_REFUSED, USE_FAILS)          /* the exception that the code itself raises */           \
    X(CAUSE_MODULE_ABI, USE_FAILS)       /* the trait and its value, as "numpy-abi=1" */           \
    X(CAUSE_LIBRARY_MISSING, USE_FAILS)  /* a library of the same family that the release has */   \
    X(CAUSE_NO_GPU_CODE, USE_FAILS)      /* the targets that the library has */                    \
    X(CAUSE_SAME_FILE, USE_FAILS)        /* two packages install different files as one */         \
    X(CAUSE_SAME_LIBRARY, USE_FAILS)     /* the other file with the soname */                      \
    X(CAUSE_GPU_DROPPED, USE_FAILS)      /* the first toolkit without the architecture */          \
    X(CAUSE_GPU_TOO_NEW, USE_FAILS)      /* the first toolkit with it */                           \
    X(CAUSE_GPU_UNKNOWN, USE_UNKNOWN)    /* the toolkit or the architecture is not in our table */ \
    X(CAUSE_NOT_OFFERED, USE_UNKNOWN)    /* no package of a stack has the library */               \
    X(CAUSE_NOT_PINNED, USE_UNKNOWN)     /* no pin has the module, but an installer may add it */  \
    X(CAUSE_OTHER_BUILD, USE_UNKNOWN)    /* the requirement that a library was built for */        \
    X(CAUSE_NEVER_SEEN, USE_UNKNOWN)     /* no stored release has the name */                      \
    X(CAUSE_DYNAMIC, USE_UNKNOWN)        /* the release may make the name at run time */           \
    X(CAUSE_NOT_FOLLOWED, USE_UNKNOWN)   /* what gives the object, whose class is not known */     \
    X(CAUSE_COMPUTED_NAME, USE_UNKNOWN)  /* the code computes the name that it asks for */         \
    X(CAUSE_NO_EVIDENCE, USE_UNKNOWN)                                                              \
    X(CAUSE_UNKNOWN_GUARD, USE_UNKNOWN) /* a condition may prevent the failure */                  \
    X(CAUSE_FEATURE, USE_UNKNOWN)       /* it depends on which macros the build defines */         \
    X(CAUSE_OTHER_PACKAGE, USE_UNKNOWN) /* the path there, which could not be followed */          \
    X(CAUSE_OTHER_RELEASE, USE_UNKNOWN) /* it fails, but another package is to blame */            \
    X(CAUSE_UP_TO_HOST, USE_UNKNOWN)    /* the library that the host program must load */          \
    X(CAUSE_COPY_DIFFERS, USE_UNKNOWN)  /* how the library's variable differs from the copy */

typedef enum Cause { CAUSES(AS_ENUMERATOR) } Cause;

/* A zeroed Verdict says that the use works. */
typedef struct Verdict {
    Cause cause;
    Str subject; /* may be NULL */
} Verdict;

static inline UseStatus cause_status(Cause cause) {
#define AS_STATUS(id, status) status,
    static const UseStatus statuses[] = {CAUSES(AS_STATUS)};
    return statuses[cause];
}

/* When a use runs. Each stage includes the earlier ones. */
typedef enum Stage {
    STAGE_IMPORT,   /* importing or building the consumer reaches it */
    STAGE_CALL,     /* in a function that it offers, or a module that is imported on demand */
    STAGE_OPTIONAL, /* in tests, examples and scripts */
    STAGE_COUNT,
} Stage;

static inline const char *stage_name(Stage stage) {
    return stage == STAGE_IMPORT ? "import" : stage == STAGE_CALL ? "call" : "optional";
}

/* How a use asks, which decides the error that a user sees. */
typedef enum Access {
    ACCESS_ATTRIBUTE, /* of a module */
    ACCESS_MEMBER,    /* of a class or an object */
    ACCESS_STAR,      /* a bare name, after `import *` */
    ACCESS_IMPORT,    /* of a name */
    ACCESS_MODULE,
    ACCESS_LOAD, /* by the dynamic loader */
} Access;

/* One use by a consumer, and what is wrong with it. */
typedef struct Problem {
    Str name; /* as the consumer spells it, qualified and demangled */
    Str file;
    uint32_t line; /* 0 in a binary */
    Cause cause;
    Str subject;
    Str through; /* "PACKAGE VERSION" of another package that the use involves; or NULL */
    Stage stage;
} Problem;
