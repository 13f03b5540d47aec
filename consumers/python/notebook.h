/* Jupyter notebooks. */
#pragma once

#include "support/error.h"
#include "support/text.h"

/* Appends the Python of the code cells, without IPython's magics and shell commands. Where the file
 * has a line for each line of code, as Jupyter saves it, the two have the same number. */
MUST_CHECK Error *notebook_read(const char *path, Text *code);
