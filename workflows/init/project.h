/* The `init` command: discovers a project's inputs and writes its first configuration. */
#pragma once

#include "results/project.h"
#include "support/error.h"
#include "support/text.h"

/* Fills in what is not set yet, from the working folder. */
MUST_CHECK Error *project_discover(Project *project);
void project_write_config(const Project *project, Text *out);
void project_free(Project *project);
