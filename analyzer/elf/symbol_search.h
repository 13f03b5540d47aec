/* Quick questions about a library's symbols, answered from its table of names without reading them.
 */
#pragma once

#include "packages/inventory.h"

/* Whether a symbol that the file imports or exports has this text in its name. */
bool mentions_symbol(const InputFile *file, const char *text);

/* Whether the file is a library that Python would import under the name that it has. */
bool is_extension_module(const InputFile *file);
