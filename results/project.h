/* What `init` found in a project: the settings of its first configuration, and what it left out. */
#pragma once

#include "support/str.h"

typedef enum Omission {
    OMIT_NONE,
    OMIT_NOT_INSTALLED, /* the build scripts install others of its kind */
    OMIT_INTERNAL,      /* a guess from its name or place */
    OMIT_THIRD_PARTY,
    OMIT_TESTS,
    OMIT_TOOLS,
    OMIT_NOT_SOURCE, /* hidden, ignored by git, an environment, or made by a build */
    OMISSION_COUNT,
} Omission;

typedef struct LeftOut {
    Omission omission;
    Str path; /* a file or a folder */
} LeftOut;

typedef struct Project {
    Str package;
    StrVec inputs, baseline;
    /* Settings for what the inputs hold besides the interface; empty where all is public. */
    StrVec headers, modules, evidence;
    StrVec installed;                /* what "@installed" among the headers stands for now */
    StrVec left_out[OMISSION_COUNT]; /* sorted */
    bool may_need_build;             /* it has headers, but no library was found */
    bool is_install_unclear;         /* the build scripts were understood only in part */
} Project;
