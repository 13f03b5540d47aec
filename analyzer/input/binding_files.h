/* The files that may define operators or the contents of a Python extension module. */
#pragma once

#include <stdbool.h>

/* PyTorch's table of operators. */
bool named_like_operator_table(const char *path);

/* That table, C++ or CUDA source, or a header that is not installed for users. */
bool named_like_binding_file(const char *path);

/* Whether a file with such a name also has the words that bindings are written with. */
bool is_binding_file(const char *path, const char *name);
