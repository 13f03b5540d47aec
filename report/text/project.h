/* What `init` prints. */
#pragma once

#include "report/terminal.h"
#include "results/project.h"

/* `has_snapshot` says that the baseline was written along with `file`. */
void project_write_text(const Project *project, const char *file, bool has_snapshot,
                        Terminal *terminal);
