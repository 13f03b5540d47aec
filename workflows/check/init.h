/* The `init` command: discovers a project's inputs and writes its first configuration. */
#pragma once

#include "support/text.h"
#include "workflows/load.h"

typedef struct Project {
    StrVec inputs, baseline;
    Str package;
    bool may_need_build; /* it has headers, but no library was found */
} Project;

/* Fills in what is not set yet, from the working folder. */
MUST_CHECK Error *project_discover(Project *project);
void project_write_config(const Project *project, Text *out);
void project_free(Project *project);
