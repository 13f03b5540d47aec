/* "pypi:" and "conda:" inputs, fetched with the user's own clients into the download cache. */
#pragma once

#include "analyzer/input/registry/download.h"
#include "support/error.h"

bool is_registry_input(const char *input);

/* Errors do not repeat the input. When the network is at fault they say "cannot reach". */
MUST_CHECK Error *registry_fetch(const char *input, Str *package, Download *download);
