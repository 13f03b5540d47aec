/* Tells from its folders that a file is no part of the project's interface. */
#pragma once

#include "results/project.h"
#include "support/word_table.h"

/* The outermost folder between `top` and `name` that rules it out, if any. A build's folder does
 * not rule out a library. */
LeftOut omission_by_folder(const char *top, Str name, bool is_library);

/* A row of data/projects.txt. */
const WordRow *project_knowledge(const char *key);
